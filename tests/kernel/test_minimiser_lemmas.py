"""Each hypothesis of Lemmas 1 to 6, on problems small enough to solve on paper."""

import pytest
from flint import arb, ctx, fmpq

from support.small import (
    blur,
    derive,
    ends,
    instance,
    named,
    needs,
    problem,
    question,
    refused,
)
from verify.kernel import enclosure, kinds
from verify.kernel.claim import Bounded, Enclosed, compare
from verify.kernel.door import Door
from verify.kernel.free import laplacian
from verify.kernel.given import Scores
from verify.kernel.problem import Problem
from verify.kernel.ties import forces_ties, proved_ties
from verify.model.certificate import Certificate
from verify.model.errors import InputError
from verify.model.instance import Instance
from verify.model.rationals import to_fraction


def parabola(**rule):
    """3 * (1 - 2*theta)^2, which is least at 1/2."""
    return problem([1, 3], "ba3", **{"loss": "squared"} | rule)


def curvature(asked, theta, radius, basis=(0,), ties=()):
    return derive(asked, "curvature", theta=theta, radius=radius, basis=basis, ties=ties)


def strong(asked, theta, radius, multiplier=0, ties=()):
    witness = {"theta": theta, "radius": radius, "multiplier": multiplier, "ties": ties}
    return derive(asked, "strong-convexity", **witness)


def stationary(asked, theta, multiplier=0, kinks=()):
    return derive(asked, "stationary", theta=theta, multiplier=multiplier, kinks=kinks)


@pytest.mark.parametrize("theta", [0.25, 0.75])
def test_the_radius_of_curvature_must_pass_the_distance_to_the_minimiser(theta):
    found = curvature(parabola(), [theta], "0.51")
    assert ends(found.optimum.coefficients[0]) == (theta - 0.255, theta + 0.255)
    assert ends(found.optimum.rewards[1]) == (2 * theta - 1.02, 2 * theta + 1.02)
    with refused("within the radius"):
        curvature(parabola(), [theta], "1/2")


def test_curvature_is_taken_at_its_least_within_the_radius():
    # The slope of 2*cosh(theta) at 1 is 2.35, and radius * exp(-1 - radius) never gets there.
    with refused("within the radius"):
        curvature(problem([0, 1], "ab ba", loss="exponential"), [1], 1)


def test_curvature_needs_a_basis_no_ridge_and_room_inside_the_bound():
    assert curvature(parabola(norm_bound="0.76"), ["1/2"], "1/2").optimum
    with refused("strictly inside"):
        curvature(parabola(norm_bound="0.74"), ["1/2"], "1/2")
    with refused("strictly inside"):
        curvature(problem([0, 0], "ab", norm_bound=1), [1], 1, [])
    with refused("independent"):
        curvature(problem([[0, 0, 0], [1, 0, 0]], "ab ba"), [0, 0, 0], 1, [0, 1])
    with refused("ridge"):
        curvature(parabola(ridge=1), ["1/2"], 1)
    chain = problem(3, "ab ba bc cb")
    with refused("does not span"):
        curvature(chain, [0, 0, 0], "0.1", [0])
    with refused("independent"):
        curvature(chain, [0, 0, 0], "0.1", [0, 1, 2])
    with refused("at most 3"):
        curvature(chain, [0, 0, 0], "0.1", [0, 4])


@pytest.mark.parametrize(
    ("rule", "theta", "multiplier", "distance"),
    [
        ({"ridge": 8}, "1/2", 0, 1),
        ({"ridge": 8, "norm_bound": "1/2"}, "1/2", 8, 1),
        ({"norm_bound": "1/2"}, 0, 4, 6.5),
        ({"ridge": 12, "norm_bound": "1/2"}, 0, 4, 1.75),
    ],
)
def test_strong_convexity_gives_the_stated_distance(rule, theta, multiplier, distance):
    box = strong(parabola(**rule), [theta], distance, multiplier).optimum.coefficients[0]
    assert float(box.rad()) == pytest.approx(distance)
    with refused("within the radius"):
        strong(parabola(**rule), [theta], distance - 1e-6, multiplier)


