"""Each statement of the ledger is falsified, or its construction broken, and its check fails.

A falsification names the step that must fail, so a check that merely raises does not count.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import pytest
import sympy
from flint import fmpq

import verify
from verify.model.instance import Instance
from verify.model.question import Question
from verify.studies.claims import (
    ledger,
    models,
    networks,
    polynomial,
    rules,
    sampling,
    section3,
    section4,
    section4_cases,
    section5,
    thesis_formulas,
    thesis_identities,
)
from verify.studies.claims.examples import example
from verify.studies.claims.polynomial import Construction
from verify.studies.claims.statement import Cases, certified, changed
from verify.studies.samples import sizes

BY_ID = {statement.id: statement for statement in ledger.STATEMENTS}
SMALL = Cases((1,), (Fraction(2, 3),), ("bradley-terry",))
# It rises at 0 and is bounded below, but at length 2 the reward opposite a voter beats the voter's.
BENT = "x + x^4 - x^3"


class Falsification(NamedTuple):
    """``changes`` holds a module, a name in it, and its new value."""

    id: str
    what: str
    changes: list[tuple[object, str, object]]
    failure: str
    loss: str = "bradley-terry"


def with_example(module, name, **parts) -> list[tuple[object, str, Callable]]:
    """Replace some parts of one example."""

    def source(key):
        return Instance(**(vars(example(key)) | parts)) if key == name else example(key)

    return [(module, "example", source)]


def voters(*directions, weights=None):
    pairs = zip(directions, weights or [1] * len(directions), strict=True)
    return [{"direction": direction, "weight": weight} for direction, weight in pairs]


def moved(name, **points):
    return {**example(name).candidates, **points}


SECTION_3 = [
    Falsification(
        "axioms.six-candidates",
        "the voters disagree on the copy of c",
        with_example(
            section3, "six-candidates", candidates=moved("six-candidates", c2=["-epsilon", 0])
        ),
        "expected 'violated' .* found: vacuous",
    ),
    Falsification(
        "axioms.four-candidates",
        "rewards are free",
        with_example(section3, "four-candidates", rule={"degree": "free"}),
        "expected 'violated' .* found: (holds|no-minimiser)",
    ),
    Falsification(
        "axioms.three-candidates",
        "the candidates are on a line",
        with_example(
            section3, "three-candidates", candidates={"a": [0, 0], "b": [1, 1], "c": [3, 3]}
        ),
        "that PO is kept",
    ),
    Falsification(
        "axioms.one-voter",
        "the voter prefers b, as printed",
        with_example(section3, "one-voter", parameters={"epsilon": 2, "delta": "1/10"}),
        "expected 'violated' .* found: holds",
    ),
]


class Minority(Construction):
    """The first voter has the smaller weight."""

    def __init__(self, *case):
        super().__init__(*case)
        self.alpha = 1 - self.alpha


class CountedOnce(Construction):
    """r* is fitted without c0, so that c1 does not count twice."""

    def _optimum(self, digits):
        fitted = super()._optimum(digits).input
        once = [
            {"comparisons": [entry[:2] for entry in voter.comparisons], "weight": voter.weight}
            for voter in fitted.voters
        ]
        instance = Instance(fitted.candidates, once, rule=fitted.rule)
        return certified(instance, Question(None, digits), "fitted")


class Stretched(Construction):
    """The candidates are placed for twice the optimal rewards."""

    def exact(self, delta):
        instance = super().exact(delta)
        return changed(instance, {k: 2 * x for k, x in instance.parameters.items() if k != "delta"})


class Lowered(Construction):
    """The candidates lie a little below their places, and are still ranked as stated."""

    def _instance(self, points, parameters, name, text):
        if name:  # The rounded instance has none, and stays.
            points = [(x, f"{y} - 1/1000000") for x, y in points]
        return super()._instance(points, parameters, name, text)


class Coarse(Construction):
    """Only the rounded instance is off."""

    def rounded(self, delta):
        instance = super().rounded(delta)
        x, y = instance.candidates["c2"]
        return Instance(
            **(vars(instance) | {"candidates": {**instance.candidates, "c2": (round(x, 3), y)}})
        )


class Swapped(Construction):
    """The majority is the voter (0, 1)."""

    def _instance(self, *parts):
        instance = super()._instance(*parts)
        other = voters([0, 1], [1, 0], weights=[self.alpha, 1 - self.alpha])
        return Instance(**(vars(instance) | {"voters": other}))


class ThroughTheOrigin(Construction):
    """All candidates are on one line."""

    def _line(self, i):
        return 0


class LargeDelta(Construction):
    @property
    def violation(self):
        return Fraction(1, 10), verify.certify(self.rounded(Fraction(1, 10))).certificate


def built(name, broken, failure):
    changes = [(section4, "construction", broken)]
    return Falsification(f"axioms.{name}", broken.__name__, changes, failure)


ANOTHER_POLYNOMIAL = [(section4_cases, "BEST", (-1, -2))]
MISPLACED = [
    (section4, "construction", Construction),
    *((m, "position", lambda r, j: (r + j, -3 * r - j)) for m in (section4, polynomial)),
]
SECTION_4 = [
    built("claim-1", Minority, r"that r\* is increasing"),
    built("claim-1", CountedOnce, "the loss of the two stated rankings"),
    built("claim-2", CountedOnce, "the loss of the two stated rankings"),
    built("claim-2", Stretched, r"that r2 stands for r\*"),
    built("claim-2", Lowered, r"that -x - y takes the values r\*"),
    built("claim-2", Coarse, "takes the rounded values"),
    built("claim-2", Swapped, "rank as stated"),
    built("claim-2", Minority, "rank as stated"),
    Falsification("axioms.claim-2", "-x - 2y", ANOTHER_POLYNOMIAL, r"takes the values r\*"),
    Falsification("axioms.claim-2", "a wrong position", MISPLACED, "-x - y is the reward"),
    built("claim-3", ThroughTheOrigin, "only 0 vanishes"),
    built("claim-3", CountedOnce, "the optimal polynomial is -x - y"),
    built("claim-3", Stretched, "the optimal polynomial is -x - y"),
    built("claim-3", Lowered, "the optimal polynomial is -x - y"),
    built("claim-3", Swapped, "the optimal polynomial is -x - y"),
    Falsification("axioms.claim-3", "-x - 2y", ANOTHER_POLYNOMIAL, "the optimal polynomial is"),
    Falsification("axioms.claim-3", "a wrong position", MISPLACED, "is on y = j - 2x"),
    built("claim-4", LargeDelta, "expected 'violated' .* found: mixed"),
    built("claim-4", Lowered, r"takes the values r\*"),
    Falsification(
        "axioms.claim-4", "epsilon = 1", [(section4, "RADIUS", Fraction(1))], "bound on p.c0."
    ),
    Falsification(
        "axioms.claim-4", "delta = 1/2", [(section4, "REACH", Fraction(1, 2))], "bound on p.c0."
    ),
    built("theorem-4.1", LargeDelta, "expected 'violated' .* found: mixed"),
    Falsification("axioms.theorem-4.1", "a wrong position", MISPLACED, "-x - y is the reward"),
]

PARALLEL = with_example(section5, "uniform-3-to-1", voters=voters([1, 0], [3, 0]))
FINITE_DATA = [
    (section5, "uniform", Question),
    (section5, "example", lambda _: example("four-candidates")),
]
SECTION_5 = [
    Falsification("axioms.claim-5", "the loss is not convex", [], "meets the hypotheses", BENT),
    Falsification("axioms.claim-5", "the loss falls", [], "meets the hypotheses", "squared"),
    Falsification(
        "axioms.claim-5",
        "the loss is not convex, and that goes unnoticed",
        [(ledger, "kinds_of", lambda _: {"increasing"})],
        "grows with the angle",
        BENT,
    ),
    Falsification(
        "axioms.claim-5",
        "the voter points elsewhere",
        [(section5, "_VOTER", (4, 3))],
        "points along the voter",
    ),
    Falsification(
        "axioms.claim-6", "there is one direction", PARALLEL, "expected 'fitted' .* no-minimiser"
    ),
    Falsification(
        "axioms.claim-6",
        "the counterexample has two directions",
        with_example(section5, "uniform-parallel", voters=voters([1, 0], [2, 1])),
        "expected 'no-minimiser' .* found: holds",
    ),
    Falsification(
        "axioms.claim-7",
        "no direction is unanimous",
        with_example(section5, "uniform-3-to-1", voters=voters([1, 0], [-1, 0])),
        "the minimiser is not 0",
    ),
    Falsification(
        "axioms.claim-8", "the data is not uniform", FINITE_DATA, "expected 'holds' .* violated"
    ),
    Falsification(
        "axioms.theorem-5.1",
        "there is one direction",
        PARALLEL,
        "expected 'fitted' .* no-minimiser",
    ),
    Falsification(
        "axioms.theorem-5.2",
        "the minority is opposite the majority",
        with_example(section5, "uniform-3-to-1", voters=voters([1, 0], [-1, 0], weights=[3, 1])),
        "expected 'violated' .* found: holds",
    ),
]

MIRRORED = [(i, (a, b, side * c), d) for i, (a, b, c), d in sampling._SAMPLES for side in (1, -1)]
SAMPLES = [
    Falsification(
        "axioms.samples-enough",
        "the voters do not span the space",
        with_example(
            sampling, "uniform-3-to-1", voters=voters([1, 0, 0], [0, 1, 0]), features=None
        ),
        "inside a solid cone",
    ),
    Falsification(
        "axioms.samples-enough",
        "the ellipsoid is stretched and not narrowed",
        [(sizes, "short_axis_squared", lambda length, sine, _: (length * sine) ** 2)],
        "the ellipsoid touches the cone",
    ),
    Falsification(
        "axioms.samples-enough",
        "the gradient is taken to be Gaussian",
        [(sizes, "gradient_size", lambda mu, v, _, k, margin: k**2 * v / (2 * margin * mu**2))],
        "Bernstein's exponent",
    ),
    Falsification(
        "axioms.samples-enough",
        "the curvature gets next to none of the risk",
        [(sizes, "_CURVATURE_SHARES", [fmpq(1, 10**10_000)])],
        "a tenth of the plain one",
    ),
    Falsification(
        "axioms.samples-never",
        "the samples come in mirror pairs",
        [(sampling, "_SAMPLES", MIRRORED)],
        "off the voters' span",
    ),
    Falsification(
        "axioms.samples-never",
        "the voters span the space",
        [(sampling, "_IN_A_PLANE", ((1, 0, 0), (0, 1, 0), (0, 0, 1)))],
        "span the plane",
    ),
    Falsification(
        "axioms.samples-never",
        "the voters swap their samples",
        [(sampling, "_IN_A_PLANE", ((0, 1, 0), (1, 0, 0)))],
        "that its voter prefers",
    ),
]


def restated(name, what, formula, value, failure):
    """A true statement is made false. A false one is made true, so that no witness refutes it."""
    return Falsification(f"cppl.{name}", what, [(thesis_formulas, formula, value)], failure)


def false(index):
    return rf"input.relations\[{index}\]: is false"


def without_factor(gradient, distance):
    return str(distance)


def half_range(angle):
    return f"({angle} + pi/2)/pi"


THESIS = [
    Falsification(
        "cppl.mean-minimax",
        "the mean is the best point",
        [(thesis_identities, "wedge_means", lambda: {"the mean": [2, 1, 2]})],
        false(3),
    ),
    restated("lemma-1", "half the angle", "longest_chord", lambda t: t / 2, "its derivative is"),
    restated("lemma-2", "unequal variances", "VARIANCES", (1, 2), "no term in the angle"),
    restated("corollary-1", "on [-pi/2, pi/2]", "uniform_share", half_range, false(0)),
    restated("corollary-1", "unequal variances", "VARIANCES", (1, 2), "no term in the angle"),
    restated(
        "theorem-4.1",
        "half as many angles",
        "planar_size",
        lambda theta, delta: 2 * sympy.pi * sympy.log(2 / delta) / theta,
        "delta at the theorem's k",
    ),
    restated(
        "theorem-4.2",
        "k is linear in n",
        "gaussian_size",
        lambda half, epsilon, delta: f"{half}*log(2*{half}/({delta}))*4*pi/({epsilon})",
        false(2),
    ),
    restated(
        "domination",
        "z is half a density",
        "dominated",
        lambda x, variance: thesis_formulas.normal_density(x, 0, variance) / 2,
        "z has the integral 1",
    ),
    restated("lemma-3", "no power", "reweighted_chance", lambda m, p, _: f"{m}*({p})", false(0)),
    restated(
        "eq-4.9",
        "the power is upside down",
        "least_log_chance",
        lambda z, m, alpha: (alpha - 1) / alpha * z - m / (alpha - 1),
        "the slack in",
    ),
    restated("lemma-4", "the corrected form", "propagated", without_factor, false(0)),
    restated("corollary-2", "the corrected form", "propagated", without_factor, false(0)),
    restated("corollary-2", "a fifth of the gap", "BINOMIAL_GAP", "1/5", "the bound holds"),
    restated("eq-4.12", "a fifth of the gap", "BINOMIAL_GAP", "1/5", "the bound holds"),
    restated("eq-4.13", "the corrected form", "propagated", without_factor, false(0)),
    restated("lemma-5", "the bound 1", "GRADIENT_BOUND", 1, "the bound's square"),
    restated(
        "lemma-6",
        "the coefficient is not squared",
        "tie_term",
        lambda ways, d, i, m, rest: ways * m ** (2 * i) * rest ** (2 * (d - i)),
        r"\(4.16\) holds at d = 2",
    ),
    restated("eq-4.18", "a smaller gap", "DIFFERENCE_GAP", "1/10", "the bound holds"),
    restated("lemma-7", "a smaller bound", "TIE_BOUND", "1/4", "the bound holds"),
    restated("corollary-3", "on [-pi/2, pi/2]", "uniform_share", half_range, false(0)),
    restated("corollary-3", "a smaller gap", "ANGLE_GAP", "1/100", false(1)),
    restated(
        "theorem-4.3",
        "half as many angles",
        "binomial_planar_size",
        lambda q, delta: f"log(2/({delta}))/log(1/({q}))/2",
        "the theorem's k is enough",
    ),
    restated(
        "theorem-4.3",
        "q without its allowance for the discrete law, and with theta/(1.5 pi)",
        "miss",
        lambda share, spread, ties: f"1 - 4/3*{share}",
        "the theorem's k is enough",
    ),
    restated(
        "eq-4.22",
        "k is linear in n",
        "binomial_size",
        lambda half, q, delta: f"{half}*log(2*{half}/({delta}))/log(1/({q}))",
        false(3),
    ),
]


def revoted(name, what, panel, failure):
    return Falsification(f"rules.{name}", what, with_example(rules, name, voters=panel), failure)


def first_voter(name, failure, times=1):
    """Every rule follows a lone voter, or copies of one."""
    return revoted(name, "the voters agree", example(name).voters[:1] * times, failure)


EVEN = [["a", "b", 6], ["b", "a", 5], ["a", "c", 6], ["c", "a", 5], ["b", "c", 6], ["c", "b", 5]]
RULES = [
    revoted(
        "ge-six",
        "the voter (1, 1), as printed",
        voters([1, 1], [-1, 0], weights=[2, 1]),
        "expected 'violated' .* found: vacuous",
    ),
    first_voter("ge-infeasible-majority", "expected 'unattainable' .* found: attainable"),
    first_voter("ge-c1", "the same majority pairs"),
    first_voter("ge-copeland-separability", "expected 'violated' .* found: holds", times=2),
    first_voter("ge-kemeny", "expected 'violated' .* found: holds"),
    revoted(
        "npp-pmc",
        "b beats c only narrowly",
        [{"comparisons": EVEN}],
        "expected 'violated' .* found: holds",
    ),
    first_voter("npp-separability", "expected 'violated' .* found: holds", times=2),
    revoted(
        "small-agree",
        "the majority ranking is feasible",
        voters([3, 1]),
        "expected 'unattainable' .* found: attainable",
    ),
    first_voter("small-differ", "the two rules differ"),
    first_voter("small-po-binds", "expected 'violated' .* found: holds"),
]


def ballots(**weights):
    return [{"ranking": list(order), "weight": weight} for order, weight in weights.items()]


MODELS = [
    Falsification(
        "models.plackett-luce",
        "the loss is a sum over pairs",
        [(models, "_LOSS", "bradley-terry")],
        "the rewards of Plackett-Luce are",
    ),
    Falsification(
        "models.plackett-luce-po",
        "the loss is Bradley-Terry",
        with_example(models, "plackett-luce-smallest", rule={}),
        "expected 'violated' .* found: holds",
    ),
    Falsification(
        "models.plackett-luce-three",
        "voters may rank three points on a line as they like",
        with_example(
            models, "three-candidates", candidates={"a": [0, 0], "b": [1, 0], "c": [3, 0]}
        ),
        "PO is kept for the rankings",
    ),
    Falsification(
        "models.maximal-lottery",
        "the cycle is even",
        with_example(models, "majority-cycle", voters=ballots(abc=1, bca=1, cab=1)),
        "the lottery is",
    ),
    Falsification(
        "models.maximal-lottery",
        "all pairs are level",
        with_example(models, "majority-cycle", voters=ballots(abc=1, cba=1)),
        "there is one maximal lottery",
    ),
    Falsification(
        "models.clones",
        "the majority is large",
        with_example(models, "before-cloning", voters=ballots(ab=9, ba=1)),
        "expected 'violated' .* found: holds",
    ),
    Falsification(
        "models.davidson",
        "the term for ties is left out",
        [(models, "_DAVIDSON", "log(1 + exp(x))")],
        "the rewards are 0, 0.768313",
    ),
]
NETWORKS = [
    Falsification(key, what, with_example(networks, "network-base-4", **parts), failure)
    for key, what, parts, failure in [
        (
            "axioms.mlp-conjecture",
            "the base keeps PO",
            {"voters": voters([1, 0], [0, 1])},
            "is no base",
        ),
        (
            "axioms.smooth-networks",
            "the base keeps PO",
            {"voters": voters([1, 0], [0, 1])},
            "found: holds",
        ),
        (
            "axioms.smooth-networks",
            "a coordinate is not whole",
            {"candidates": {"a": [1, 1], "b": [0, 0], "c": [-1, 250.5], "d": [50000, -1]}},
            "the base is integral",
        ),
        (
            "axioms.smooth-networks",
            "everyone prefers one candidate to all others",
            {"candidates": {**example("network-base-4").candidates, "e": [10**7, 251]}},
            "connect the base",
        ),
    ]
]
FALSIFICATIONS = [*SECTION_3, *SECTION_4, *SECTION_5, *NETWORKS, *SAMPLES, *THESIS, *RULES, *MODELS]


def test_every_statement_has_a_falsification():
    assert {falsification.id for falsification in FALSIFICATIONS} == BY_ID.keys()


def test_the_small_case_passes_until_it_is_broken():
    ids = sorted({falsification.id for falsification in SECTION_4})
    assert [ledger.entry_of(BY_ID[key], SMALL).failure for key in ids] == [None] * 5


@pytest.mark.parametrize("falsification", FALSIFICATIONS, ids=lambda f: f"{f.id}: {f.what}")
def test_a_falsified_statement_fails_its_check(monkeypatch, falsification):
    for change in falsification.changes:
        monkeypatch.setattr(*change)
    entry = ledger.entry_of(BY_ID[falsification.id], replace(SMALL, losses=(falsification.loss,)))
    assert (entry.status, entry.evidence, entry.argument) == ("open", None, None)
    assert not entry.certificates()
    assert re.search(falsification.failure, entry.failure)


def test_the_command_reports_a_broken_construction(cli, monkeypatch):
    monkeypatch.setattr(section4, "construction", Lowered)
    run = cli("claims", "axioms.claim-3", "--degree", 2)
    assert run.status == 3
    assert "Failure: it was not confirmed that the optimal polynomial is -x - y" in run.out
    assert re.search(r"axioms.claim-3 +open", run.out)
