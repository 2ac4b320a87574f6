"""The CPPL thesis on binomial features: Section 4.3.3. Throughout, s = sqrt(d m (1 - m))."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from math import comb
from typing import Any

import sympy
from flint import arb, fmpq

from verify.kernel.witness import real
from verify.model.symbolic import ball
from verify.studies.claims import thesis_formulas as stated
from verify.studies.claims import thesis_identities as algebra
from verify.studies.claims.binomials import (
    binomial,
    difference,
    fair_difference,
    gap_to_normal,
    least_hit,
)
from verify.studies.claims.identities import by_sympy, prove_zero
from verify.studies.claims.statement import Cases, Outcome, Relation, Statement, insist, proved
from verify.studies.claims.thesis_gaussian import rounded_up, rounds_up_to, too_few_labels

_HALF = fmpq(1, 2)
_LAWS = tuple(product((1, 2, 3, 4, 10, 50), (_HALF, fmpq(1, 5), fmpq(4, 5), fmpq(1, 100))))
_ON_LAWS = "all cases; also for 24 laws with d up to 50"
_SLOPES = (_HALF, fmpq(1), fmpq(3), None)  # Of tan(theta/2), so the last is theta = pi.
_DELTAS = (fmpq(2, 5), fmpq(1, 20), fmpq(1, 1000))
_X = sympy.Symbol("x", real=True)


def _spread(d: int) -> str:
    """s, at m = 1/2."""
    return f"sqrt({d}/4)"


def stays_within(quantity: Callable[[Mapping[int, fmpq]], arb], constant: str) -> None:
    """For each law, the quantity is at most the constant over s."""
    for d, m in _LAWS:
        bound = ball(real(constant, "")) / arb(d * m * (1 - m)).sqrt()
        insist(quantity(binomial(d, m)) <= bound, f"the bound holds for Bin({d}, {m})")


def _eq_12(_: Cases) -> Outcome:
    stays_within(gap_to_normal, stated.BINOMIAL_GAP)
    return Outcome(_ON_LAWS, None, {"identities": prove_zero(algebra.berry_esseen_ratios())})


def _eq_18(_: Cases) -> Outcome:
    stays_within(lambda law: gap_to_normal(difference(law)), stated.DIFFERENCE_GAP)
    return Outcome(_ON_LAWS, None, {"identities": prove_zero(algebra.berry_esseen_ratios())})


def _gap(first: Sequence[Any], second: Sequence[Any]) -> Any:
    """The Kolmogorov distance between the uniform laws on two lists."""

    def share(values: Sequence[Any], t: Any) -> Any:
        return sympy.Rational(sum(bool(value <= t) for value in values), len(values))

    return max(abs(share(first, t) - share(second, t)) for t in (*first, *second))


def _steepest(f: Any) -> Any:
    slope = sympy.diff(f, _X)
    return max(abs(end(slope, _X)) for end in (sympy.minimum, sympy.maximum))


def spreads_more(f: Any, first: Sequence[Any], second: Sequence[Any]) -> Relation:
    """Lemma 4's left side exceeds its right side, for X and Y uniform on these points."""
    images = ([f.subs(_X, x) for x in points] for points in (first, second))
    return str(_gap(*images)), ">", stated.propagated(_steepest(f), _gap(first, second))


def _lemma_4(_: Cases) -> Outcome:
    quarter = sympy.pi / 2
    relations = [
        spreads_more(_X / 2, [0], [1]),
        spreads_more(sympy.sin(_X), [quarter, 5 * quarter], [3 * quarter, 7 * quarter]),
    ]
    scope = "n = 1: f = x/2 with X = 0 and Y = 1, and f = sin with two points each"
    return Outcome(scope, proved(relations))


def scaling_breaks_it(slope: fmpq) -> Relation:
    """For Bin(4, 1/2) and f = slope * x, at the mean, where the Gaussian's CDF is 1/2."""
    below = " + ".join(str(p) for x, p in binomial(4, _HALF).items() if x <= 2)
    return f"{below} - 1/2", ">", stated.propagated(slope, f"{stated.BINOMIAL_GAP}/{_spread(4)}")


def _eq_13(_: Cases) -> Outcome:
    scope = "n = 1, d = 4, m = 1/2 and f = x/10, at t = 1/5"
    return Outcome(scope, proved([scaling_breaks_it(fmpq(1, 10))]))


def _corollary_2(cases: Cases) -> Outcome:
    _eq_12(cases)
    return _eq_13(cases)


def tie_chance(d: int, m: fmpq) -> fmpq:
    """Equation (4.16)."""
    terms = (stated.tie_term(comb(d, i), d, i, m, 1 - m) for i in range(d + 1))
    return sum(terms, fmpq(0))


def _lemma_6(_: Cases) -> Outcome:
    for d, m in _LAWS:
        insist(difference(binomial(d, m))[0] == tie_chance(d, m), f"(4.16) holds at d = {d}")
    return Outcome(_ON_LAWS, None, {"identities": prove_zero(algebra.tie_term())})