@pytest.mark.parametrize(
    ("rule", "multiplier", "words"),
    [
        ({}, 0, "must be positive"),
        ({"ridge": 2}, 1, "must be 0"),
        ({"ridge": 2, "norm_bound": 1}, -1, "must not be negative"),
        ({"ridge": 2, "norm_bound": "0.49"}, 0, "outside"),
    ],
)
def test_strong_convexity_checks_its_multiplier_and_its_point(rule, multiplier, words):
    with refused(words):
        strong(parabola(**rule), ["1/2"], 100, multiplier)


def test_the_distance_is_rounded_up(monkeypatch):
    blur(monkeypatch, enclosure, 1)
    with refused("within the radius"):
        strong(parabola(norm_bound="1/2"), [0], "6.49", 4)


def test_a_box_decides_a_margin_only_if_it_excludes_zero_or_the_features_agree():
    twins = problem([1, 3, 3], "ba3 bc", loss="squared", ridge=8)
    narrow, wide = strong(twins, ["3/8"], "0.01"), strong(twins, ["3/8"], 1)
    assert (named(twins, narrow.violations), named(twins, narrow.undecided)) == (["bc"], [])
    assert (named(twins, wide.violations), named(twins, wide.undecided)) == (["bc"], ["ba"])
    assert strong(parabola(ridge=8), ["3/8"], 1).verdict == "undecided"
    assert strong(parabola(ridge=8), ["3/8"], "0.01").verdict == "holds"


def test_rewards_are_known_only_where_they_are_linked_to_the_first():
    assert curvature(problem(3, "bc cb"), [0, 0, 0], "0.1").optimum.rewards == [0, None, None]


def test_only_label_0_is_tied():
    asked = problem(3, "ab ac2 ba bc2 ca cb")
    assert proved_ties(asked.objective, [[0, 1, 0, 1, -1, -1]], regularised=True) == [
        (0, 1),
        (1, 0),
    ]


def test_the_objective_counts_the_ridge_the_weights_and_the_mean():
    # (1 - 2*theta)^2 + 4*theta^2 is 1/2 at theta = 1/4.
    asked = parabola(axiom=None, ridge=8, reduction="mean")
    for found in (strong(asked, ["1/4"], "1e-20"), stationary(asked, ["1/4"])):
        assert (found.verdict, ends(found.optimum.objective)) == ("fitted", (0.5, 0.5))
        assert ends(found.optimum.rewards[1]) == (0.5, 0.5)
    hinge = problem([0, 1], "ba2", axiom=None, loss="hinge", ridge=4)
    assert stationary(hinge, ["1/2"]).optimum.objective == fmpq(3, 2)


@pytest.mark.parametrize(
    ("rule", "theta", "multiplier", "kinks", "words"),
    [
        ({"loss": "exponential"}, 0, 0, [], "hinge or the squared"),
        ({"norm_bound": "0.49"}, "1/2", 0, [], "outside"),
        ({"norm_bound": 1}, 1, -12, [], "must not be negative"),
        ({"norm_bound": 1}, "1/4", 24, [], "must be 0 off"),
        ({}, "1/4", 24, [], "must be 0 off"),
        ({}, "1/4", 0, [], "not a stationary"),
        ({}, "1/2", 0, [[0, 0]], "not at the kink"),
        ({"loss": "hinge", "ridge": 12}, "1/4", 0, [[0, "1/2"]], "not at the kink"),
        ({"loss": "hinge", "ridge": 24}, "1/2", 0, [[0, 2]], "outside [0, 1]"),
        ({"loss": "hinge"}, 1, 0, [], "other minimisers"),
    ],
)
def test_each_condition_for_an_exact_minimiser_is_checked(rule, theta, multiplier, kinks, words):
    with refused(words):
        stationary(parabola(**rule), [theta], multiplier, kinks)


