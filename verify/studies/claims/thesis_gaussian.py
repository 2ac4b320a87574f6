"""The CPPL thesis on its estimate and on Gaussian features: Sections 4.1 to 4.3.2."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from math import ceil

import sympy
from flint import fmpq

from verify.kernel.witness import real
from verify.model.symbolic import ball
from verify.studies.claims import thesis_formulas as stated
from verify.studies.claims import thesis_identities as algebra
from verify.studies.claims.identities import by_sympy, prove_zero
from verify.studies.claims.statement import Cases, Outcome, Relation, Statement, insist, proved

_RAYS = ((1, 0, 0), (1, 1, 0), (0, 0, 1))


def rounds_up_to(formula: str, k: int) -> list[Relation]:
    return [(str(k - 1), "<", formula), (formula, "<=", str(k))]


def rounded_up(formula: str) -> tuple[int, list[Relation]]:
    """A proposal for the ceiling, and the relations that would prove it."""
    k = ceil(float(ball(real(formula, ""))))
    return k, rounds_up_to(formula, k)


def too_few_labels(n: int, k: int, epsilon: fmpq, delta: fmpq, *, unit: bool) -> Relation:
    """2^k outputs, each right on a small cap, succeed less often than 1 - delta."""
    if not unit:
        return f"{k - 1}*log(2) + {n - 1}*log({epsilon})", "<", f"log(1 - {delta})"
    cosine = f"(1 - ({epsilon})^2/2)"
    cap = f"{n - 1}*log(1 - {cosine}^2)/2 - log(sqrt(2*pi*{n - 1})*{cosine})"
    return f"{k}*log(2) + {cap}", "<", f"log(1 - {delta})"


def counting_witness(n: int, epsilon: fmpq, delta: fmpq, *, unit: bool) -> list[Relation]:
    k, rounding = rounded_up(stated.gaussian_size((n + 1) // 2, epsilon, delta))
    return [*rounding, too_few_labels(n, k, epsilon, delta, unit=unit)]


def _theorem_2(_: Cases) -> Outcome:
    relations = [
        *counting_witness(40316, fmpq(1, 2), fmpq(1, 2), unit=False),
        *counting_witness(33331, fmpq(2, 5), fmpq(1, 2), unit=True),
        *counting_witness(53085, fmpq(1, 3), fmpq(1, 20), unit=True),
    ]
    scope = (
        "n = 40316 and epsilon = delta = 1/2, for any estimate; (n, epsilon, delta) = "
        "(33331, 2/5, 1/2) and (53085, 1/3, 1/20), for any unit estimate"
    )
    return Outcome(scope, proved(relations))


def product_overstates(rate: Fraction, k: int) -> Relation:
    """The chance of a hit on both sides, counted over all outcomes, against the proof's product."""
    chances = {"left": rate, "right": rate, "neither": 1 - 2 * rate}
    draws = (draw for draw in product(chances, repeat=k) if {"left", "right"} <= set(draw))
    counted = sum(sympy.prod(chances[side] for side in draw) for draw in draws)
    insist(counted == 1 - 2 * (1 - rate) ** k + (1 - 2 * rate) ** k, "the formula counts the hits")
    return f"1 - 2*(1 - {rate})^{k} + (1 - 2*{rate})^{k}", "<", f"(1 - (1 - {rate})^{k})^2"


def _theorem_1(_: Cases) -> Outcome:
    certificate = proved([product_overstates(Fraction(1, 4), 6)])
    scope = "all cases; the false step at theta = pi and k = 6"
    return Outcome(scope, certificate, {"identities": prove_zero(algebra.both_sides_hit())})


def _corollary_1(_: Cases) -> Outcome:
    highest = sympy.limit(sympy.atan(x := sympy.Symbol("x")), x, sympy.oo)
    certificate = proved([(stated.uniform_share(str(highest)), "<", "1")])
    scope = "the printed form at t = pi/2; the corrected one in all cases"
    return Outcome(scope, certificate, {"identities": prove_zero(algebra.uniform_angle())})


def hoelder_is_strict(chance: Fraction, alpha: int) -> Relation:
    """With Z = G the moment is 1."""
    return str(chance), "<", stated.reweighted_chance(1, chance, alpha)


def _lemma_3(_: Cases) -> Outcome:
    scope = "the equality for Z = G, alpha = 2 and a half-space; the inequality in all cases"
    return Outcome(scope, proved([hoelder_is_strict(Fraction(1, 2), 2)]))


def _cosine(u: Sequence[object], v: Sequence[object]) -> sympy.Expr:
    return sympy.simplify(sympy.Matrix(u).normalized().dot(sympy.Matrix(v).normalized()))