def _lemma_7(_: Cases) -> Outcome:
    stays_within(lambda law: arb(difference(law)[0]), stated.TIE_BOUND)
    relations = [
        # G is standard normal here, and its density on (-1, 1) is at least that at 1.
        ("2*exp(-1/2)/sqrt(2*pi)", ">", "1/(2*sqrt(pi*2*(1/2)*(1/2)))"),
        (f"2*{stated.DIFFERENCE_GAP}", "<", stated.TIE_BOUND),
    ]
    return Outcome(f"{_ON_LAWS}; the false step at d = 2 and m = 1/2", proved(relations))


def arctan_falls_short(d: int) -> Relation:
    """At t = pi/2 the principal arctan has the CDF 1."""
    return f"1 - {stated.uniform_share('pi/2')}", ">", f"{stated.ANGLE_GAP}/{_spread(d)}"


def _corollary_3(_: Cases) -> Outcome:
    relations = [
        arctan_falls_short(2049),
        (f"(4 + 2)*{stated.DIFFERENCE_GAP}", "<", stated.ANGLE_GAP),
    ]
    scope = "the printed form at d = 2049 and m = 1/2; the corrected one in all cases"
    return Outcome(scope, proved(relations))


def _ties(d: int) -> str:
    return f"{stated.TIE_BOUND}/{_spread(d)}"


def _miss(d: int, share: str) -> str:
    """The thesis's q at m = 1/2, with Lemma 7's bound for I_d."""
    return stated.miss(share, _spread(d), _ties(d))


def hits_both_sides(d: int) -> None:
    """Theorem 4.3 on the law itself, where theta = 2 arctan(slope), and by a union bound."""
    chances = fair_difference(d)
    for slope in _SLOPES:
        theta = arb.pi() if slope is None else 2 * arb(slope).atan()
        # Both bounds make q smaller than it is, and so ask for no more draws than the theorem.
        share, ties = (theta / (2 * arb.pi())).upper().fmpq(), chances[0].lower().fmpq()
        q, missed = stated.miss(str(share), _spread(d), str(ties)), 1 - least_hit(chances, slope)
        for delta in _DELTAS:
            k = ball(real(stated.binomial_planar_size(q, delta), "")).lower().ceil()
            where = f"at d = {d}, theta = {float(theta):.2f} and delta = {delta}"
            insist(2 * missed**k <= delta, f"the theorem's k is enough {where}")


def _enough_draws(d: int, share: str, delta: fmpq) -> list[Relation]:
    """For theta = pi/2 or pi. By symmetry, each interval gets this share of all a, b != 0."""
    k, rounding = rounded_up(stated.binomial_planar_size(_miss(d, share), delta))
    return [*rounding, (f"2*(1 - {share}*(1 - {_ties(d)})^2)^{k}", "<=", str(delta))]


def _other_readings(d: int) -> list[Relation]:
    """The k falls short with atan2 at theta = pi, and with the arctan at theta = 5 pi/4."""
    ties = _ties(d)
    by_atan2 = rounds_up_to(stated.binomial_planar_size(_miss(d, "1/2"), fmpq(2, 5)), 3)
    by_atan2.append((f"6*((1 + {ties})/2)^4 + 3*{ties}", "<", "1 - 2/5"))
    k, past_pi = rounded_up(stated.binomial_planar_size(_miss(d, "5/8"), fmpq(1, 100)))
    past_pi.append((f"((1 - {ties})/2)^{k}", ">", "1/100"))
    return by_atan2 + past_pi


def _theorem_3(_: Cases) -> Outcome:
    for d in (40_000, 10**6):
        hits_both_sides(d)
    relations = [
        (f"8*{stated.DIFFERENCE_GAP}", "<=", f"2*{stated.ANGLE_GAP}"),
        (_miss(2421, "1/2"), ">", "1"),
        (_miss(2422, "1/2"), "<", "1"),
        *_enough_draws(10**6, "1/4", fmpq(1, 20)),
        *_enough_draws(10**6, "1/2", fmpq(1, 20)),
        *_other_readings(10**6),
    ]
    scope = (
        "all cases; also on the law itself for d = 40000 and 10^6, m = 1/2, four theta from "
        "0.93 to pi, and delta = 2/5, 1/20 and 1/1000"
    )
    return Outcome(scope, proved(relations))


