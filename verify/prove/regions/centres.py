"""Proposals for the Chebyshev and the analytic centre. The kernel turns them into enclosures."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

from verify.kernel.regions.centres import check_analytic, check_chebyshev, euclidean
from verify.kernel.regions.linear import directions
from verify.kernel.regions.shape import Shape
from verify.kernel.values import Value
from verify.kernel.vectors import ball_dot
from verify.model import limits
from verify.model.errors import CertificateError, UndecidedError
from verify.model.symbolic import ONE, ZERO, terms
from verify.model.system import Integers
from verify.solvers.active_set import Program, Row
from verify.solvers.hessian import approximate_solve, mids
from verify.solvers.line_search import DivergenceError, StallError
from verify.solvers.nearest import least_point
from verify.solvers.newton import descend
from verify.solvers.piecewise import minimise


def precisions(bits: int) -> Iterator[int]:
    while bits <= limits.PRECISION.most:
        yield bits
        bits *= 2


def chebyshev(shape: Shape, digits: int) -> tuple[dict[str, object], Value, list[Value]]:
    """The witness, the radius and the centre. Finer roundings of the norms are tried in turn."""
    for bits in precisions(96):
        witness = _chebyshev_walls(shape, bits)
        with suppress(CertificateError):
            return witness, *check_chebyshev(shape, witness, digits)
    raise UndecidedError("the walls that the largest ball touches were not found")


def _chebyshev_walls(shape: Shape, bits: int) -> dict[str, object]:
    if shape.space.rank == 1:
        return {"circuit": [], "active": []}
    _, offsets, matrix = euclidean(shape)
    normals, size = matrix.tolist(), shape.space.rank - 1
    with ctx.workprec(bits):
        lengths = {
            i: arb(sum(x * x for x in a)).sqrt().mid().fmpq()
            for i, a in enumerate(normals)
            if any(a)
        }
    # In the hull's coordinates z: maximise r, with wall(z) >= r * length. HiGHS starts it off.
    rows = [
        Row([*(-x / s for x in shape.walls[i][1:]), ONE], -shape.walls[i][0] / s, ZERO, None)
        for i, s in lengths.items()
    ]
    best = minimise(Program([*rows, Row([*[ZERO] * size, -ONE], ZERO, ONE, ONE)], size + 1))
    radius = terms(best.theta[-1])[()]
    shrunk = [[radius * s - offsets[i], *normals[i]] for i, s in lengths.items()]
    support = least_point(
        [directions(fmpq_mat([row]))[0] for row in shrunk], matrix.ncols()
    ).support
    numbers = list(lengths)
    return {
        "circuit": [i for i, y in zip(numbers, best.duals, strict=False) if y != 0],
        "active": [numbers[k] for k in support],
    }


def analytic(shape: Shape, inside: Integers, digits: int) -> tuple[dict[str, object], list[Value]]:
    """The witness and the centre, from a point (t, z) inside every wall."""
    start = [fmpq(x, inside[0]) for x in inside[1:]]
    for bits in precisions(4 * digits + 160):
        with ctx.workprec(bits), suppress(CertificateError, DivergenceError, StallError):
            point = _newton(shape.walls, start) if start else []
            texts = [
                x.str(bits * 3 // 10, radius=False) if abs(x) > arb(2) ** (-2 * bits) else "0"
                for x in point
            ]
            witness: dict[str, object] = {"point": texts, "precision": bits + 32}
            centre = check_analytic(shape, witness)
            radii = (x.rad() for x in centre if isinstance(x, arb))
            if all(radius < arb(10) ** -(digits + 10) for radius in radii):
                return witness, centre
    raise UndecidedError("Newton's method did not reach the analytic centre")


def _newton(walls: Sequence[Integers], start: Sequence[fmpq]) -> list[arb]:
    """Minimise minus the sum of the slacks' logarithms, which is not a number outside."""
    offsets, slopes = arb_mat([[w[0]] for w in walls]), arb_mat([list(w[1:]) for w in walls])
    normals = slopes.tolist()

    def inverse_slacks(point: Sequence[arb]) -> list[arb]:
        slacks = (offsets + slopes * arb_mat(len(point), 1, point)).entries()
        return [(1 / s).mid() if s > 0 else arb.nan() for s in slacks]

    def gradient_at(point: Sequence[arb]) -> list[arb]:
        return mids((-arb_mat([inverse_slacks(point)]) * slopes).entries())

    def advice(point: list[arb], gradient: list[arb]) -> tuple[list[arb], bool]:
        scaled = zip(normals, inverse_slacks(point), strict=True)
        pulls = arb_mat([[x * s for x in normal] for normal, s in scaled]).mid()
        step = approximate_solve(pulls.transpose() * pulls, -arb_mat(len(point), 1, gradient))
        gain = abs(ball_dot(gradient, step.entries()).mid())
        return step.entries(), gain < arb(2) ** -(ctx.prec * 3 // 4)

    return descend(gradient_at, advice, [arb(x).mid() for x in start], 100 + ctx.prec)