def beaten_by(rival: Sequence[int]) -> list[Relation]:
    """Each reading of the mean is farther from some ray than the rival is from any."""
    worst = min(_cosine(rival, ray) for ray in _RAYS)
    relations = [(str(_cosine(rival, ray)), ">=", str(worst)) for ray in _RAYS]
    for mean in algebra.wedge_means().values():
        relations.append((str(min(_cosine(mean, ray) for ray in _RAYS)), "<", str(worst)))
    return relations


def _minimax(_: Cases) -> Outcome:
    scope = "the differences (0, 1, 0), (1, -1, 0) and (0, 0, 1), for five readings of the mean"
    return Outcome(scope, proved(beaten_by((2, 1, 2))))


def _domination(_: Cases) -> Outcome:
    steps = prove_zero(algebra.equal_masses() | algebra.least_density_ratio())
    return Outcome("every G that is not itself isotropic with mean 0", None, {"identities": steps})


_PAGE = "docs/thesis.md#gaussian-features"
STATEMENTS = (
    Statement(
        "cppl.mean-minimax",
        "The mean of the region has the least worst-case error.",
        "Any number of features. The error is the distance between unit vectors.",
        "refuted", "witness", "argument", _minimax,
        correction="It is true for an arc. In this 3-D region, (2, 1, 2)/3 does better.",
        argument="docs/thesis.md#the-estimate",
    ),
    Statement(
        "cppl.lemma-1",
        "A chord of the unit circle is no longer than its angle.",
        "The angle is between 0 and 2 pi.",
        "confirmed", "proof", "sympy", by_sympy(algebra.chord),
    ),
    Statement(
        "cppl.lemma-2",
        "atan2(X, Y) is uniform on [-pi, pi].",
        "X and Y are independent standard normal variables.",
        "confirmed", "proof", "sympy", by_sympy(algebra.uniform_angle),
    ),
    Statement(
        "cppl.corollary-1",
        "For an isotropic Gaussian x, arctan(x2/x1) is uniform on [-pi, pi].",
        "Read with the principal arctan, as printed.",
        "corrected", "witness", "sympy", _corollary_1,
        correction="The arctan stays below pi/2. The statement needs atan2, and the mean 0.",
    ),
    Statement(
        "cppl.theorem-4.1",
        "(4 pi/theta) ln(2/delta) uniform angles hit both [-theta/2, 0] and [0, theta/2].",
        "0 < theta <= pi and 0 < delta <= 1/2. It happens with probability at least 1 - delta.",
        "confirmed", "proof", "argument", _theorem_1,
        correction="The proof takes the two hits to be independent, which overstates their "
        "chance. A union bound gives the same k.",
        argument=_PAGE,
    ),
    Statement(
        "cppl.theorem-4.2",
        "sqrt(h) ln(2h/delta) 4 pi/epsilon samples bring the error below epsilon.",
        "Independent N(0, I) differences in n dimensions, and h = ceil(n/2). "
        "Read as a guarantee, with probability above 1 - delta, "
        "for every unit v* and every k from that number on.",
        "refuted", "witness", "argument", _theorem_2,
        correction="k labels allow only 2^k estimates, so k must grow linearly in n. The number "
        "does suffice in few dimensions: at epsilon = 1/10 and delta = 1/20, up to n = 35, and up "
        "to n = 629 for the max-margin point. The command bound decides other cases.",
        argument=_PAGE,
    ),
    Statement(
        "cppl.domination",
        "A Gaussian density g lies above some isotropic one, z, everywhere.",
        "Read with both as probability densities, as the thesis draws them.",
        "refuted", "proof", "argument", _domination,
        correction="Both have the integral 1, so this forces g = z. But g lies above c z for some "
        "c > 0, and the command bound uses that.",
        argument=_PAGE,
    ),
    Statement(
        "cppl.lemma-3",
        "P_Z(E) equals M^(1/alpha) P_G(E)^(1 - 1/alpha), where M = E_G[(z/g)^alpha].",
        "Z and G are Gaussian, and alpha >= 1.",
        "corrected", "witness", "argument", _lemma_3,
        correction="It holds with <= for =, by Hoelder's inequality, as the thesis's proof has it.",
        argument=_PAGE,
    ),
    Statement(
        "cppl.eq-4.9",
        "P_G(E) is at least P_Z(E)^(alpha/(alpha - 1)) / M^(1/(alpha - 1)).",
        "alpha > 1. It rests on the corrected Lemma 3.",
        "confirmed", "proof", "argument", by_sympy(algebra.rearranged_hoelder), argument=_PAGE,
    ),
)  # fmt: skip