def discrete_witness(n: int, share: str, delta: fmpq) -> list[Relation]:
    miss = _miss(10**8, share)
    k, rounding = rounded_up(stated.binomial_size((n + 1) // 2, miss, delta))
    return [(miss, "<", "1"), *rounding, too_few_labels(n, k, _HALF, delta, unit=False)]


def _eq_22(_: Cases) -> Outcome:
    relations = [
        *discrete_witness(10_000, "(1/2)/(2*pi)", _HALF),
        *discrete_witness(10_000, "(1/2)/(2*pi)", fmpq(2, 5)),
        *discrete_witness(50_000, "(1/2)/(4*pi)", _HALF),
    ]
    scope = (
        "d = 10^8 and m = theta = 1/2: n = 10000 with delta = 1/2 and 2/5, "
        "and n = 50000 if q has theta/(4 pi)"
    )
    return Outcome(scope, proved(relations))


_BINOMIAL = "Independent Bin(d, m) coordinates, with s = sqrt(d m (1 - m)) > 0"
_BERRY_ESSEEN = f"{_BINOMIAL}. It rests on the Berry-Esseen theorem."
_SCALING = "Scaling f down shrinks only the right side."
_PAGE = "docs/thesis.md#binomial-features"
STATEMENTS = (
    Statement(
        "cppl.lemma-4",
        "A smooth f widens Kolmogorov distances by at most the size of its gradient.",
        "X and Y have independent coordinates, and f is differentiable.",
        "refuted", "witness", "sympy", _lemma_4,
        correction=f"{_SCALING} If f is monotone in each coordinate, the sum of the coordinates' "
        "distances is a bound, with no factor.",
    ),
    Statement(
        "cppl.corollary-2",
        "Both (4.12) and (4.13) hold for binomials and their Gaussian fits.",
        f"{_BINOMIAL}.",
        "refuted", "witness", "argument", _corollary_2,
        correction="Its first part, (4.12), is true.",
        argument=_PAGE,
    ),
    Statement(
        "cppl.eq-4.12",
        "A binomial is within Kolmogorov distance 1/s of its Gaussian fit.",
        _BERRY_ESSEEN,
        "confirmed", "proof", "argument", _eq_12, argument=_PAGE,
    ),
    Statement(
        "cppl.eq-4.13",
        "f of binomials is within n/s times the size of its gradient of f of their fits.",
        f"{_BINOMIAL}. f is differentiable.",
        "refuted", "witness", "argument", _eq_13, correction=_SCALING, argument=_PAGE,
    ),
    Statement(
        "cppl.lemma-5",
        "The gradient of arctan((x1 - x2)/(x3 - x4)) is at most sqrt(2) long.",
        "The coordinates are whole numbers and x3 differs from x4. So a = x1 - x2 and b = x3 - x4 "
        "have a^2 + b^2 >= 1.",
        "confirmed", "proof", "sympy", by_sympy(algebra.arctan_gradient),
    ),
    Statement(
        "cppl.lemma-6",
        "Two binomials tie with the chance I_d, the sum of their squared probabilities.",
        f"{_BINOMIAL}.",
        "confirmed", "proof", "sympy", _lemma_6,
    ),
    Statement(
        "cppl.eq-4.18",
        "The difference of two binomials is within 1/(2 sqrt(2) s) of its Gaussian fit.",
        _BERRY_ESSEEN,
        "confirmed", "proof", "argument", _eq_18, argument=_PAGE,
    ),
    Statement(
        "cppl.lemma-7",
        "I_d is at most (1/sqrt(2) + 1/(2 sqrt(pi)))/s.",
        _BERRY_ESSEEN,
        "confirmed", "proof", "argument", _lemma_7,
        correction="Step (A) of the proof leaves out the interval's length, 2. But an atom is at "
        "most twice the distance in (4.18), which gives a smaller bound.",
        argument=_PAGE,
    ),
    Statement(
        "cppl.corollary-3",
        "The angle of a binomial difference is within 4 sqrt(2)/s of uniform on [-pi, pi].",
        f"{_BINOMIAL}. 'With probability I_d' is read as: given that x3 differs from x4.",
        "corrected", "witness", "argument", _corollary_3,
        correction="It needs atan2 for the arctan, and then holds without the false Lemma 4.",
        argument=_PAGE,
    ),
    Statement(
        "cppl.theorem-4.3",
        "ln(2/delta)/ln(1/q) binomial angles hit both [-theta/2, 0] and [0, theta/2].",
        f"{_BINOMIAL}. 0 < delta < 1/2, and q = 1 - theta/(2 pi) + 8 sqrt(2)/s + I_d < 1. "
        "Read with the principal arctan, as printed, and with 0 < theta <= pi, the range of "
        "Theorem 4.1, which it does not repeat. With atan2, or past pi, it can fail.",
        "confirmed", "proof", "argument", _theorem_3,
        correction="The statement stands, but its proof is invalid: it uses Lemma 4 and a false "
        "independence. With Lemma 7's bound for I_d, q < 1 needs d >= 2422, and the thesis's "
        "experiments have d = 3.",
        argument=_PAGE,
    ),
    Statement(
        "cppl.eq-4.22",
        "In n dimensions, sqrt(h) ln(2h/delta)/ln(1/q) binomial samples are enough.",
        f"{_BINOMIAL}. It names no guarantee, and is read like Theorem 4.2, with theta = epsilon.",
        "refuted", "witness", "argument", _eq_22,
        correction="The count that refutes Theorem 4.2 applies to any law. Whether the number "
        "suffices for the error sqrt(h) theta is open.",
        argument=_PAGE,
    ),
)  # fmt: skip