def test_an_exact_minimiser_may_lie_on_the_bound_if_it_is_the_only_one():
    assert stationary(parabola(norm_bound="1/4"), ["1/4"], 24).verdict == "holds"
    assert stationary(parabola(norm_bound="1/2"), ["1/2"]).verdict == "holds"
    assert stationary(parabola(loss="hinge", norm_bound="1/4"), ["1/4"], 24).verdict == "holds"
    assert stationary(parabola(loss="hinge", ridge=12), ["1/2"], 0, [[0, 1]]).verdict == "holds"

    def flat(**rule):
        return problem([[0, 0], [1, 0]], "ba", loss="squared", **rule)

    assert stationary(flat(norm_bound=2), [1, 0]).optimum.coefficients == [1, None]
    assert stationary(flat(ridge=2), ["1/2", 0]).optimum.coefficients == [fmpq(1, 2), 0]
    with refused("strictly inside"):
        stationary(flat(norm_bound=1), [1, 0])
    with refused("not a stationary"):
        stationary(flat(ridge=2), ["1/2", 1])


def test_a_slope_of_zero_is_taken_at_a_kink_that_is_not_listed():
    asked = problem([0, 1, 2], "ba cb ca", loss="hinge", ridge=1)
    assert stationary(asked, [1], 0, [[0, 1]]).verdict == "holds"


def test_the_origin_needs_cancelling_comparisons_and_a_strictly_convex_loss():
    def origin(*voters, **rule):
        asked = problem([[0, 0], [1, 0]], *voters, axiom=None, **{"loss": "2 + x + x^4"} | rule)
        return derive(asked, "origin", curved_at="0.1").optimum

    assert ends(origin("ab3 ba3").objective) == (12, 12)
    assert ends(origin("ab3 ba3", reduction="mean").objective) == (2, 2)
    assert origin("ab ba").coefficients == [0, None]
    assert origin("ab ba", ridge=1).coefficients == [0, 0]
    with refused("do not cancel"):
        origin("ab2 ba")
    with refused("strictly convex"):
        origin("ab ba", loss="x")
    with refused("strictly convex"):
        origin("ab ba", loss="x + x^3", terms={"assume_convex": True})


LEAKY = "x + log(1 + exp(x))"  # Its slope is strictly between 1 and 2.


@pytest.mark.parametrize(
    ("loss", "votes", "least", "greatest", "words"),
    [
        ("exponential", "ba", 0, None, None),
        ("exp(2*x)", "ba", 0, None, None),
        ("x", "ba3 ab2", 1, 1, None),
        (LEAKY, "ba4 ab2", 1, 2, None),
        (LEAKY, "ba3 ab2", 1, 2, "lower the loss"),
        ("x", "ba ab", 1, 1, "lower the loss"),
        ("x", "ba", 0, None, None),
        ("exponential", "bc", 0, None, "lower the loss"),
        ("exponential", "ba", 1, None, "not strictly increasing"),
        ("squared", "ba", 0, None, "not strictly increasing"),
        ("exponential", "ba ab", 0, None, "lowers the margin"),
        ("exponential", "ba ab", 0, 0, "greatest_slope"),
        (LEAKY, "ba9 ab", 1, "1.9", "greatest_slope"),
        (LEAKY, "ba9 ab", "1.1", 2, "least_slope"),
        ("x + x^3", "ba", 0, None, "least_slope"),
    ],
)
def test_descent_needs_true_bounds_on_the_slope(loss, votes, least, greatest, words):
    asked = problem([0, 2, 2], votes, loss=loss, terms={"assume_convex": True})
    slopes = {"least_slope": least} | ({} if greatest is None else {"greatest_slope": greatest})
    if words is None:
        assert derive(asked, "descent", direction=[1], **slopes).verdict == "no-minimiser"
    else:
        with refused(words):
            derive(asked, "descent", direction=[1], **slopes)


@pytest.mark.parametrize("rule", [{"ridge": 1}, {"norm_bound": 1}])
def test_descent_is_refused_under_a_penalty(rule):
    with refused("always gives a minimiser"):
        derive(problem([0, 1], "ba", **rule), "descent", direction=[1], least_slope=0)


def face(asked, theta, kinks=(), points=(), bounds=()):
    """A bound is its margins and multipliers, each by pair, and a residual."""
    position = {named(asked, [pair])[0]: j for pair, j in asked.objective.position.items()}

    def sparse(entries):
        return [[position[pair], x] for pair, x in dict(entries).items()]

    listed = [{"margins": sparse(c), "multipliers": sparse(z), "residual": r} for c, z, r in bounds]
    found = derive(
        asked, "hinge-face", theta=theta, kinks=sparse(kinks), points=points, bounds=listed
    )
    violations = {named(asked, [pair])[0]: x for pair, x in found.violations.items()}
    return found.verdict, violations, named(asked, found.undecided)


