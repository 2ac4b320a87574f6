"""How far the minimiser is from a point with a small gradient (Lemma 14 of docs/soundness.md)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from flint import arb, arb_mat

from verify.kernel.free import laplacian
from verify.kernel.profile import Pair
from verify.kernel.vectors import length
from verify.kernel.witness import require
from verify.model import limits
from verify.model.losses import Loss


def _frame(hessian: arb_mat) -> arb_mat:
    """Roughly the inverse of a Cholesky factor. Any matrix would be sound."""
    size = hessian.nrows()
    frame, rest = [], [[arb(i == j) for j in range(size)] for i in range(size)]
    for _ in range(size):
        first = arb_mat([rest.pop(0)])
        pulled = (hessian * first.transpose()).mid()
        scale = 1 / abs((first * pulled)[0, 0]).sqrt()
        frame.append((first * scale).mid().entries())
        if rest:
            rest = (arb_mat(rest) - arb_mat(rest) * pulled * first * (scale * scale)).mid().tolist()
    return arb_mat(frame).transpose()


@dataclass(frozen=True)
class Bowl:
    """The function G near the witness's point. Each ball holds for all values in the cell.

    Its tables have a row for each candidate.
    """

    leeway: ClassVar[int] = 2  # The ball that is tried, over the distance that is expected.

    pairs: Sequence[Pair]
    loss: Loss
    weights: Sequence[arb]
    arguments: Sequence[arb]
    stiffness: arb  # The ridge plus the multiplier.

    def _pulled(self, rows: arb_mat, curvatures: Sequence[arb]) -> arb_mat:
        return laplacian(dict(zip(self.pairs, curvatures, strict=True)), rows.nrows()) * rows

    def _reaches(self, rows: arb_mat, radius: arb) -> list[arb]:
        """How far each argument moves, for |u| up to the radius."""
        reach = [length(row) * radius for row in rows.tolist()]
        return [reach[a] + reach[b] for a, b in self.pairs]

    def _hessian(
        self, rows: arb_mat, frame: arb_mat, curvatures: Sequence[arb], ridge: arb
    ) -> arb_mat:
        return rows.transpose() * self._pulled(rows, curvatures) + frame.transpose() * frame * ridge

    def frame(self, table: arb_mat) -> arb_mat:
        """A matrix T that makes the Hessian in u nearly the identity, where T*u moves the point."""
        identity = arb_mat([[i == j for j in range(table.ncols())] for i in range(table.ncols())])
        rough = [
            (w.mid() * self.loss.curvature(x.mid()).mid()).mid()
            for w, x in zip(self.weights, self.arguments, strict=True)
        ]
        return _frame(self._hessian(table.mid(), identity, rough, self.stiffness.mid()).mid())

    def distance(self, rows: arb_mat, frame: arb_mat, pull: arb, slack: arb | None) -> arb:
        """A bound on |u| at any minimiser.

        ``rows`` are the features times T, and ``pull`` bounds the gradient in u. With a norm
        bound, ``slack`` bounds the multiplier times the room that is left.
        """

        def within(curvature: arb) -> arb:
            if slack is None:
                return pull / curvature
            return 2 * pull / curvature + (slack / curvature).sqrt()

        radius = (self.leeway * within(arb(1))).upper() + arb(2) ** -limits.PRECISION.most
        least = [
            (w.lower().max(0) * self.loss.curvature(x + arb(0, reach)).lower().max(0)).lower()
            for w, x, reach in zip(
                self.weights, self.arguments, self._reaches(rows, radius), strict=True
            )
        ]
        matrix = self._hessian(rows, frame, least, self.stiffness.lower()).tolist()
        discs = [row[i] - sum(map(abs, row[:i] + row[i + 1 :])) for i, row in enumerate(matrix)]
        curves = all(disc > 0 for disc in discs)
        require(curves, "witness.theta", "the loss is not proved to curve enough")
        found = within(min(disc.lower() for disc in discs))
        require(found < radius, "witness.theta", "is not proved to stay near the minimiser")
        return found.upper()


class TightBowl(Bowl):
    """Its tables have a row for each comparison. That costs more, and serves far larger cells."""

    leeway = 4

    def _pulled(self, rows: arb_mat, curvatures: Sequence[arb]) -> arb_mat:
        scaled = zip(curvatures, rows.tolist(), strict=True)
        return arb_mat(rows.nrows(), rows.ncols(), [c * x for c, row in scaled for x in row])

    def _reaches(self, rows: arb_mat, radius: arb) -> list[arb]:
        return [length(row) * radius for row in rows.tolist()]
