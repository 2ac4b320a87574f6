"""The Chebyshev and the analytic centre (Lemmas 11 and 12 of docs/soundness.md)."""

from collections.abc import Sequence
from typing import NamedTuple

from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

from verify.kernel.regions.linear import matrix_of, positive_dependency
from verify.kernel.regions.shape import Shape
from verify.kernel.values import Value
from verify.kernel.vectors import ball_inverse, dot, length
from verify.kernel.witness import read, require, require_positions, sized
from verify.model import fields, limits
from verify.model.symbolic import ONE, ZERO, Real, atom, ball, sign, total


class Chebyshev(NamedTuple):
    circuit: Sequence[int]
    active: Sequence[int]


class Analytic(NamedTuple):
    point: Sequence[fmpq]
    precision: int


def rows_of(matrix: fmpq_mat, positions: Sequence[int]) -> fmpq_mat:
    width = matrix.ncols()
    return fmpq_mat(len(positions), width, [matrix[i, j] for i in positions for j in range(width)])


def euclidean(shape: Shape) -> tuple[list[fmpq], list[fmpq], fmpq_mat]:
    """The point o of the hull nearest to 0, and each wall as offset + normal . (v - o)."""
    space, walls = shape.space, shape.walls
    start, along = rows_of(space.basis, [0]), rows_of(space.basis, range(1, space.rank))
    dual = (along * along.transpose()).solve(along)
    slopes = fmpq_mat(matrix_of([wall[1:] for wall in walls], space.rank - 1))
    shift = dual * start.transpose()
    offsets = [wall[0] - x for wall, x in zip(walls, (slopes * shift).entries(), strict=True)]
    return (start - shift.transpose() * along).entries(), offsets, slopes * dual


def _root(square: fmpq, classes: Sequence[fmpq]) -> tuple[int, fmpq] | None:
    """The k and q with sqrt(square) = q * sqrt(classes[k])."""
    for k, known in enumerate(classes):
        ratio = square / known
        if ratio.p.is_square() and ratio.q.is_square():
            return k, fmpq(ratio.p.isqrt(), ratio.q.isqrt())
    return None


def check_chebyshev(shape: Shape, given: object, digits: int) -> tuple[Value, list[Value]]:
    """The radius and the centre. Numbers are held as combinations of unrelated square roots."""
    place = "witness.chebyshev"
    circuit, active = read(Chebyshev, given, place)
    origin, offsets, normals = euclidean(shape)
    if shape.space.rank == 1:
        return ZERO, list(origin[1:])
    require_positions([*circuit, *active], len(offsets), place)
    size = shape.space.rank - 1
    require(len(circuit) - 1 <= size >= len(active), place, "lists too many walls")
    weights = positive_dependency([shape.walls[i][1:] for i in circuit], size) or ()
    require(len(weights) > 1, f"{place}.circuit", "these walls do not balance")

    squares = [sum((x * x for x in row), start=ZERO) for row in normals.tolist()]
    classes = [ONE]
    for i in (*circuit, *active):
        classes += [] if _root(squares[i], classes) else [squares[i]]
    roots = [ONE, *(atom("sqrt", square) for square in classes[1:])]
    lengths = fmpq_mat(len(offsets), len(classes))
    apart: list[Real] = [ZERO] * len(offsets)  # The lengths that fall in no class.
    for i, square in enumerate(squares):
        if found := _root(square, classes):
            lengths[i, found[0]] = found[1]
        else:
            apart[i] = atom("sqrt", square)

    def numbers(matrix: fmpq_mat) -> list[Real]:
        return [
            total(r * c for r, c in zip(roots, row, strict=True) if c) for row in matrix.tolist()
        ]

    # The radius is top / bottom, and all that follows is multiplied by bottom.
    top = sum((w * offsets[i] for w, i in zip(weights, circuit, strict=True)), start=ZERO)
    bottom = fmpq_mat([list(weights)]) * rows_of(lengths, circuit)
    needed = lengths * top - fmpq_mat(len(offsets), 1, offsets) * bottom
    touching = rows_of(normals, active)
    require(touching.rank() == len(active), f"{place}.active", "these walls are not independent")
    multipliers = (touching * touching.transpose()).solve(rows_of(needed, active))
    pushing = all(sign(x) >= 0 for x in numbers(multipliers))
    require(pushing, f"{place}.active", "the centre is not proved nearest to 0")
    step = touching.transpose() * multipliers
    slacks = zip(numbers(normals * step - needed), apart, strict=True)
    require(all(sign(x - top * s) >= 0 for x, s in slacks), place, "the ball crosses a wall")
    centre = numbers(step + fmpq_mat(len(origin), 1, origin) * bottom)[1:]
    (divisor,) = numbers(bottom)
    return _quotient(top, divisor, digits), [_quotient(x, divisor, digits) for x in centre]


def _quotient(top: Real, bottom: Real, digits: int) -> Value:
    if isinstance(top, fmpq) and isinstance(bottom, fmpq):
        return top / bottom
    bits = 4 * digits + 128
    while top != 0:
        limits.PRECISION.enforce(bits)
        with ctx.workprec(bits):
            if (value := ball(top) / ball(bottom)).rel_accuracy_bits() > 4 * digits + 64:
                return value
        bits *= 2
    return ZERO


def check_analytic(shape: Shape, given: object) -> list[Value]:
    """Enclose the maximiser of the sum of log(slack), from a point with a short Newton step."""
    place, space = "witness.analytic", shape.space
    witness = read(Analytic, given, place)
    size, walls = space.rank - 1, shape.walls
    point = [ONE, *sized(witness.point, size, place)]
    outer = (fmpq_mat([point]) * space.basis).entries()[1:]
    if not size:
        return list(outer)
    slacks = [dot(map(fmpq, wall), point) for wall in walls]
    require(all(sign(s) > 0 for s in slacks), f"{place}.point", "is not strictly inside")
    bits = fields.integer(witness.precision, f"{place}.precision", 32, limits.PRECISION)
    limits.WORK.enforce(bits * len(walls) * size * size, f"{place}.precision")
    with ctx.workprec(bits):
        pulls = arb_mat([[x / ball(s) for x in w[1:]] for w, s in zip(walls, slacks, strict=True)])
        # In the norm of the inverse Hessian, q is as long as q * dual.
        dual = ball_inverse(pulls.transpose() * pulls) * pulls.transpose()
        decrement = length((arb_mat([[1] * len(walls)]) * pulls * dual).entries())
        require(decrement < 1, f"{place}.point", "is not proved to be near the centre")
        axes = (arb_mat(rows_of(space.basis, range(1, space.rank))).transpose() * dual).tolist()
        reach = decrement / (1 - decrement)
        return [x + arb(0, length(a) * reach) for x, a in zip(outer, axes[1:], strict=True)]