def segment(**rule):
    """Only ba is demanded, with margin theta. Every theta in [-1, 1] is a minimiser."""
    return problem([0, 1, 5, 6], "ba cd2", "ba", **{"loss": "hinge"} | rule)


def shifted(**rule):
    """The minimisers are the theta in [-3, -1]. Only ba is demanded, with margin theta."""
    points = [0, 1, "1/3", 5, 6]
    return problem(points, "ba ac6 de", "ba", **{"loss": "hinge"} | rule)


@pytest.mark.parametrize(
    ("asked", "witness", "expected"),
    [
        (segment, {"theta": [0]}, ("undecided", {}, ["ba"])),
        (segment, {"theta": ["1/2"]}, ("undecided", {}, [])),
        (segment, {"theta": [0], "points": [[1]]}, ("ambiguous", {}, [])),
        (segment, {"theta": [0], "bounds": [({"ba": 1}, {"ba": 1}, 0)]}, ("undecided", {}, ["ba"])),
        (
            shifted,
            {"theta": [-2], "bounds": [({"ba": 1}, {"de": -1}, 0)]},
            ("violated", {}, ["ba"]),
        ),
        (
            shifted,
            {"theta": [-2], "points": [[-1]], "bounds": [({"ba": 1}, {"de": -1}, 0)]},
            ("violated", {"ba": -1}, []),
        ),
        (
            shifted,
            {"theta": [-2], "points": [[-1]], "bounds": [({"ba": 2}, {"de": -2}, 0)]},
            ("violated", {}, ["ba"]),
        ),
        (
            shifted,
            {"theta": [-2], "bounds": [({"ba": -1}, {"ac": 3}, 0), ({"ba": 0}, {}, 0)]},
            ("undecided", {}, ["ba"]),
        ),
    ],
)
def test_the_hinge_concludes_only_what_its_points_and_bounds_show(asked, witness, expected):
    assert face(asked(), **witness) == expected


def test_only_a_positive_combination_of_margins_shows_that_one_fails():
    for axiom in ("po", "po-ranking"):  # The margins are theta and -theta.
        opposed = problem([0, 1, 5, 6], "ba cd", axiom=axiom, loss="hinge")
        assert face(opposed, [0], points=[["1/2"]])[0] == "undecided"
        assert face(opposed, [0], bounds=[({"ba": 1, "cd": 1}, {}, 0)])[0] == "violated"
    alike = problem([0, 1, 5, 6, 8, 9], "ba dc ef4", "ba dc", loss="hinge")
    assert face(alike, [0], bounds=[({"ba": 1, "dc": -1}, {}, 0)])[0] == "undecided"


def test_a_bound_on_a_pair_that_is_not_demanded_shows_no_violation():
    asked = problem(
        [0, 1], "ba3 ab", "ba", axiom="pmc-counts", loss="hinge"
    )  # The margin of ab is -1.
    assert face(asked, [1], {"ba": "1/4"}, bounds=[({"ab": 1}, {"ba": -1}, 0)])[0] == "holds"
    bound = {"ab": 2, "ba": 1}, {"ba": -1}, 0
    assert face(asked, [1], {"ba": "1/4"}, bounds=[bound])[0] == "holds"


def test_a_residual_costs_the_norm_bound():
    def verdict(residual):
        bound = {"ba": 1}, {"de": "-3/4"}, residual
        return face(shifted(norm_bound=2), ["-3/2"], points=[[-2]], bounds=[bound])[0]

    assert [verdict(r) for r in ("1/4", "3/8", "0.4")] == ["violated", "violated", "undecided"]


