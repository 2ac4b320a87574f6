"""Each hypothesis of Lemma 28 is broken alone, with the claim left to the kernel."""

import json
from fractions import Fraction

import pytest

import verify
from support.generators import replace_at
from support.places import FROZEN
from verify.model.certificate import Certificate
from verify.model.network_question import NetworkQuestion
from verify.prove.answer import submit

SAMPLE = json.loads((FROZEN / "certificate-2-network.json").read_text())
BOUNDS = SAMPLE["witness"]["bounds"]
TINY = Fraction(1, 10**6)


def claim_with(**changes):
    """A key is a path, with __ between its parts."""
    document = SAMPLE
    for path, value in changes.items():
        keys = tuple(int(key) if key.isdigit() else key for key in path.split("__"))
        document = replace_at(document, keys, json.loads(json.dumps(value, default=str)))
    read = Certificate.from_dict(document)
    return submit(read.input, read.question, (read.kind, read.witness)).claim


def moved(name, by):
    return {f"witness__bounds__{name}": Fraction(BOUNDS[name]) + by}


def test_the_claim_follows_the_formulas():
    above, below, complying, free = map(Fraction, BOUNDS.values())
    for widths, breakpoints, bent in ([1], 1, 2), ([2], 1, 4), ([1], 2, 4):
        claim = claim_with(question__widths=widths, question__breakpoints=breakpoints)
        bar, reached = 6 * complying - bent * (complying - free), 6 * above + Fraction(1, 1000)
        stated = [Fraction(claim[key]) for key in ("bar", "reached", "slack", "inverted_at_least")]
        assert stated == [bar, reached, bar - reached, -((reached - bar) // (complying - below))]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        (moved("linear_above", -TINY), "do not hold for linear rewards"),
        (moved("linear_below", TINY), "do not hold for linear rewards"),
        (moved("complying_below", TINY), "do not hold under the demands"),
        (moved("free_below", TINY), "do not hold for free rewards"),
        ({"witness__bounds__complying_below": BOUNDS["linear_above"]}, "cost anything"),
        ({"witness__complying__forces__0__0": 2}, "forces"),
        ({"witness__copies": 5}, "too few"),
        ({"witness__copies": "11/2"}, "whole number"),
        ({"witness__copies": 2}, "at least 3"),
        ({"witness__spill": Fraction(SAMPLE["claim"]["slack"]) + Fraction(1, 1000)}, "too few"),
        ({"question__widths": [3]}, "too few"),
        ({"question__widths": [1, 1]}, "too few"),
        ({"question__breakpoints": 2}, "too few"),
        ({"witness__clearance": 0}, "1 to 100,000"),
        ({"witness__clearance": 100_001}, "1 to 100,000"),
        ({"witness__clearance": 1}, "spill.*too small"),
        ({"witness__clearance": 100_000}, "does not part"),
        ({"witness__spill": Fraction(41 * 16 * 5, 2**22) - TINY}, "spill.*too small"),
        ({"witness__bend": [0, 0]}, "convex position"),
        ({"witness__step": [10904062, 0], "witness__bend": [0, -907]}, "does not part"),
        ({"witness__step": [10904062, 44146 * 2], "witness__bend": [0, 2000]}, "does not part"),
        ({"input__rule__loss": "squared"}, "plain sum"),
        ({"input__rule__ridge": 1}, "plain sum"),
        ({"input__rule__degree": 2}, "plain sum"),
        ({"input__rule__reduction": "mean"}, "plain sum"),
        ({"input__groups": [["a", "b"], ["c", "d"]]}, "no groups"),
        ({"input__voters__1": {"ranking": list("cabd")}}, "needs a direction"),
        ({"input__voters__1__direction": [0, "sqrt(2)"]}, "rational"),
        ({"question__axiom": "dominance"}, "axiom"),
        ({"question__widths": []}, "hidden layers"),
        ({"question__widths": [1] * 201}, "hidden layers"),
        ({"question__widths": [0]}, "widths"),
        ({"question__breakpoints": 0}, "breakpoints"),
    ],
)
def test_a_broken_hypothesis_is_refused(changes, reason):
    with pytest.raises(verify.AxiomcertError, match=reason):
        claim_with(**changes)


def accepted(**changes):
    try:
        return bool(claim_with(**changes))
    except verify.CertificateError:
        return False


def test_the_least_spill_is_enough():
    assert accepted(witness__spill=Fraction(41 * 16 * 5, 2**22))


def test_convex_position_is_checked_at_its_boundary():
    """Both spreads are taken between the base's points (-1, 250) and (50000, -1)."""
    x, y = 10904062, 44146
    edge = Fraction(251 * x + 50001 * y + 1000 * (y + 2 * 4 * 251), x - 2 * 4 * 50001)
    assert [accepted(witness__bend=[1000, edge + by]) for by in (0, TINY)] == [False, True]


def test_the_last_step_must_part_the_copies_too():
    """The linear reward falls along the bend, and so gains least between the last two copies."""
    p, q = map(Fraction, SAMPLE["witness"]["linear"]["theta"])
    edge = (50001 * p - 251 * q + 23 - q * (44146 + 9 * 907)) / p
    assert [accepted(witness__step=[edge + by, 44146]) for by in (0, TINY)] == [False, True]


def test_the_first_step_must_part_the_copies_for_each_voter():
    """The second voter looks along x2 alone, over which the base spreads by 251."""
    edge = 251 - 907
    assert [accepted(witness__step=[10904062, edge + by]) for by in (0, TINY)] == [False, True]


def test_the_question_at_its_limits():
    asked = NetworkQuestion.from_dict({"axiom": "po", "widths": [1] * 200}, "")
    assert (len(asked.widths), asked.breakpoints) == (200, 1)
