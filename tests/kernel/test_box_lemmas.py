"""Lemmas 31 and 32, and forged phase diagrams."""

import json
from fractions import Fraction
from itertools import product

import pytest
from flint import arb, arb_mat, ctx, fmpq

import verify
from support.generators import places, replace_at
from support.places import FROZEN
from verify.kernel.ranges.box import Variables
from verify.kernel.ranges.cover import judge_box
from verify.kernel.ranges.family import Family
from verify.kernel.ranges.patch import Jet
from verify.kernel.ranges.quotients import as_quotient
from verify.kernel.ranges.span import Span
from verify.model.formulas import Formula
from verify.model.question import Question, Range
from verify.model.rationals import to_fmpq, to_fraction
from verify.model.symbolic import X, ball
from verify.prove.answer import submit

ZERO, ONE = fmpq(0), fmpq(1)
DIAGRAM = json.loads((FROZEN / "certificate-2-phases.json").read_text())


@pytest.mark.parametrize(
    ("text", "closed", "expected"),
    [
        ("s*t", True, 1),
        ("s + t", True, 1),
        ("s^2*(t - 2)", True, -1),
        ("s - sin(s) + t^3", True, 1),
        ("sin(s)^2*t + cos(s)^2*t - t", True, 0),
        ("t*(1 - s)", False, 1),
        ("t*(1 - s)", True, None),
        ("s - t", True, None),
        ("(s - t)^2", True, None),
        ("s*(2*t - 1)", True, None),
        ("1 - 5*s*(1 - s)*t", True, None),  # It is positive on three sides.
        ("t/s", True, None),
    ],
)
def test_signs_over_the_unit_square(text, closed, expected):
    variables = Variables((Span(ZERO, ONE, closed), Span(ZERO, ONE, True)))
    value = Formula(text, "st").evaluate(dict(zip("st", variables.values, strict=True)))
    if expected is None:
        with pytest.raises(verify.UndecidedError, match="sign may change"):
            variables.sign(value)
    else:
        assert variables.sign(value) == expected


@pytest.mark.parametrize("text", ["1/(1+x) - 1/(1+x)^2", "x + 1/(2 + 1/(x - 3))^3", "exp(1/x)/x"])
def test_a_quotient_has_the_same_value(text):
    value, x = Formula(text, "x").evaluate({"x": X}), arb(7)
    assert abs(ball(as_quotient(value), x) - ball(value, x)) < 1e-12


def test_a_product_of_jets_holds_its_second_order_term():
    x = Jet([arb_mat([[0]]), arb_mat([[1]])])
    assert (x @ x).whole[0, 0].contains(1)
    assert not (x @ x).whole[0, 0].contains(3)


def family(*ranges, point="1", weight="3", **rule):
    """One feature. The voter holds a over b, and the reward rises from a to b."""
    voters = [
        {"comparisons": [["c", "a"], ["a", "b", "1/10"]], "weight": weight},
        {"comparisons": [["a", "c"], ["a", "b", "1/10"]]},
    ]
    points, parameters = {"a": [0], "b": [point], "c": [2]}, {"s": 1, "t": 1}
    instance = verify.Instance(points, voters, rule=rule, parameters=parameters)
    asked = [Range(name, *(to_fmpq(Fraction(x)) for x in ends), ZERO) for name, *ends in ranges]
    return Family(instance, Question("po", for_all=asked[0], and_for_all=asked[1]), asked)


def judged(given, theta, multiplier, closed=True):
    box = tuple(Span(asked.low, asked.high, closed) for asked in given.ranges)
    witness = {"precision": 128, "columns": [0], "theta": [theta], "multiplier": multiplier}
    with ctx.workprec(128):
        return judge_box(given.over(box), box, ("patch/1", witness))


def fitted(given, point):
    values = dict(zip(given.names, map(to_fraction, point), strict=True))
    settings = {key: values.pop(key) for key in ("ridge", "norm_bound") if key in values}
    return verify.fit(given.instance, parameters=values, **settings)


NEAR_ONE = "0.999", "1.001"