def test_the_hinge_holds_by_a_side_a_constant_or_a_bound():
    assert face(problem([0, 1], "ba", loss="hinge"), [2])[0] == "holds"
    pinned = problem([0, 1], "ba2 ab", "ba", axiom="pmc-counts", loss="hinge")
    assert face(pinned, [1], {"ba": "1/3"})[0] == "holds"
    assert face(pinned, [1], {"ba": "1/3"}, bounds=[({"ba": 1}, {"ba": 1}, 0)])[0] == "holds"
    small = problem([0, "1/4", 5, 6, 8, "8.25"], "ba dc ef2", "ba", loss="hinge")
    assert face(small, [2])[0] == "undecided"
    assert face(small, [2], bounds=[({"ba": -1}, {"dc": "-1/4"}, 0)])[0] == "holds"
    assert face(small, [2], bounds=[({"ba": -2}, {"dc": "-1/2"}, 0)])[0] == "undecided"


@pytest.mark.parametrize(("axiom", "verdict"), [("pmc", "violated"), ("pmc-counts", "holds")])
def test_a_constant_margin_of_zero_passes_only_where_ties_do(axiom, verdict):
    assert face(problem([0, 0], "ba", axiom=axiom, loss="hinge"), [0])[0] == verdict


@pytest.mark.parametrize(
    ("rule", "witness", "words"),
    [
        ({"ridge": 1}, {}, "no ridge"),
        ({"loss": "squared"}, {}, "needs the hinge and"),
        ({"norm_bound": "1/2"}, {"theta": ["1/2"]}, "strictly inside"),
        ({}, {"theta": [1], "kinks": {"ba": 1}}, "strictly between"),
        ({"norm_bound": "1/2"}, {"points": [["0.6"]]}, "outside the norm bound"),
        ({}, {"points": [["1.1"]]}, "not a minimiser"),
        ({}, {"bounds": [({}, {}, 0)]}, "some pairs"),
        ({}, {"bounds": [({"ba": 1}, {"cd": -1}, 0)]}, "wrong sign"),
        ({}, {"bounds": [({"ba": 1}, {"ba": 1, "cd": -1}, 0)]}, "wrong sign"),
        ({}, {"bounds": [({"ba": 1}, {}, 0)]}, "more than the stated"),
        ({}, {"bounds": [({"ba": 1}, {}, 1)]}, "needs a norm bound"),
        ({"norm_bound": 1}, {"bounds": [({"ba": 1}, {}, -1)]}, "more than the stated"),
        ({"norm_bound": 1}, {"bounds": [({"ba": 1}, {}, "0.9")]}, "more than the stated"),
    ],
)
def test_each_part_of_a_witness_for_the_hinge_is_checked(rule, witness, words):
    with refused(words):
        face(segment(**rule), **{"theta": [0]} | witness)


@pytest.mark.parametrize(
    ("points", "votes", "rule", "labels", "regularised", "forced"),
    [
        (2, "ab ba", {}, [0, 0], True, True),
        (2, "ab2 ba", {}, [0, 0], False, False),
        ([[0, 0], [1, 0], [0, 1], [5, 5], [5, 6]], "ab ac2 ba de", {}, [0, 1, 0, -1], True, False),
        (2, "ab ba", {"loss": "x + x^4"}, [0, 0], False, False),
        (2, "ab ba", {"loss": "x + x^4", "ridge": 2}, [0, 0], True, True),
        (3, "ab2 ac2 ba bc3 ca", {}, [0, -1, 0, -1, 1], True, True),
        (3, "ab2 ac2 ba bc3 ca", {}, [0, 1, 0, 1, -1], True, True),
        (3, "ab2 ac2 ba bc3 ca", {}, [0, 1, 0, 1, 1], False, False),
        (3, "ab2 ac2 ba bc3 ca", {"loss": "exponential"}, [0, 1, 0, 1, -1], False, False),
        (3, "ab ac ba bc ca cb", {"loss": "exponential"}, [0, 1, 0, 1, -1, -1], True, True),
        ([[0, 0], [1, 0], [1, 1]], "ab ac2 ba ca", {}, [0, 1, 0, -1], False, True),
        ([[0, 0], [1, 0], [1, 1]], "ab ac2 ba ca", {}, [0, 1, 0, -1], True, False),
    ],
)
def test_labels_force_ties_only_under_a_symmetry(points, votes, rule, labels, regularised, forced):
    assert (
        forces_ties(problem(points, votes, **rule).objective, labels, regularised=regularised)
        is forced
    )


