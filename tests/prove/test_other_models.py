"""Plackett-Luce, maximal lotteries and clones: known answers, and an oracle in floats."""

import json
import random
from fractions import Fraction
from itertools import islice, permutations

import pytest

import verify
from campaign_truth import false_part
from support.elections import documents
from support.small import instance

PL = {"loss": "plackett-luce"}
PENALTIES = ({}, {}, {}, {"ridge": "1/2"}, {"ridge": 1, "reduction": "mean"}, {"norm_bound": 1})


def weighted(order, weight):
    return {"ranking": list(order), "weight": weight}


def judged(result):
    """The verdict, once the oracle has agreed with the whole claim."""
    document = json.loads(json.dumps(verify.to_dict(result.certificate)))
    assert false_part(document) is None, document
    assert verify.check(document) == result
    return result.verdict


def ranked(seed, penalties=PENALTIES):
    draw = random.Random(seed)
    names = list("abcd"[: draw.choice([3, 4, 4])])
    voters = [
        weighted(
            sorted(names, key=lambda c: names.index(c) + draw.uniform(0, 6))[draw.random() < 0.1 :],
            draw.choice([1, 1, 2, "1/2"]),
        )
        for _ in range(draw.choice([2, 3]))
    ]
    points = [[draw.randint(0, 3), draw.randint(0, 3)] for _ in names]
    rule = {"degree": draw.choice([1, 1, "free"]), **draw.choice(penalties)}
    return instance(points, *voters, **PL, **rule)


def floats(table):
    return pytest.approx([float(x) for x in table.values()], abs=1e-11)


def test_the_rewards_of_plackett_luce():
    assert floats(verify.fit("five-voters", **PL).rewards) == [0, 0.490831076336, -0.797374905160]
    result = verify.certify("four-candidates", **PL)
    assert result.verdict == "holds"
    assert floats(result.coefficients) == [-0.368007207943, 0.039943353189]


@pytest.mark.parametrize("rule", PENALTIES[2:], ids=str)
def test_on_rankings_of_two_it_is_bradley_terry(rule):
    pairs = instance([[0, 1], [2, 0], [1, 3]], "a>b", "b>c", "c>a", weighted("ba", 3), **rule)
    ours, theirs = verify.fit(pairs, **PL), verify.fit(pairs)
    assert floats(ours.rewards) == list(map(float, theirs.rewards.values()))
    assert float(ours.objective) == pytest.approx(float(theirs.objective), abs=1e-11)


def test_each_group_has_its_own_ranking():
    points, groups = [[0], [1], [3], [7], [4]], [["a", "b", "c"], ["d", "e"]]
    whole = instance(points, "d>a>ce>b", "b>c>d>a", groups=groups, **PL)
    apart = instance(points, "a>c>b", "d>e", "b>c>a", **PL)
    assert verify.fit(whole).coefficients == verify.fit(apart).coefficients


def test_verdicts_and_prices_agree_with_the_oracle():
    results = [verify.certify(ranked(n), ("po", "pmc")[n % 2], price=True) for n in range(24)]
    assert set(map(judged, results)) == {"holds", "violated", "vacuous", "no-minimiser"}
    assert all(result.price is not None for result in results)


def test_the_oracle_tells_the_two_losses_apart():
    document = json.loads(json.dumps(verify.to_dict(verify.fit("five-voters").certificate)))
    document["input"]["rule"] |= PL
    assert false_part(document) == "rewards"


@pytest.mark.parametrize("rule", [{}, {"ridge": 1}, {"norm_bound": "1/10"}], ids=str)
def test_a_symmetry_gives_an_exact_tie(rule):
    mirrored = instance([[-1, 0], [1, 0], [0, 0], [0, 1]], "a>b>d>c", "b>a>d>c", **PL, **rule)
    result = verify.certify(mirrored, "separability-pair")
    assert result.verdict != "undecided"
    # All prefer c to a and b, which the mirror leaves level with it.
    mirrored = instance([[-1, 0], [1, 0], [0, 0], [0, 1]], "c>a>d>b", "c>b>d>a", **PL, **rule)
    ties = [(v.winner, v.loser, v.margin.lower) for v in verify.certify(mirrored).violations]
    assert ties == [("c", "a", 0), ("c", "b", 0)]


@pytest.mark.parametrize("axiom", ["monotonicity", "winner-monotonicity"])
def test_plackett_luce_takes_axioms_on_several_profiles(axiom):
    assert verify.certify("five-voters", axiom, **PL).verdict == "holds"


def test_a_separated_pair_is_counted_once():
    result = verify.fit(instance(3, "a>b>c", "a>c>b", **PL))
    assert (result.verdict, result.info["separated_count"]) == ("no-minimiser", 2)


def test_the_search_finds_a_violation_of_po():
    found = verify.search("po", **PL)
    assert (judged(found.result), found.decided) == ("violated", 1)  # So the screen was right.


def test_the_smallest_grid_for_plackett_luce():
    found = verify.search("po", exhaustive=True, grid=2, voters=2, **PL)
    covered = found.info["covered"]
    assert (judged(found.result), len(found.instance.voters)) == ("violated", 2)
    assert [tuple(x.values()) for x in covered["grids"]] == [(1, 2), (2, 1)]
    assert (covered["ties"], covered["undecided"]) == (False, 0)