@pytest.mark.parametrize(
    ("name", "terms"),
    [
        ("s", {"point": "s^2"}),
        ("s", {"weight": "3*s"}),
        ("s", {"weight": "3*s", "ridge": 1, "reduction": "mean"}),
        ("ridge", {}),
        ("ridge", {"reduction": "mean"}),
        ("s", {"loss": "log(1+s*exp(x))"}),
        ("s", {"weight": "3*s", "loss": "log(1+exp(x))"}),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_each_way_to_vary_widens_the_margin_by_just_enough(name, terms, order):
    """The witness does not follow the minimiser, so the kernel has to see all of its motion."""
    given = family(*[(name, *NEAR_ONE), ("t", *NEAR_ONE)][::order], **terms)
    theta = fitted(given, [ONE, ONE]).coefficients["x1"].midpoint
    margin = judged(given, [str(theta), 0, 0], [0, 0, 0]).violations["a", "b"]
    corners = product(*((asked.low, asked.high) for asked in given.ranges))
    truths = [-to_fmpq(fitted(given, corner).rewards["b"].midpoint) for corner in corners]
    assert margin.lower < min(truths) < max(truths) < margin.upper
    assert margin.upper - margin.lower < 3 * (max(truths) - min(truths))


def test_the_multipliers_must_carry_the_minimiser_across_the_sphere():
    # With a ridge m, the squared loss has the minimiser 7.2/(32.8 + m). It is 0.1 for m = 39.2.
    given = family(("norm_bound", "0.099", "0.101"), ("t", 0, 1), loss="squared")
    margin = judged(given, ["0.1", 0, 0, "-0.003"], ["39.2", 0, 0, "2.16"]).violations["a", "b"]
    assert -fmpq(105, 1000) < margin.lower < -fmpq(101, 1000) < -fmpq(99, 1000) < margin.upper
    assert judged(given, ["0.1", 1, 0, "-3e-4"], ["39.2", -720, 0, "0.216"]).verdict == "violated"
    for theta, multiplier, reason in [
        (["0.2195", 0, 0, 0], [0, 0, 0, 0], "end inside"),
        (["0.09", 0, 0, 0], [0, 0, 0, 0], "end inside"),  # The point is, but not the minimiser.
        (["0.1", 0, 0, "-0.0005"], ["39.2", 0, 0, "0.36"], "end inside"),
        (["0.05", 0, 0, 0], ["111.2", 0, 0, 0], "begin outside"),
        (["0.1", 0, 0, "0.003"], ["39.2", 0, 0, "-2.16"], "end inside"),
        (["0.1", 0, 0, 0], ["39.2", 0, 0, "40"], "must not be negative"),
        (["0.1", 0, 0, 0], ["39.2", 0, "-80", 0], "must not be negative"),
        (["0.1", 0, 0], ["39.2", 0, 0], "expected 4 entries"),
    ]:
        with pytest.raises(verify.CertificateError, match=reason):
            judged(given, theta, multiplier)


def test_a_bound_that_never_bites_needs_no_multiplier_and_no_bound_takes_none():
    wide = family(("norm_bound", 1, 2), ("t", 0, 1), loss="squared")
    assert judged(wide, ["0.2195", 0, 0, 0], [0, 0, 0, 0]).verdict == "violated"
    with pytest.raises(verify.CertificateError, match="must be 0"):
        judged(family(("s", 0, 1), ("t", 0, 1), loss="squared"), ["0.1", 0, 0], ["39.2", 0, 0])


def test_a_margin_that_vanishes_at_open_ends_gets_its_sign_from_a_derivative():
    given = family(("s", 0, "1/10"), ("t", 0, "1/10"), point="s*t^2", loss="squared")
    assert judged(given, ["1/4", 0, 0], [0, 0, 0]).verdict == "violated"
    mirrored = family(("s", 0, "1/10"), ("t", 0, "1/10"), point="-s*t^2", loss="squared")
    assert judged(mirrored, ["1/4", 0, 0], [0, 0, 0]).verdict == "holds"
    upper = family(("s", "9/10", 1), ("t", 0, 1), point="1 - s", loss="squared")
    assert judged(upper, ["1/4", 0, 0], [0, 0, 0], closed=False).verdict == "violated"
    assert judged(upper, ["1/4", 0, 0], [0, 0, 0]).verdict == "undecided"
    across = family(("s", "-1/10", "1/10"), ("t", 0, "1/10"), point="s*t^2", loss="squared")
    assert judged(across, ["1/4", 0, 0], [0, 0, 0]).verdict == "undecided"


@pytest.mark.parametrize(
    ("loss", "high", "convex"),
    [
        ("s*exp(x) + (1 - s)*exp(2*x)", 1, True),
        ("s*exp(x) + (1 - s)*exp(2*x)", "1.001", False),
        ("exp(x) + (s - 1/1000)*exp(-x)/9", 1, False),  # It is convex in the middle and at the end.
        ("exp(x) + (s - t)*exp(-x)/9", 1, False),
        ("log(1 + s*exp(t*x))", 1, True),
    ],
)
def test_a_loss_must_be_convex_for_every_value_of_its_constants(loss, high, convex):
    given = family(("s", 0, high), ("t", 0, 1), loss=loss)
    assert given.is_convex is convex


def test_no_cell_is_proved_for_a_loss_that_is_not_convex_throughout():
    given = family(("s", "0.99", "1.001"), ("t", 0, 1), loss="s*exp(x) + (1 - s)*exp(2*x)")
    with pytest.raises(verify.CertificateError, match="convex"):
        judged(given, ["0.2", 0, 0], [0, 0, 0])


def descent(names, loss="bradley-terry", point="1", least="0"):
    parameters = {"s": 1, "t": 1}
    voters = [{"comparisons": [["a", "b"]]}]
    instance = verify.Instance(
        {"a": [point], "b": [0]}, voters, rule={"loss": loss}, parameters=parameters
    )
    first, second = (Range(name, fmpq(1, 2), fmpq(2), ZERO) for name in names)
    witness = {"precision": 64, "direction": [1], "least_slope": least}
    steps = {"steps": [{"kind": "descent/1", "witness": witness}]}
    question = Question("po", for_all=first, and_for_all=second).to_dict()
    return submit(instance, question, ("phases/1", steps)).claim["verdict"]


def test_a_descent_must_serve_all_of_its_cell():
    assert descent("st", "exp(s*x)", point="s*t") == "no-minimiser"
    for names, terms in [
        (["s", "ridge"], {}),
        (["s", "norm_bound"], {}),
        ("st", {"point": "t - 1"}),
        ("st", {"loss": "exp(x) + (2 - s)*exp(-x)/9"}),  # Only at s = 2 is there no minimiser.
    ]:
        with pytest.raises(verify.CertificateError):
            descent(names, **terms)


def test_a_forged_diagram_is_refused():
    steps, cells = DIAGRAM["witness"]["steps"], DIAGRAM["claim"]["cells"]
    assert verify.check(DIAGRAM).verdict == "mixed"
    at = {cell["verdict"]: k for k, cell in enumerate(cells)}
    leaves = [k for k, step in enumerate(steps) if "cut" not in step]
    holds, violated, undecided = (leaves[at[v]] for v in ("holds", "violated", "undecided"))
    for path, value, reason in [
        (("witness", "steps"), steps[:-1], "do not cover"),
        (("witness", "steps"), [*steps, {}], "go on after"),
        (("witness", "steps", 0, "cut"), [2, "1"], "at most 1"),
        (("witness", "steps", 0, "cut"), [-1, "1"], "at least 0"),
        (("witness", "steps", 0, "cut"), [0, "1/2"], "inside its box"),
        (("witness", "steps", 0, "cut"), [1, "1"], "inside its box"),
        (("witness", "steps", 0), steps[0] | steps[holds], "takes no proof"),
        (("witness", "steps", holds), {}, "cells"),
        (("witness", "steps", holds, "kind"), "cell/1", "kind of a cell"),
        (("claim", "verdict"), "violated", "verdict"),
        (("claim", "cells"), cells[1:], "cells"),
        (("claim", "cells", at["holds"], "verdict"), "violated", "cells"),
        (("claim", "cells", at["undecided"], "verdict"), "holds", "cells"),
        (("claim", "cells", 0, "ranges", "h", "upper"), "2", "true value"),
        (("question", "and_for_all", "high"), "100", None),
        (("question", "and_for_all", "low"), "-1", "below 0"),
        (("question", "and_for_all", "parameter"), "h", "twice"),
        (("question", "and_for_all", "parameter"), "q", "no parameter"),
        (("question", "and_for_all", "tolerance"), "1", "same tolerance"),
        (("input", "parameters", "p"), "1/2", None),
    ]:
        with pytest.raises(verify.CertificateError, match=reason):
            verify.check(replace_at(DIAGRAM, path, value))
    for donor, verdict in ((holds, "holds"), (violated, "violated")):
        forged = replace_at(DIAGRAM, ("witness", "steps", undecided), steps[donor])
        with pytest.raises(verify.CertificateError):
            verify.check(
                replace_at(forged, ("claim", "cells", at["undecided"], "verdict"), verdict)
            )


def test_a_damaged_diagram_is_refused_cleanly():
    steps = DIAGRAM["witness"]["steps"]
    first = next(k for k, step in enumerate(steps) if "kind" in step)
    damaged = [("witness", "steps", k, *path) for k in (0, first) for path in places(steps[k])]
    for path, value in product([*damaged, ("question", "for_all"), ("kind",)], (None, [], "x")):
        with pytest.raises((verify.CertificateError, verify.InputError)):
            verify.check(replace_at(DIAGRAM, path, value))
    with pytest.raises((verify.CertificateError, verify.InputError), match="kind"):
        verify.check(DIAGRAM | {"kind": "range/1"})
