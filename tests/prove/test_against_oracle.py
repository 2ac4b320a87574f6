"""Verdicts, margins and rewards agree with an independent solver, and certificates check."""

import json

from hypothesis import assume, event, given

import verify
from support import oracle
from support.generators import SMOOTH, axioms, documents
from support.judging import assert_agrees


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
