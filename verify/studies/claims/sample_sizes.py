"""How many comparisons bring CPPL within epsilon (docs/bounds.md), in ball arithmetic.

``share`` is the part of the samples that is isotropic: 1, or c for a law that dominates c of one.
"""

from collections.abc import Callable, Mapping
from functools import partial

from flint import arb, ctx, fmpq

from verify.formats.enclosures import enclosure
from verify.model.errors import LimitError, UndecidedError
from verify.model.fields import FrozenDict
from verify.model.rationals import to_fraction
from verify.results.sizes import SampleSizes
from verify.results.verdicts import Enclosure, enclosure_from

_MOST_DIGITS = 300
_BITS = 160
_WHOLE = fmpq(1)


def binomial_tail(most: int, trials: int, chance: arb) -> arb:
    """P(Bin(trials, chance) <= most), summed downward until the rest fits a geometric series."""
    if most >= trials:
        return arb(1)
    ways = arb(trials + 1).lgamma() - arb(most + 1).lgamma() - arb(trials - most + 1).lgamma()
    term = (ways + most * chance.log() + (trials - most) * (-chance).log1p()).exp()
    total, odds, negligible = term, (1 - chance) / chance, arb(2) ** -ctx.prec
    for hits in range(most, 0, -1):
        ratio = odds * hits / (trials - hits + 1)  # It only falls from here on.
        if ratio < 1 and (rest := term * ratio / (1 - ratio)) < total * negligible:
            return total + rest.union(0)
        term *= ratio
        total += term
    return total


def mislabel_rate(epsilon: fmpq) -> arb:
    """How often a unit vector at this distance from the true one errs on an isotropic sample."""
    return 2 * arb(epsilon / 2).asin() / arb.pi()


def _bits(size: int) -> int:
    return _BITS + 3 * size.bit_length()


def any_consistent_failure(n: int, k: int, epsilon: fmpq, share: fmpq = _WHOLE) -> arb:
    """Bound A, on the chance that some point of the region is epsilon or more away."""
    with ctx.workprec(_bits(k)):
        density = arb(fmpq(n, 2)).gamma() / (arb.pi().sqrt() * arb(fmpq(n - 1, 2)).gamma())
        factor = 2 * density * arb.pi() ** (n - 1) / (n - 1)
        return factor * binomial_tail(n - 2, k, share * mislabel_rate(epsilon))


def max_margin_failure(n: int, k: int, epsilon: fmpq, share: fmpq = _WHOLE) -> arb:
    """Bound B, on the chance that the max-margin point is epsilon or more away."""
    with ctx.workprec(_bits(k)):
        return binomial_tail(n - 1, k, share * mislabel_rate(epsilon))


def prediction_failure(n: int, k: int, rate: fmpq) -> arb:
    """A bound on the chance that the max-margin point mislabels more than this share."""
    with ctx.workprec(_bits(k)):
        return binomial_tail(n - 1, k, arb(rate))


def is_below(value: arb, limit: fmpq) -> bool:
    """True only if proved."""
    with ctx.workprec(_bits(10**_MOST_DIGITS)):
        return value < arb(limit)


