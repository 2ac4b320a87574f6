"""Forged certificates about Plackett-Luce, maximal lotteries and clones are refused."""

import json
from math import log

import pytest
from flint import arb

import verify
from support.places import FROZEN
from support.small import derive, instance, needs, problem, question, refused
from verify.kernel.gap import Side, loss_floor
from verify.kernel.ties import forces_ties
from verify.kernel.witness import read
from verify.prove.answer import submit

PL = {"loss": "plackett-luce"}


def sample(name):
    return json.loads((FROZEN / f"certificate-2-{name}.json").read_text())


def test_a_ranking_has_its_own_comparisons():
    objective = problem(3, "b>c>a", "a>b>c", "b>c>a", **PL).objective
    assert objective.pairs == [(0, 1), (0, 2), (1, 2), (1, 2), (1, 0), (2, 0)]
    assert objective.weights == [1, 1, 1, 2, 2, 2]
    assert float(objective.total_loss([arb(0)] * 6)) == pytest.approx(3 * log(6))


@pytest.mark.parametrize(("proved", "stated"), [("bradley-terry", PL), (PL["loss"], {})])
@pytest.mark.parametrize("ridge", [0, 1])
def test_the_optimum_of_one_loss_is_not_that_of_the_other(proved, stated, ridge):
    document = verify.to_dict(verify.fit("five-voters", loss=proved, ridge=ridge).certificate)
    document["input"]["rule"] |= {"loss": "bradley-terry"} | stated
    with pytest.raises(verify.CertificateError):
        verify.check(document)


def test_curvature_is_bounded_over_the_whole_box():
    """The comparison of a with b is in the basis, and c may take nearly all of its stage."""
    objective = problem([0, 1, 50], "a>b>c", "c>b>a", **PL).objective
    (at_centre,) = objective.curvatures([0], [arb(0)] * 6, arb(0))
    (around,) = objective.curvatures([0], [arb(0)] * 6, arb("0.01"))
    at_edge = arb("0.01").exp() / (1 + arb("0.01").exp() + arb("0.5").exp()) ** 2
    assert float(at_centre) == pytest.approx(1 / 9)
    assert around.contains(at_edge)


def test_a_point_far_from_the_minimiser_is_refused():
    asked = problem(3, "a>b>c", "b>c>a", **PL)
    with refused("within the radius"):
        derive(asked, "curvature", theta=[0, 0, 0], basis=[0, 1], ties=[], radius="1/10")


@pytest.mark.parametrize("regularised", [False, True])
def test_comparisons_that_cancel_are_no_tie(regularised):
    """A ranking and its reverse give Bradley-Terry the reward 0, and not Plackett-Luce."""
    voters, ridge = ("a>b>c", "c>b>a"), int(regularised)
    on_pairs = problem(3, *voters, ridge=ridge).objective
    assert forces_ties(on_pairs, [0] * 6, regularised=regularised)
    whole = problem(3, *voters, ridge=ridge, **PL).objective
    assert not forces_ties(whole, [0] * 6, regularised=regularised)
    assert forces_ties(whole, [1, 0, -1, 1, 0, -1], regularised=regularised)
    needs("COMPARISONS", 18, lambda: whole.tie_forces([0] * 6))


def test_a_tie_needs_the_symmetry_of_whole_stages():
    """a and b win equally often, but they meet c at other stages."""
    objective = problem(3, "a>b>c", "b>c>a", "c>a>b", "a>c>b", "c>b>a", ridge=1, **PL).objective
    labels = [
        {(0, 1): 0, (1, 0): 0}.get(pair, 1 if pair[1] == 2 else -1) for pair in objective.pairs
    ]
    assert not forces_ties(objective, labels, regularised=True)


@pytest.mark.parametrize(
    ("kind", "witness", "words"),
    [
        ("origin", {"curved_at": 0}, "needs a loss on pairs"),
        ("stationary", {"theta": [0, 0, 0], "multiplier": 0, "kinks": []}, "needs the hinge"),
        ("descent", {"direction": [1, 0, 0], "least_slope": 0}, "lowers the margin"),
    ],
)
def test_other_kinds_prove_nothing_false(kind, witness, words):
    with refused(words):
        derive(problem(3, "a>b>c", "c>b>a", **PL), kind, **witness)


def test_a_voter_who_ties_has_no_certificate():
    proof = "descent/1", {"precision": 64, "direction": [1, 0, 0], "least_slope": 0}
    assert submit(instance(3, "a>b>c", **PL), {"axiom": None}, proof).claim
    with pytest.raises(verify.InputError, match="ties 'b' and 'c'"):
        submit(instance(3, "a>bc", **PL), {"axiom": None}, proof)


def floor(*slopes):
    objective = problem([0, 0, 0], "a>b>c", **PL).objective  # Every residual is 0.
    return loss_floor(objective, (), read(Side, {"theta": [0], "slopes": slopes}), "side")