def test_a_tie_that_needs_lemma_1_is_refused_under_a_ridge():
    skew, ties = [[0, 0], [1, 0], [1, 1]], [[0, 1, 0, -1]]
    asked = problem(skew, "ab ac3 ba ca", loss="squared")
    assert curvature(asked, [0, "-1/2"], "0.1", [0, 1], ties).verdict == "vacuous"
    with refused("no symmetry"):
        strong(problem(skew, "ab ac3 ba ca", ridge=1), [0, 0], 100, ties=ties)
    needs("MATRIX_CELLS", 8, lambda: forces_ties(asked.objective, ties[0], regularised=False))


def test_a_kind_must_fit_the_question():
    given = problem([0, 1], "ba", terms={"rewards": [3, 5]})
    assert derive(given, "given").optimum.rewards == [0, 2]
    assert derive(problem([3, 5], "ab", terms={"coefficients": [2]}), "given").violations == {
        (0, 1): -4
    }
    ranks, fits = problem([0, 1], "ba", name="kemeny"), problem([0, 1], "ba")
    for asked, kind in [(given, "descent"), (given, "ranking"), (ranks, "given"), (fits, "given")]:
        with refused("does not fit"):
            derive(asked, kind)
    with refused("unknown key"):
        derive(given, "given", theta=[1])
    with refused("not proved to be convex"):
        derive(problem([0, 1], "ba", loss="x + x^3"), "descent")
    assert derive(problem([0, 1], "ba", loss="x + x^3", terms={"rewards": [0, 1]}), "given")


@pytest.mark.parametrize(
    ("points", "terms"),
    [([0, 1], {"rewards": [1]}), ([0, 1], {"coefficients": [1, 2]}), (2, {"coefficients": []})],
)
def test_a_given_model_must_have_the_right_length(points, terms):
    with refused(f"question.{next(iter(terms))}: needs one for each"):
        derive(problem(points, "ba", terms=terms), "given")


@pytest.mark.parametrize(("points", "size"), [([[0, 0], [1, 2], [3, 3]], 7), (3, 4)])
def test_work_is_size_times_precision(points, size):
    asked = problem(points, "ba", terms={"rewards": [0, 1, 2]})
    needs("WORK", 128 * size, lambda: derive(asked, "given"))


def test_a_problem_is_refused_where_no_lemma_covers_it():
    with pytest.raises(InputError, match="at least one candidate"):
        Problem(Instance({}, [{"direction": [1]}]), question())
    span = {"parameter": "e", "low": 0, "high": 1, "tolerance": 0}
    with pytest.raises(InputError, match="a range needs"):
        problem(2, "ab", name="kemeny", terms={"for_all": span})


def test_a_demanded_pair_need_not_be_in_the_loss():
    rule = {"axiom": "pmc-counts", "name": "majority-loss", "loss": "squared"}
    asked = problem(2, "ab3", "ba", "ba", **rule)
    assert (asked.objective.pairs, asked.objective.weights) == ([(1, 0)], [1])
    assert stationary(asked, [0, 1]).violations == {(0, 1): -1}


def test_convexity_is_listed_as_assumed_only_where_it_was_not_proved():
    terms = {"assume_convex": True}
    assert problem(2, "ab", terms=terms).assumptions == []
    assert len(problem(2, "ab", loss="x + x^3", terms=terms).assumptions) == 1


def test_a_loss_may_use_a_parameter():
    assert problem(2, "ab", loss="k*x", parameters={"k": 3}).objective.loss.slope(arb(0)) == 3


def test_the_laplacian_adds_both_directions_of_a_pair():
    found = laplacian({(0, 1): arb(1), (1, 0): arb(2), (1, 2): arb(4)}, 3)
    assert found.tolist() == [[3, -3, 0], [-3, 7, -4], [0, -4, 4]]


