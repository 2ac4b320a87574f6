"""A certificate that was changed is refused, unless its claim is still true."""

import copy
import json
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import verify
from support import oracle
from support.generators import SMOOTH, axioms, documents, leaves, places, replace_at
from support.judging import assert_agrees, rejected
from support.places import stored

KINDS = ["curvature", "strong-convexity", "stationary", "hinge-face", "descent", "ties", "origin"]
VERDICTS = [verdict.value for verdict in verify.Verdict]


@pytest.mark.parametrize("kind", KINDS)
def test_every_other_verdict_is_rejected(kind):
    document = stored(kind)
    for verdict in set(VERDICTS) - {document["claim"]["verdict"]}:
        assert rejected(replace_at(document, ("claim", "verdict"), verdict), "verdict")


@pytest.mark.parametrize("kind", KINDS)
def test_no_key_of_a_claim_can_be_dropped_or_added(kind):
    document = stored(kind)
    for key in document["claim"]:
        fewer = {k: v for k, v in document["claim"].items() if k != key}
        assert rejected(document | {"claim": fewer}, "claim")
    assert rejected(replace_at(document, ("claim", "ranking"), ["a"]), "claim")


@pytest.mark.parametrize("kind", KINDS[:4])
def test_an_enclosure_cannot_be_moved_widened_or_hidden(kind):
    document = stored(kind)
    enclosures = [path[:-1] for path, _ in leaves(document) if path[-1] == "upper"]
    assert enclosures
    for path in enclosures:
        own = document
        for step in path:
            own = own[step]
        low, high, hair = Fraction(own["lower"]), Fraction(own["upper"]), Fraction(1, 10**13)
        for ends in ((high + hair, high + 2 * hair), (low - 2 * hair, low - hair), (low - 1, high)):
            moved = dict(zip(("lower", "upper"), map(str, ends), strict=True))
            assert rejected(replace_at(document, path, moved), "claim")
        assert rejected(replace_at(document, path, None), "claim")


@pytest.mark.parametrize(
    ("kind", "path", "value", "field"),
    [
        ("curvature", ("input", "candidates", "b"), [0, "1.000000001"], "witness.theta"),
        ("curvature", ("input", "voters", 0, "weight"), 3, "witness.theta"),
        ("curvature", ("input", "rule", "loss"), "probit", "witness.theta"),
        ("curvature", ("input", "rule", "loss"), "hinge", "witness.theta"),
        ("curvature", ("input", "rule", "loss"), "log(1+exp(x)) - 1e-90*x^4", "loss"),
        ("curvature", ("input", "rule", "ridge"), "1e-90", "kind"),
        ("curvature", ("input", "rule", "norm_bound"), "0.2", "witness.theta"),
        ("curvature", ("question", "axiom"), "pmc", "claim"),
        ("curvature", ("question", "digits"), 20, "claim"),
        ("curvature", ("witness", "radius"), "1e-60", "witness.theta"),
        ("curvature", ("witness", "basis"), [0], "witness.basis"),
        ("curvature", ("witness", "basis"), [0, 0], "witness.basis"),
        ("curvature", ("witness", "ties"), [[0] * 11], "witness.ties"),
        ("curvature", ("claim", "assumptions"), ["none"], "assumptions"),
        ("curvature", ("claim", "violation_count"), True, "violation_count"),
        ("strong-convexity", ("input", "rule", "norm_bound"), "0.999", "witness.theta"),
        ("strong-convexity", ("input", "rule", "norm_bound"), 2, "witness.theta"),
        ("strong-convexity", ("input", "rule", "norm_bound"), None, "witness.multiplier"),
        ("stationary", ("witness", "multiplier"), 1, "witness.multiplier"),
        ("stationary", ("witness", "theta", 0), 0, "witness.theta"),
        ("hinge-face", ("witness", "points"), [], "claim"),
        ("hinge-face", ("witness", "points"), [[50]], "witness.points"),
        ("hinge-face", ("input", "rule", "ridge"), 1, "kind"),
        ("descent", ("witness", "direction"), [1, 1, 1], "witness.direction"),
        ("descent", ("witness", "direction"), [2, 0, 1], "witness.direction"),
        ("descent", ("input", "rule", "ridge"), "1e-99", "kind"),
        ("descent", ("input", "rule", "loss"), "hinge", "kind"),
        ("descent", ("input", "rule", "loss"), "squared", "kind"),
        ("origin", ("witness", "curved_at"), 0, "kind"),
        ("origin", ("input", "rule", "loss"), "x", "kind"),
        ("origin", ("input", "candidates", "b"), ["1 + 1e-80"], "kind"),
        ("ties", ("witness", "ties"), [], "claim"),
        ("ties", ("input", "voters", 0, "weight"), "2 + 1e-80", "witness.ties"),
    ],
)
def test_a_refusal_names_the_part_at_fault(kind, path, value, field):
    assert rejected(replace_at(stored(kind), path, value), field)


@pytest.mark.parametrize("kind", KINDS)
def test_nonsense_anywhere_never_crashes_or_changes_the_verdict(kind):
    document = stored(kind)
    refusals = 0
    for path in places(document):
        for value in (None, [], {}, -1, 0, "x", True, "1/0", [[]], 10**30):
            try:
                result = verify.check(replace_at(document, path, value))
            except (verify.CertificateError, verify.InputError):
                refusals += 1
            else:
                assert result.verdict == document["claim"]["verdict"]
    assert refusals > 100


def nearby(value):
    """Values of the same shape, so that a change gets past the reader."""
    if isinstance(value, int):
        return st.sampled_from([value + 1, value - 1, 2 * value, 0, -value])
    try:
        number = Fraction(value)
    except (ValueError, TypeError):
        return st.sampled_from([*"abc", *VERDICTS, *SMOOTH[:4], "hinge", "po", "pmc", "mean"])
    return st.sampled_from([0, -number, 2 * number, number + Fraction(1, 10**9)]).map(str)


def survivors_of(original, data):
    """Changed certificates that are accepted, each with the part that was changed."""
    scalars = [(path, value) for path, value in leaves(original) if path[-1] != "digits"]
    for _ in range(12):
        part = data.draw(st.sampled_from(["input", "question", "claim", "witness"]))
        path, value = data.draw(st.sampled_from([p for p in scalars if p[0][0] == part]))
        if str(new := data.draw(nearby(value))) != str(value):
            changed = replace_at(original, path, new)
            try:
                result = verify.check(copy.deepcopy(changed))
            except (verify.CertificateError, verify.InputError):
                continue
            yield part, changed, result


def test_whatever_survives_a_change_agrees_with_the_oracle():
    compared = set()

    @given(documents([*SMOOTH[:4], "hinge"]), axioms, st.data())
    def compare(document, axiom, data):
        original, answers = verify.to_dict(verify.certify(document, axiom).certificate), {}
        for part, changed, result in survivors_of(original, data):
            question = json.dumps([changed["input"], changed["question"]["axiom"]])
            try:
                answer = answers.get(question) or oracle.solve(*json.loads(question))
            except ArithmeticError:
                assume(False)
            answers[question] = answer
            assume(not any(1e-4 < abs(m) <= answer.tolerance for m in answer.margins.values()))
            assert_agrees(result, answer)
            compared.add(part)

    compare()
    assert compared >= {"input", "witness"}
