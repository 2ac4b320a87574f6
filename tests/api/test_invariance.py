"""No verdict depends on how a profile is written down, for any axiom, rule or loss."""

import random
import re
from fractions import Fraction
from functools import partial
from itertools import islice

import pytest

import verify
from support import brute_force
from support.brute_force import RANKING_RULES
from support.elections import AXIOMS, BY_PRIORITY, LOSSES, RULES, TELLING, asked, documents

NEW_NAMES = {"a": "z", "b": "\N{GREEK SMALL LETTER BETA}", "c": "10", "d": "9 a"}


def substituted(value, names):
    if isinstance(value, dict):
        return {names.get(key, key): substituted(item, names) for key, item in value.items()}
    if isinstance(value, list):
        return [substituted(item, names) for item in value]
    return names.get(value, value)


def renamed(document, axiom, draw):
    return substituted(document, NEW_NAMES)


def reordered_voters(document, axiom, draw):
    voters = document["voters"]
    return document | {"voters": draw.choice([voters[::-1], voters[1:] + voters[:1]])}


def reordered_candidates(document, axiom, draw):
    """Another candidate comes first. None if that may change a stated tie-break."""
    first, *others = document["candidates"].items()
    draw.shuffle(others)
    others.insert(draw.randint(1, len(others)), first)
    changed = document | {"candidates": dict(others)}
    stated = axiom in BY_PRIORITY or document["rule"]["name"] in RANKING_RULES
    return None if stated and brute_force.priority_matters(document, changed, axiom) else changed


def split_weight(document, axiom, draw):
    """None if the axiom can see it: separability parts the voters, and one whole unit moves."""
    heaviest, *others = sorted(document["voters"], key=lambda voter: -Fraction(voter["weight"]))
    weight = Fraction(heaviest["weight"])
    part = 1 if axiom == "winner-monotonicity" else weight / 3
    if axiom.startswith("separability") or part >= weight:
        return None
    halves = [heaviest | {"weight": str(share)} for share in (part, weight - part)]
    return document | {"voters": [halves[0], *others, halves[1]]}


CHANGES = renamed, reordered_voters, reordered_candidates, split_weight


def gist(result):
    """The verdict, and those details that do not depend on the order or the number of cases."""
    if result.case is not None or result.question["axiom"] == "winner-monotonicity":
        return [result.verdict]
    old = {new: name for name, new in NEW_NAMES.items()}
    failed = sorted(substituted([[v.winner, v.loser] for v in result.violations], old))
    return [result.verdict, result.demanded_count] + ([] if result.undecided_pairs else [failed])


def comparisons(axiom, rule, wanted, certify=verify.certify, unfiltered=0):
    """For each document in turn: each change, with the two answers, if both are decided.

    After the ``unfiltered`` first documents, only the ``wanted`` changes are made, and only where
    something is demanded.
    """
    draw = random.Random(0)
    for number, document in enumerate(documents(axiom, rule)):
        found, before = [], asked(document, axiom, certify)
        for change in CHANGES if before else ():
            if number < unfiltered or (change in wanted and before.verdict in TELLING):
                changed = change(document, axiom, draw)
                if after := changed and asked(changed, axiom, certify):
                    shared = min(len(gist(before)), len(gist(after)))
                    found.append((change, gist(before)[:shared], gist(after)[:shared], changed))
        yield found


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("axiom", AXIOMS)
def test_the_verdict_survives_every_change(axiom, rule, thorough):
    """It goes on until each change has been tried where the axiom demands something."""
    untried = set(CHANGES) - ({split_weight} if axiom.startswith("separability") else set())
    least = 100 if thorough else 1
    series = islice(comparisons(axiom, rule, untried, unfiltered=least), 400)
    for number, found in enumerate(series, start=1):
        for change, before, after, changed in found:
            assert before == after, (change.__name__, changed)
            if before[0] in TELLING:
                untried.discard(change)
        if not untried and number >= least:
            break
    assert not untried


@pytest.mark.parametrize("axiom", ["separability-pair", "separability-ranking"])
def test_splitting_a_voter_only_adds_to_what_separability_demands(axiom):
    strength, seen = ["vacuous", "holds", "violated"], set()
    for document in islice(documents(axiom, "leximax-copeland"), 10):
        before = verify.certify(document, axiom).verdict
        after = verify.certify(split_weight(document, "po", None), axiom).verdict
        assert strength.index(before) <= strength.index(after), document
        seen.add(before)
    assert "holds" in seen


@pytest.mark.parametrize(
    ("option", "names"),
    [
        # The last of each takes only some inputs, and tests/prove/test_other_models.py has it.
        ("axiom", [*AXIOMS, "clones"]),
        ("rule", [*(rule["name"] for rule in RULES.values()), "maximal-lottery"]),
        ("loss", [*LOSSES[:-1], "plackett-luce"]),
    ],
)
def test_nothing_is_left_out(option, names):
    with pytest.raises(verify.InputError, match="unheard") as caught:
        verify.certify("chain", **{option: "unheard"})
    listed = re.search(r"named loss \((.*?)\)|expected (.*), found", str(caught.value))
    assert set(re.findall(r"[\w-]+", listed[1] or listed[2])) - {"or"} == set(names)


def sorts_by_name(document):
    return document | {"candidates": dict(sorted(document["candidates"].items()))}


def doubles_the_first_voter(document):
    return document | {"voters": [document["voters"][0], *document["voters"]]}


def moves_the_first_candidate(document):
    first = next(iter(document["candidates"]))
    return document | {"candidates": document["candidates"] | {first: [9, -7]}}


def ignores_weights(document):
    return document | {"voters": [voter | {"weight": 1} for voter in document["voters"]]}


def faulty(fault, document, axiom):
    return verify.certify(fault(document), axiom)


@pytest.mark.parametrize(
    ("fault", "change", "axiom", "rule"),
    [
        (sorts_by_name, renamed, "pmc-counts", "leximax-plurality"),
        (doubles_the_first_voter, reordered_voters, "pmc", "bradley-terry"),
        (doubles_the_first_voter, reordered_voters, "separability-pair", "squared"),
        (moves_the_first_candidate, reordered_candidates, "po", "hinge"),
        (moves_the_first_candidate, reordered_candidates, "monotonicity", "squared"),
        (ignores_weights, split_weight, "majority-consistency", "lcpo"),
    ],
)
def test_each_change_exposes_its_kind_of_fault(fault, change, axiom, rule):
    series = islice(comparisons(axiom, rule, {change}, partial(faulty, fault)), 100)
    assert any(before != after for found in series for _, before, after, _ in found)