def between(lower, upper):
    return {"lower": lower, "upper": upper}


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(
    ("value", "lower", "upper", "words"),
    [
        (0, 0, 0, None),
        (0, "-0.05", "0.05", None),
        (0, "-0.05", "0.051", "too wide"),
        (100, 100, 110, None),
        (100, 100, 111, "too wide"),
        (-100, -110, -100, None),
        (-100, -111, -100, "too wide"),
        (0, "0.01", "0.02", "contain"),
        (0, "-0.02", "-0.01", "contain"),
    ],
)
def test_an_enclosure_holds_its_value_and_is_narrow(exact, value, lower, upper, words):
    found = {"x": Enclosed(fmpq(value) if exact else arb(value))}
    if words is None:
        assert compare(found, {"x": between(lower, upper)}, 1) is None
    else:
        with refused(words):
            compare(found, {"x": between(lower, upper)}, 1)


def test_a_claim_is_compared_at_the_precision_of_its_digits():
    stated = between("0." + "3" * 1000, "0." + "3" * 999 + "4")
    claim = {"verdict": "fitted", "assumptions": [], "objective": between("-1e-1001", "1e-1001")}
    claim |= {"coefficients": {"x1": stated}, "rewards": {"a": between(0, 0)}}
    claim["rewards"]["b"] = between("0." + "9" * 1001, "1." + "0" * 1000 + "1")
    witness = {"precision": 5000, "theta": ["1/3"], "basis": [0], "ties": []}
    subject, asked = instance([0, 3], "ba", loss="squared"), {"axiom": None, "digits": 1000}
    checked = Door().check(Certificate("curvature/1", subject, asked, claim, witness))
    assert checked.claim["coefficients"] == {"x1": stated}


@pytest.mark.parametrize(
    ("found", "true", "false"),
    [
        (Bounded(fmpq(1), fmpq(2)), between(1, 2), [between("1.1", 2), between(1, "1.9")]),
        (to_fraction(fmpq(1, 2)), "0.5", ["0.51"]),
        (1, 1, [True, 2, 1.0]),
        ([1, 2], [1, 2], [[1], [1, 3], [1, 2, 3]]),
        ({"a": None}, {"a": None}, [{}, {"a": 0}, {"a": None, "b": None}]),
    ],
)
def test_a_claim_states_exactly_what_was_found(found, true, false):
    compare({"x": found}, {"x": true}, 3)
    for stated in false:
        with refused("claim.x"):
            compare({"x": found}, {"x": stated}, 3)


class Fitted(Scores):
    """Exact rewards, of which all but the first two differ among the optima."""

    def rewards(self):
        return super().rewards()[:2] + [None] * (len(self._rewards) - 2)

    def least_loss(self):
        return fmpq(0)


def test_violations_are_listed_once_each_and_in_order(monkeypatch):
    asked, outcome = problem(3, "ab bc"), Fitted([fmpq(0), fmpq(1), fmpq(3)])
    ab = {"winner": "a", "loser": "b", "margin": between(-1, -1)}
    bc = {"winner": "b", "loser": "c", "margin": between(-2, -2)}
    rewards = {"a": between(0, 0), "b": between(1, 1), "c": None}
    plain = {"verdict": "violated", "demanded_count": 2, "violation_count": 2}
    plain |= {"undecided_pairs": (), "assumptions": (), "violations": [bc, ab]}

    def check(**parts):
        found = kinds.findings_of(asked, outcome, all_rewards="rewards" in parts)
        del found["aside"]
        compare(found, plain | parts, 12)

    check(rewards=rewards)
    for words, parts in [
        ("sorted", {"violations": [ab, bc]}),
        ("listed twice", {"violations": [bc, bc]}),
        ("expected 2 entries", {"violations": [bc]}),
        ("nothing supports the key 'd'", {"rewards": rewards | {"d": None}}),
        ("gives None", {"rewards": rewards | {"c": between(3, 3)}}),
        ("demanded_count", {"demanded_count": 2.0}),
    ]:
        with refused(words):
            check(**{"rewards": rewards} | parts)
    monkeypatch.setattr(kinds, "LISTED_REWARDS", 3)
    with refused("'rewards' is missing"):
        check()
    monkeypatch.setattr(kinds, "LISTED_REWARDS", 2)
    check()
    check(rewards=rewards)


