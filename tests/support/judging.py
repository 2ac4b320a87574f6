"""Comparing a result with the oracle's, and a refusal with its reason."""

import json

import pytest
from jsonschema import Draft202012Validator

import verify
from support import oracle

SCHEMA = Draft202012Validator(json.loads(verify.instance_schema()))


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


def rejected(document, field=""):
    with pytest.raises(verify.CertificateError) as caught:
        verify.check(document)
    return field in caught.value.field