def lottery(size, *voters):
    return instance(size, *voters, name="maximal-lottery")


def test_the_lottery_of_a_cycle():
    result = verify.fit("majority-cycle", rule="maximal-lottery")
    assert result.lottery == {"a": Fraction(3, 5), "b": Fraction(1, 5), "c": Fraction(1, 5)}
    assert (result.unique, result.rewards) == (True, None)


@pytest.mark.parametrize(
    ("size", "voters", "verdict", "unique", "failed"),
    [
        (1, ["a>"], "vacuous", True, ""),
        (3, ["a>b>c", "b>a>c"], "holds", False, ""),
        (3, ["ab bc ca"], "violated", True, "bca"),
        (4, ["ab bc ca"], "ambiguous", False, ""),
        (6, ["ab bc ca de ef fd"], "violated", False, ""),
        (4, ["ab bc ca ad dc"], "violated", False, "cac"),
    ],
)
def test_po_for_lotteries(size, voters, verdict, unique, failed):
    result = verify.certify(lottery(size, *voters))
    assert (judged(result), result.unique) == (verdict, unique)
    assert "".join(v.loser for v in result.violations) == failed


def test_lotteries_agree_with_the_oracle():
    seen = set()
    for draw in map(random.Random, range(30)):
        size = draw.randint(3, 5)
        pairs = ["".join(pair) for pair in permutations("abcde"[:size], 2)]
        voters = [" ".join(draw.sample(pairs, size + 1)) for _ in range(draw.choice([1, 1, 2]))]
        result = verify.certify(lottery(size, *voters))
        seen |= {judged(result), result.unique}
    assert seen >= {"holds", "ambiguous", True, False}


def test_a_lottery_is_exact_beyond_floats():
    weights = {"abc": 10**30 + 1, "bca": 10**30, "cab": 10**30}
    result = verify.fit(lottery(3, *(weighted(*entry) for entry in weights.items())))
    assert result.lottery["b"] == Fraction(10**30 - 1, 3 * 10**30 + 1)


def test_irrational_weights_leave_a_lottery_undecided():
    result = verify.fit(lottery(2, weighted("ab", "sqrt(2)")))
    assert (result.verdict, result.lottery, result.unique) == ("undecided", None, None)
    assert "rational weights" in result.info["reason"]


def test_a_clone_turns_bradley_terry_round():
    result = verify.certify("before-cloning", "clones")
    assert (judged(result), result.case) == ("violated", "a copy of 'b', ranked just below it")
    assert float(result.violations[0].margin) == pytest.approx(-0.305104184950, abs=1e-11)


@pytest.mark.parametrize("rule", ["bradley-terry", "squared", "hinge", "leximax-plurality"])
def test_clones_agree_with_the_oracle(rule):
    seen = set()
    for document in islice(documents("clones", rule), 40):
        if "norm_bound" not in document["rule"] and len(document["candidates"]) == 3:
            document["rule"] |= {"degree": "free"} if "leximax" in rule else {}
            seen.add(judged(verify.certify(document, "clones")))
        if seen >= {"holds", "violated"}:
            break
    assert seen >= {"holds", "violated"}


def test_clones_under_plackett_luce_agree_with_the_oracle():
    results = (verify.certify(ranked(n, PENALTIES[:4]), "clones") for n in range(3))
    assert "holds" in set(map(judged, results))


def test_a_tie_must_stay():
    level = instance(2, "a>b", "b>a")
    assert judged(verify.certify(level, "clones")) == "violated"
    assert judged(verify.certify(instance([0, 1], "a>b", "b>a"), "clones")) == "holds"


def test_only_the_weight_above_a_copy_counts_for_a_loss_on_pairs():
    many = instance(2, *["a>b"] * 14, "b>a")
    result = verify.certify(many, "clones")
    assert (result.verdict, len(result.certificate.witness["cases"])) == ("holds", 2 * 16)
    few = verify.certify(instance(2, *[weighted("ab", 4)] * 2, "b>a", **PL), "clones")
    assert (few.verdict, len(few.certificate.witness["cases"])) == ("holds", 2 * 2**3)


def test_a_copy_keeps_its_group_its_id_and_a_name_of_its_own():
    points, voters = {"a": [0], "a'": [1], "b": [0], "c": [2]}, [weighted(["a", "a'"], 3)]
    voters += [{"scores": {"a": 0, "a'": 1, "b": 1, "c": 0}}, {"ranking": [["b", "c"]]}]
    keys = {"groups": [["a", "a'"], ["b", "c"]], "rule": {"ridge": 1}}
    plain = verify.Instance(points, voters, **keys)
    assert judged(verify.certify(plain, "clones")) in ("holds", "violated")
    ids = verify.Instance(points, voters, strengths=dict(zip(points, "xyxy", strict=True)), **keys)
    result = verify.certify(ids, "clones")
    assert verify.check(result.certificate).verdict in ("holds", "violated")