def least_size(failure: Callable[[int], arb], n: int, delta: fmpq) -> int:
    """The least k >= n at which a falling bound is proved to be below delta."""
    low, high = n - 1, 8 * n
    while not is_below(failure(high), delta):
        low, high = high, high * max(2, high // n // 2**10)
        if low > 10**_MOST_DIGITS:
            raise LimitError("", f"the bound needs more than 1e{_MOST_DIGITS} comparisons")
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if is_below(failure(middle), delta) else (middle, high)
    return high


def any_consistent_size(n: int, epsilon: fmpq, delta: fmpq, share: fmpq = _WHOLE) -> int:
    return least_size(partial(any_consistent_failure, n, epsilon=epsilon, share=share), n, delta)


def max_margin_size(n: int, epsilon: fmpq, delta: fmpq, share: fmpq = _WHOLE) -> int:
    return least_size(partial(max_margin_failure, n, epsilon=epsilon, share=share), n, delta)


def thesis_size(n: int, epsilon: fmpq, delta: fmpq) -> int:
    """Theorem 4.2's formula, rounded up."""
    half = (n + 1) // 2
    with ctx.workprec(_BITS + 2 * epsilon.height_bits()):
        size = arb(half).sqrt() * arb(2 * half / delta).log() * 4 * arb.pi() / epsilon
        if (whole := size.ceil().unique_fmpz()) is None:
            raise UndecidedError("the thesis's formula is too near a whole number to round")
    return int(whole)


def most_success(n: int, k: int, epsilon: fmpq) -> arb:
    """No unit estimate from k labels is within epsilon of every vector more often than this."""
    with ctx.workprec(_bits(k)):
        cosine = arb(1 - epsilon**2 / 2)
        narrow = 1 / ((2 * arb.pi() * (n - 1)).sqrt() * cosine)
        return arb(2) ** k * (1 - cosine**2).sqrt() ** (n - 1) * narrow.min(fmpq(1, 2))


def most_lattice_success(levels: int, epsilon: fmpq) -> fmpq:
    """No unit estimate is within epsilon of every vector more often than this, with whole features.

    An open arc of directions shares all labels. If m of them are so far apart that no estimate is
    within epsilon of two, then one of them is met with a chance of at most 1/m.
    """
    with ctx.workprec(_BITS):
        gaps = arb(fmpq(1, levels)).atan() / (4 * arb(epsilon / 2).asin())
        return fmpq(1, gaps.lower().ceil().fmpz())


def lattice_floor(levels: int) -> arb:
    """The worst-case error of any unit estimate, with whole features from 0 to ``levels``."""
    with ctx.workprec(_BITS):
        return 2 * (arb(fmpq(1, levels)).atan() / 4).sin()


def sample_sizes(
    n: int, epsilon: fmpq, delta: fmpq, share: fmpq, levels: int | None, rate: fmpq | None
) -> SampleSizes:
    """Every bound that applies. With ``levels``, the features are whole and ``share`` is unused."""
    question: dict[str, object] = {"dimension": n, "epsilon": str(epsilon), "delta": str(delta)}
    failures: dict[str, Callable[[int], arb]] = {}
    if levels is None:
        failures["any_consistent"] = lambda k: any_consistent_failure(n, k, epsilon, share)
        failures["max_margin"] = lambda k: max_margin_failure(n, k, epsilon, share)
    else:
        question["levels"] = levels
    if rate is not None:
        question["mislabel_rate"] = str(rate)
        failures["prediction"] = lambda k: prediction_failure(n, k, rate)
    least = {name: least_size(failure, n, delta) for name, failure in failures.items()}
    thesis = thesis_size(n, epsilon, delta)
    refuted = is_below(most_success(n, thesis, epsilon), 1 - delta)
    refuted |= levels is not None and most_lattice_success(levels, epsilon) < 1 - delta
    bounds = {
        name: FrozenDict((j, _enclosed(failures[name](j))) for j in (k - 1, k) if j >= n)
        for name, k in least.items()
    }
    return SampleSizes(
        thesis,
        least.get("any_consistent"),
        least.get("max_margin"),
        _status(thesis, least, refuted),
        to_fraction(share) if levels is None else None,
        None if levels is None else _enclosed(lattice_floor(levels)),
        least.get("prediction"),
        FrozenDict(bounds),
        FrozenDict(question),
    )


def _enclosed(value: arb) -> Enclosure:
    return enclosure_from(enclosure(value, 12))


def _status(thesis: int, least: Mapping[str, int], refuted: bool) -> str:
    for name, status in (("any_consistent", "enough"), ("max_margin", "enough-for-max-margin")):
        if name in least and least[name] <= thesis:
            return status
    return "not-enough" if refuted else "open"
