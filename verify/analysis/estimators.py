"""Five ways to pick one preference vector. Each gives a point that is checked to be inside."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from flint import arb, ctx, fmpq, fmpq_mat

from verify.analysis.sampling import sample
from verify.kernel.regions.centres import euclidean
from verify.kernel.regions.linear import Subspace, directions, inner, matrix_of, negated
from verify.kernel.regions.shape import Shape, generators
from verify.kernel.values import Value
from verify.model.errors import UndecidedError
from verify.model.symbolic import ZERO, ball
from verify.model.system import Integers, primitive, scaled
from verify.prove.regions import centres
from verify.prove.regions.analysis import Analysis
from verify.prove.regions.forms import Forms
from verify.solvers.nearest import least_point

_EXACT_MEAN = 3  # Dimensions, not counting lines, up to which the mean has a closed form.


def _normals(region: Analysis) -> list[Integers]:
    """The facets' inward normals within the hull."""
    facets = [facet for facet in region.shape.facets if any(facet[1:])]
    return sorted(n[1:] for n in directions(euclidean(Shape(region.hull.space, facets, ()))[2]))


def is_sampled(region: Analysis, estimator: str) -> bool:
    facets = matrix_of(region.shape.facets, region.hull.space.rank)
    return estimator == "mean" and facets.rank() - 1 > _EXACT_MEAN


def _mean(region: Analysis, seed: int) -> Iterator[Integers]:
    """The centroid on the sphere: the sum of each facet's unit normal times its size there."""
    normals = _normals(region)
    across = Subspace(normals, len(normals[0]))
    if across.rank > _EXACT_MEAN:
        size = region.hull.space.rank
        chains = min(
            1024, max(4 * size + 32, 150_000 // size**2)
        )  # Steps cost more in many dimensions.
        for attempt in range(3):
            mean = sample(region, seed + attempt, chains, sweeps=60).mean()
            yield directions(fmpq_mat([mean]) * across.projector())[0]  # It is 0 along lines.
        return
    rays = [scaled(ray)[0] for ray in generators(region.hull.space, region.open_cone)["rays"]]
    for bits in centres.precisions(128):
        weights = []
        for normal in normals:
            ratio = fmpq(inner(normals[0], normals[0]), inner(normal, normal))
            with ctx.workprec(bits):
                weight = arb(ratio).sqrt().mid().fmpq()
                if ratio.p.is_square() and ratio.q.is_square():  # Keeps exact ties exact.
                    weight = fmpq(ratio.p.isqrt(), ratio.q.isqrt())
                if across.rank == _EXACT_MEAN:
                    weight *= _angle(*(ray for ray in rays if inner(normal, ray) == 0)).mid().fmpq()
            weights.append(weight)
        yield directions(fmpq_mat([weights]) * matrix_of(normals, across.width))[0]


def _angle(a: Integers, b: Integers) -> arb:
    cosine = inner(a, b)
    return arb.atan2(arb(inner(a, a) * inner(b, b) - cosine**2).sqrt(), arb(cosine))


def _rounded(region: Analysis, centre: Callable[[int], Sequence[Value]]) -> Iterator[Integers]:
    """A centre to more and more digits, moved onto the hull."""
    for digits in (24, 48, 96, 200, 400, 1000):
        with ctx.workprec(4 * digits + 64):
            point = [
                x if isinstance(x, fmpq) else _on_grid(x if isinstance(x, arb) else ball(x), digits)
                for x in centre(digits)
            ]
        yield directions(fmpq_mat([[ZERO, *point]]) * region.hull.space.projector())[0][1:]


def _on_grid(value: arb, digits: int) -> fmpq:
    return fmpq((value.mid() * 10**digits + 0.5).mid().floor().fmpz(), 10**digits)


def _max_margin(region: Analysis, _: int) -> Iterator[Integers]:
    """The shortest w with d . w >= 1 for every row d that is not 0 all over the region."""
    space, size = region.hull.space, len(region.rows.header.features)
    given = [region.rows.row(i - 1) for i in region.hull.forms.nonzero.tolist() if i]
    rows = [(denominator, *row) for row, denominator in given]
    if space.rank < space.width:  # The projector leaves the first coordinate alone.
        rows = directions(fmpq_mat(matrix_of(rows, size + 1)) * space.projector())
    forms, numbers = Forms.of(rows, size + 1), np.arange(len(rows))
    point, working = (-1, *[0] * size), list[int]()
    while len(short := numbers[forms.least_signs(numbers, [point]) < 0]):
        worst = short[np.argsort(forms.floats[short] @ Forms.of([point], size + 1).floats[0])]
        working += worst[: 20 * size].tolist()
        point = negated(least_point([rows[i] for i in working], size).residual)
    yield primitive(point[1:])


_CANDIDATES: dict[str, Callable[[Analysis, int], Iterator[Integers]]] = {
    "mean": _mean,
    "centroid": lambda region, _: iter([primitive(scaled(region.measures[1])[0])]),
    "chebyshev": lambda r, _: _rounded(r, lambda digits: centres.chebyshev(r.shape, digits)[2]),
    "analytic": lambda r, _: _rounded(
        r, lambda digits: centres.analytic(r.shape, r.inside, digits)[1]
    ),
    "max-margin": _max_margin,
}


def estimate(region: Analysis, estimator: str, seed: int) -> Integers:
    """A direction in the relative interior of a region of comparisons that is not empty."""
    forms, live = region.constraints.forms, region.hull.forms.nonzero[1:]
    if not len(live):
        raise UndecidedError("the estimate is undetermined, as the comparisons prefer no v to -v")
    level = [forms.exact(i) for circuit in region.hull.circuits for i in circuit]
    for direction in _CANDIDATES[estimator](region, seed):
        point = (0, *direction)
        if (
            not any(inner(row, point) for row in level)
            and (forms.least_signs(live, [point]) > 0).all()
        ):
            return direction
    raise UndecidedError(f"the {estimator} estimate could not be placed inside the region")
