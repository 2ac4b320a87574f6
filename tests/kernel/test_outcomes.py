"""What an outcome may say of pairs that nobody compares, and of several minimisers."""

import pytest
from flint import ctx, fmpq

import verify
from support.small import derive, instance, problem, question, refused
from verify.kernel import kinds
from verify.kernel.axioms.monotonicity import _gains
from verify.kernel.cases import Ruling, _summary
from verify.kernel.demands import Demands
from verify.kernel.door import Door
from verify.kernel.outcome import Judgement
from verify.kernel.ranking import cancelling_pairs
from verify.kernel.rules.leximax import leximax
from verify.kernel.values import NO, UNKNOWN, YES
from verify.model.errors import InputError


def outcome(asked, kind, **witness):
    return kinds.outcome_of(asked, (f"{kind}/1", {"precision": 128, **witness}))


def always(found, *pairs):
    with ctx.workprec(128):
        return found.always(Demands(pairs))


def listed(text):
    return {"demands": [{"winner": a, "loser": b} for a, b in text.split()]}


@pytest.mark.parametrize("radius", [0, -1])
def test_a_stated_radius_is_positive(radius):
    with refused("must be positive"):
        outcome(problem([0, 1], "ab ba"), "curvature", theta=[0], basis=[0], ties=[], radius=radius)


def test_a_tie_reaches_a_pair_that_nobody_compares():
    asked = problem(3, "ab ba bc cb", terms=listed("ac"))
    found = derive(asked, "curvature", theta=[0, 0, 0], basis=[0, 2], ties=[[0, 0, 0, 0]])
    assert found.violations == {(0, 2): 0}


def test_minimisers_differ_in_a_pair_outside_the_span_of_the_comparisons():
    asked = problem(3, "ab ba", terms=listed("ca"))
    assert derive(asked, "curvature", theta=[0, 0, 5], basis=[0], ties=[]).verdict == "undecided"


@pytest.mark.parametrize(("bound", "answer"), [(None, NO), (9, UNKNOWN)])
def test_a_margin_on_which_minimisers_differ_is_never_always_met(bound, answer):
    asked = problem(3, "ab ba", norm_bound=bound)
    found = outcome(asked, "curvature", theta=[0, 0, 5], basis=[0], ties=[])
    assert always(found, (2, 0), (0, 2)) == [answer, NO]


def face(asked, theta=("1/2",), **more):
    """Every theta in [-1, 1] minimises the hinge on a pair that is held both ways."""
    return outcome(
        asked, "hinge-face", **{"theta": theta, "kinks": [], "points": [], "bounds": []} | more
    )


def test_one_minimiser_that_fails_refutes_always():
    asked = problem([3, 4], "ab ba", loss="hinge")
    assert always(face(asked), (1, 0)) == [UNKNOWN]
    assert always(face(asked, points=[["-1/2"]]), (1, 0)) == [NO]


def test_the_hinge_holds_only_if_every_demand_is_always_met():
    asked = problem([[0, 0], [1, 0], [0, 1]], "ab ba ca", loss="hinge", terms=listed("ba ca"))
    found = face(asked, theta=["1/2", 2])
    assert always(found, (1, 0), (2, 0)) == [UNKNOWN, YES]
    assert found.judge(asked.demands).verdict == "undecided"


def test_a_ceiling_is_a_violation_once_a_minimiser_reaches_it():
    asked = problem([3, 4, 2], "ba", loss="hinge", terms=listed("cb"))
    bounds = [{"margins": [[1, 1]], "multipliers": [[0, -2]], "residual": 0}]
    for points, violations in (([], {}), ([[1]], {(2, 1): -2})):
        found = face(asked, theta=[2], pairs=[[2, 1]], bounds=bounds, points=points)
        assert found.judge(asked.demands).violations == violations


@pytest.mark.parametrize(
    "witness",
    [
        {"pairs": [[0, -1]]},
        {"kinks": [[-1, 0]]},
        {"bounds": [{"margins": [[-1, 0]], "multipliers": [], "residual": 0}]},
        {"bounds": [{"margins": [[0, 0]], "multipliers": [[-1, 0]], "residual": 0}]},
    ],
)
def test_a_position_does_not_count_from_the_end(witness):
    with refused("at least 0"):
        face(problem([3, 4], "ab ba", loss="hinge"), **witness)


