"""Verdicts, margins and rewards agree with an independent solver, and certificates check."""

import json

from hypothesis import assume, event, given

import oracle
import verify
from generators import SMOOTH, axioms, documents


def near(enclosure, value, tolerance):
    low, high = oracle.real(enclosure.lower), oracle.real(enclosure.upper)
    return low - tolerance <= value <= high + tolerance


def assert_agrees(result, answer):
    """Ties may stay undecided. Nothing else may, and nothing may be wrong."""
    assert result.demanded_count == len(answer.demanded)
    failing = {pair for pair, margin in answer.margins.items() if margin <= answer.tolerance}
    assert {(v.winner, v.loser) for v in result.violations} | set(result.undecided_pairs) == failing
    for pair in result.undecided_pairs:
        assert abs(answer.margins[pair]) <= answer.tolerance
    assert result.verdict == ("undecided" if failing and not result.violations else answer.verdict)
    for violation in result.violations:
        margin = answer.margins[violation.winner, violation.loser]
        assert near(violation.margin, margin, answer.tolerance)
    for name, reward in answer.rewards.items():
        found = result.rewards[name]
        assert found is None if reward is None else near(found, reward, answer.tolerance)


def certified(document, axiom):
    result = verify.certify(document, axiom)
    assert result.certificate is not None, result.info
    event(f"{result.certificate.kind} {result.verdict}")
    stored = json.loads(json.dumps(verify.to_dict(result.certificate)))
    assert verify.check(stored) == result
    return result


@given(documents(SMOOTH), axioms)
def test_smooth_losses(document, axiom):
    result = certified(document, axiom)
    try:
        answer = oracle.solve(document, axiom)
    except ArithmeticError:  # Sixty digits are too few far out on a separating direction.
        assume(False)
    assert_agrees(result, answer)


@given(documents(["hinge"]), axioms)
def test_hinge(document, axiom):
    result = certified(document, axiom)
    assert not result.undecided_pairs
    # The oracle works in floats here, so it cannot place a margin that is tiny but positive.
    answer = oracle.solve(document, axiom)
    assume(not any(1e-4 < abs(margin) <= answer.tolerance for margin in answer.margins.values()))
    assert_agrees(result, answer)