def test_the_floor_is_the_entropy_of_each_stage():
    assert float(floor("1/3", "1/3", "1/2")) == pytest.approx(log(6))
    assert float(floor("1/2", "1/2", 0)) == pytest.approx(log(2))


@pytest.mark.parametrize("slopes", [("3/5", "3/5", "1/2"), ("-1/9", "1/2", "1/2"), (0, 0, 2)])
def test_the_slopes_of_a_stage_are_a_distribution(slopes):
    with refused("are not all slopes"):
        floor(*slopes)


def test_a_higher_price_is_refused():
    document = sample("plackett-luce")
    document["claim"]["price"] = {"lower": "0.00522", "upper": "0.00523"}
    with pytest.raises(verify.CertificateError, match=r"claim\.price"):
        verify.check(document)


def lottery(size, voter, chances, *least, axiom="po"):
    listed = [{"lottery": p.split(), "multipliers": y.split()} for p, y in least]
    proof = "lottery/1", {"lottery": chances.split(), "least": listed}
    return submit(instance(size, voter, name="maximal-lottery"), {"axiom": axiom}, proof).claim


@pytest.mark.parametrize(
    ("size", "voter", "chances", "words"),
    [
        (2, "ab", "1", "expected 2 entries"),
        (2, "ab", "2 0", "does not sum to 1"),
        (2, "ab ba", "2 -1", "must not be negative"),
        (2, "ab", "1/2 1/2", "is not maximal"),
        (2, "ab ba", "1 0", "must beat each candidate"),  # It would pass for the only one.
        (4, "ab bc ca", "0 0 0 1", "must beat each candidate"),  # It would pass for PO.
        (4, "ab bc ca", "1/6 1/6 1/6 1/2", "expected 4 entries, found 0"),
    ],
)
def test_a_false_lottery_is_refused(size, voter, chances, words):
    with refused(words):
        lottery(size, voter, chances)


@pytest.mark.parametrize(
    ("last", "words"),
    [
        (("1/3 1/3 1/3 0", "0 0 0 0"), "least probability"),  # It would pass for a violation.
        (("1 0 0 0", "0 0 0 0"), "is not maximal"),
        (("0 0 0 1", "0 0 0 -1"), "must not be negative"),
        (("0 0 0 1", "0 0 0"), "expected 4 entries"),
    ],
)
def test_a_false_least_probability_is_refused(last, words):
    given, true = (4, "ab bc ca", "1/6 1/6 1/6 1/2"), ("0 0 0 1", "0 0 0 0")
    assert lottery(*given, *[true] * 4)["verdict"] == "ambiguous"
    with refused(words):
        lottery(*given, *[true] * 3, last)


@pytest.mark.parametrize(
    ("key", "value"),
    [("unique", True), ("verdict", "holds"), ("lottery", {"a": 0, "b": 0, "c": 0, "d": 1})],
)
def test_a_false_claim_about_a_lottery_is_refused(key, value):
    document = sample("lottery")
    document["claim"][key] = value
    with pytest.raises(verify.CertificateError, match=f"claim.{key}"):
        verify.check(document)


def test_a_lottery_and_a_reward_do_not_stand_for_each_other():
    document = sample("lottery")
    document["input"]["rule"]["name"] = "loss"
    with pytest.raises(verify.CertificateError, match="does not fit"):
        verify.check(document)
    document = sample("curvature")
    document["input"]["rule"]["name"] = "maximal-lottery"
    with pytest.raises(verify.InputError, match="needs a reward"):
        verify.check(document)


@pytest.mark.parametrize("terms", [{"axiom": "pmc"}, {"demands": []}, {"rewards": [0, 0, 0, 0]}])
def test_a_lottery_answers_no_other_question(terms):
    document = sample("lottery")
    document["question"] |= terms
    with pytest.raises(verify.InputError, match="needs a reward"):
        verify.check(document)


def test_clones_do_not_hold_with_the_failing_copy_left_out():
    two = verify.load("before-cloning")
    witness = sample("clones")["witness"]
    proof = "cases/1", witness | {"cases": [None, None]}
    assert submit(two, question("clones").to_dict(), proof).claim["verdict"] == "undecided"
    swapped = sample("clones")
    swapped["witness"]["cases"].reverse()  # The optimum with a copy of b, for a copy of a.
    with pytest.raises(verify.CertificateError):
        verify.check(swapped)


def test_clones_hold_only_with_every_placement():
    document = verify.to_dict(verify.certify("before-cloning", "clones", rule="kemeny").certificate)
    assert (document["claim"]["verdict"], len(document["witness"]["cases"])) == ("holds", 8)
    document["witness"]["cases"].pop()
    with pytest.raises(verify.CertificateError, match="undecided"):
        verify.check(document)