def test_a_field_of_a_witness_is_not_null():
    with refused("must not be null"):
        outcome(problem([0, 1], "ab ba"), "curvature", theta=[0], basis=[0], ties=[], radius=None)


def test_a_conflict_has_positive_multipliers():
    asked = problem([0, 1, 2], "ba ca", terms={"scope": "class"})
    for conflict in ([[1, 0, 2], [2, 0, -1]], [[1, 0, 0]]):
        with refused("not positive"):
            cancelling_pairs(asked, conflict)


@pytest.mark.parametrize(
    ("voter", "rule", "theta", "is_known"),
    [
        ("ba", {"norm_bound": 1}, [1, 0], True),  # The gradient is not 0, in its first entry.
        ("ab ba", {"norm_bound": 1}, [0, 0], False),  # Every (0, t) is a minimiser.
        ("ab ba", {"norm_bound": 1, "ridge": 1}, [0, 0], True),
    ],
)
def test_monotonicity_needs_a_minimiser_that_is_proved_to_be_the_only_one(
    voter, rule, theta, is_known
):
    asked = problem([[0, 0], [1, 0]], voter, **rule)
    multiplier = "0.2689414213699951" if voter == "ba" else 1
    found = outcome(asked, "strong-convexity", theta=theta, multiplier=multiplier, ties=[])
    with ctx.workprec(128):
        conclusion = _gains(2, [(1, 0)], found, found)
    assert (bool(conclusion.pairs), bool(conclusion.perhaps)) == (is_known, not is_known)


def test_a_door_forgets_an_instance_when_it_is_given_another():
    door, proofs = (
        Door(),
        (verify.certify(name).certificate for name in ("four-candidates", "three-candidates")),
    )
    assert [door.check(proof).claim["verdict"] for proof in proofs] == ["violated", "holds"]


@pytest.mark.parametrize("pair", ["aa", "az", "za"])
def test_a_listed_demand_is_two_candidates(pair):
    with pytest.raises(InputError, match="not two candidates"):
        problem(2, "ab", terms=listed(pair))


@pytest.mark.parametrize("terms", [{"data": "uniform"}, {"scope": "space"}])
def test_listed_demands_are_about_candidates(terms):
    with pytest.raises(InputError, match="listed demands cannot"):
        question(**listed("ab"), **terms)
    assert question(**listed("ab"), scope="class").demands == (("a", "b"),)


def test_a_voter_whose_ties_count_has_no_ballot_to_change():
    mover = {"comparisons": [["b", "a"]], "tie_wins": [["a", "b", "1/2"]]}
    given = instance(2, {"ranking": ["a", "b"], "weight": 3}, mover)
    result = verify.certify(given, "winner-monotonicity")
    assert (result.verdict, result.no_minimiser_cases) == ("vacuous", 0)


def test_demands_are_not_counted_if_any_case_has_doubtful_pairs():
    sure, doubtful = (Ruling(Judgement("holds"), 1, counted) for counted in (True, False))
    found = _summary(problem(2, "ab"), [("one", sure), ("two", doubtful)])
    assert (found["verdict"], found["demanded_count"]) == ("holds", None)


def test_leximax_takes_the_higher_score_first_and_excludes_nothing_by_itself():
    profile = problem(3, "ab").profile
    method = leximax(lambda _: {0: fmpq(1), 1: fmpq(3), 2: fmpq(2)})
    assert method.priority(profile) == [1, 2, 0]
    assert method.rival(profile, [1, 0, 2], lambda _: False) == [1, 2]
    assert method.rival(profile, [1, 0, 2], lambda _: True) is None


def test_a_conflict_cancels_in_every_coordinate():
    asked = problem([[0, 0], [1, 0], [2, 0]], "ba ac", terms={"scope": "class"})
    assert cancelling_pairs(asked, [[1, 0, 2], [0, 2, 1]]) == [(1, 0), (0, 2)]
    for conflict in ([[1, 0, 1]], []):
        with refused("do not cancel"):
            cancelling_pairs(asked, conflict)
