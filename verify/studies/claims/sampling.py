"""Theorem 5.1 with finitely many samples, which the paper leaves open (docs/samples.md)."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import sympy
from flint import fmpq

from verify.kernel.rank import rank
from verify.model.instance import Instance
from verify.model.question import Question
from verify.results.verdicts import enclosure_from
from verify.studies.claims import identities
from verify.studies.claims.examples import example
from verify.studies.claims.section5 import uniform, voters_only
from verify.studies.claims.statement import ARGUED, Cases, Outcome, Statement, certified, insist
from verify.studies.samples import sizes
from verify.studies.samples.needs import uniform_sizes
from verify.studies.samples.plain import plain_size

_LOSS = "bradley-terry"
_DELTA, _EPSILON = fmpq(1, 20), fmpq(1, 10)
_SPANNING = ([[1, 0, 0], [1, 2, 0], [0, 1, 3]], [[1, 0], [1, 1], [-1, 2]])
_IN_A_PLANE = ((1, 0, 0), (0, 1, 0))
_SAMPLES = (  # A voter, and a unit vector as whole numbers over their length.
    (0, (2, -1, 2), 3),
    (1, (-2, 2, 1), 3),
    (0, (2, -6, 3), 7),
    (1, (-6, 2, -3), 7),
    (0, (4, 1, -8), 9),
    (1, (1, 8, 4), 9),
)


def _steps() -> dict[str, Any]:
    """The formulas are those that compute the bound. B^2/(rho^2 - A^2) is a squared tangent."""
    rho, sine, s, a, mu, v, b, k, margin = sympy.symbols("rho sine s a mu v b k M", positive=True)
    short = sizes.short_axis_squared(rho, sine, s)
    size, up = sizes.gradient_size(mu, v, b, k, margin), 1 / (1 + sympy.exp(-a))
    rate = k / (size * mu)
    return {
        "the ellipsoid touches the cone": short / (rho**2 - s**2 * short) - sine**2 / (1 - sine**2),
        "sigma(a)^2 - sigma(-a)^2 = tanh(a/2)": (
            up**2 - up.subs(a, -a) ** 2 - sympy.tanh(a / 2).rewrite(sympy.exp)
        ),
        "at the size G, Bernstein's exponent is M": (
            sympy.cancel(size * rate**2 * v / (2 * (1 - rate * b / 3))) - margin
        ),
    }


def _enough(_: Cases) -> Outcome:
    steps = identities.prove_zero(_steps())
    panels = [example("uniform-3-to-1"), *(voters_only(voters, _LOSS) for voters in _SPANNING)]
    found = [uniform_sizes(panel, _DELTA, _EPSILON) for panel in panels]
    for result in found:
        for goal, size in (("po", result.po or 0), ("near", result.near or 0)):
            insist(size, "the voters have a limit inside a solid cone")
            insist(
                plain_size(result, goal) / 10 > size, "the size is below a tenth of the plain one"
            )
    scope = (
        f"{ARGUED} the limit for three sets of voters in 2 and 3 dimensions. Their sizes, at delta "
        f"= {_DELTA} and epsilon = {_EPSILON}, are enclosed outside the kernel"
    )
    figures = {"identities": steps, "sizes": [{"po": x.po, "near": x.near} for x in found]}
    return Outcome(scope, found[0].certificate, figures)


def _inner(a: Sequence[int], b: Sequence[int]) -> int:
    return sum(x * y for x, y in zip(a, b, strict=True))


def _sampled() -> Instance:
    """Each sample is a candidate that beats the origin."""
    for voter, x, length in _SAMPLES:
        is_drawn = _inner(x, x) == length**2 and _inner(x, _IN_A_PLANE[voter]) > 0
        insist(is_drawn, "each sample is a unit vector that its voter prefers")
    points = {
        f"x{j}": [Fraction(entry, length) for entry in x]
        for j, (_, x, length) in enumerate(_SAMPLES, start=1)
    }
    wins = [[name, "origin"] for name in points]
    return Instance(points | {"origin": [0, 0, 0]}, [{"comparisons": wins}], rule={"loss": _LOSS})


def _never(_: Cases) -> Outcome:
    voters = [list(map(fmpq, voter)) for voter in _IN_A_PLANE]
    flat = rank(voters, 3) == 2 and not any(voter[2] for voter in voters)
    insist(flat, "the voters span the plane x3 = 0")
    certified(voters_only(_IN_A_PLANE, _LOSS), uniform("po"), "holds")
    proof = certified(_sampled(), Question(None), "fitted")
    third = enclosure_from(proof.claim["coefficients"]["x3"])
    insist(0 not in third, "the minimiser is off the voters' span")
    scope = (
        f"{ARGUED} two voters in 3 dimensions: their limit satisfies PO, and the minimiser for one "
        f"choice of {len(_SAMPLES)} samples is off their span"
    )
    return Outcome(scope, proof)


_SETTING = (
    "Bradley-Terry, with no ridge or norm bound. Each sample is an independent, uniform unit "
    "vector, labelled by a voter drawn by weight. The voters have two distinct directions, and "
    "some direction is unanimous. The paper leaves this open"
)
STATEMENTS = (
    Statement(
        "axioms.samples-enough",
        "If the voters span R^n, the number of samples from 'bound --voters' gives PO with the "
        "stated confidence.",
        f"{_SETTING}.",
        "confirmed", "proof", "argument", _enough,
        argument="docs/samples.md#how-many-are-enough",
    ),
    Statement(
        "axioms.samples-never",
        "If the voters do not span R^n, a finite sample almost never gives PO.",
        f"{_SETTING}.",
        "confirmed", "proof", "argument", _never,
        argument="docs/samples.md#when-no-number-is-enough",
    ),
)  # fmt: skip