def test_every_number_of_a_fit_is_compared():
    def check(points, stated):
        asked, outcome = problem(points, "ba", axiom=None), Fitted([fmpq(0), fmpq(1)], [fmpq(1)])
        found = kinds.findings_of(asked, outcome, all_rewards=True)
        del found["aside"]
        compare(found, stated, 12)

    zero, one = between(0, 0), between(1, 1)
    true = {"rewards": {"a": zero, "b": one}, "coefficients": {"x1": one}, "objective": zero}
    true |= {"verdict": "fitted", "assumptions": ()}
    check([0, 1], true)
    false = {"rewards": {"a": zero, "b": zero}, "coefficients": {"x1": zero}, "objective": one}
    for key, value in false.items():
        with refused(f"claim.{key}"):
            check([0, 1], true | {key: value})
    with refused("nothing supports the key 'coefficients'"):
        check(2, true)


def test_a_gradient_follows_its_point_precision_and_weights():
    objective = problem([0, 1], "ab ba", loss="exponential").objective  # 2 cosh(theta).
    for bits, theta in [(64, 1), (64, 2), (200, 2)]:
        with ctx.workprec(bits):
            (slope,), arguments = objective.loss_gradient([arb(theta)])
            assert slope.overlaps(2 * arb(theta).sinh())
            assert slope.rel_accuracy_bits() > bits - 10
            assert arguments == [theta, -theta]
    with ctx.workprec(200):
        assert objective.loss_gradient([arb(2, 0.5)])[0][0].contains(2 * arb(2.5).sinh())
    assert objective.loss_gradient([arb(0)])[0] == [0]
    objective.weights = [fmpq(3), fmpq(1)]
    assert objective.loss_gradient([arb(0)])[0] == [2]


@pytest.mark.parametrize("theta", ["-0.4", "-0.25", "-0.1"])
def test_the_minimum_is_enclosed_from_a_point_beside_the_minimiser(theta):
    # The mean of (1 + t)^2 + (1 + t)^2, plus 3 t^2, is least at -1/4, where it is 3/4.
    asked = problem([0, 1], "ab2", axiom=None, loss="squared", ridge=6, reduction="mean")
    found = derive(asked, "strong-convexity", theta=[theta], radius="0.41", multiplier=0, ties=[])
    t = arb(fmpq(int(float(theta) * 100), 100))
    assert found.optimum.objective.contains(arb(0.75))
    assert found.optimum.objective.overlaps((1 + t) ** 2 + 3 * t * t)
    assert found.optimum.objective.rad() < abs(2 + 8 * t) * 0.411 + 1e-9


def test_rewards_are_worked_out_only_if_they_are_needed(monkeypatch):
    monkeypatch.setattr(kinds, "LISTED_REWARDS", 1)
    witness = {"precision": 128, "theta": [-1], "radius": "1e-9", "basis": [0], "ties": []}
    for axiom, verdict in [(None, "fitted"), ("po", "holds")]:
        for needed in (True, False):
            asked = problem([0, 1], "ab", axiom=axiom, loss="squared")
            outcome = kinds.outcome_of(asked, ("curvature/1", witness))
            found = kinds.findings_of(asked, outcome, all_rewards=needed)
            assert (found["verdict"], len(found.get("rewards", ()))) == (verdict, 2 * needed)
            assert ("_rewards" in vars(outcome)) is needed


def test_listed_rewards_are_checked_however_many_there_are(monkeypatch):
    monkeypatch.setattr(kinds, "LISTED_REWARDS", 1)
    stated = {"verdict": "fitted", "assumptions": [], "objective": between("-1e-20", "1e-20")}
    near = between("-1.0000000000001", "-0.9999999999999")
    witness = {"precision": 128, "theta": [-1], "radius": "1e-20", "basis": [0], "ties": []}

    def check(**rewards):
        given = stated | {"coefficients": {"x1": near}} | ({"rewards": rewards} if rewards else {})
        subject = instance([0, 1], "ab", loss="squared")
        Door().check(Certificate("curvature/1", subject, {"axiom": None}, given, witness))

    check()
    check(a=between(0, 0), b=near)
    with refused("claim.rewards['b']"):
        check(a=between(0, 0), b=between(0, 0))
