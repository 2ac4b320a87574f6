"""Newton's method in floats for ill-conditioned features, after a change of variables in balls."""

import logging
from collections.abc import Callable, Sequence

import numpy as np
from flint import arb, arb_mat, ctx
from scipy.linalg import solve_triangular

from verify.kernel.features import PolynomialFeatures
from verify.solvers.floats import Array, FloatNewton, to_floats
from verify.solvers.hessian import Hessian, mids
from verify.solvers.line_search import StallError
from verify.solvers.threads import one_thread

_log = logging.getLogger(__name__)
_ROUNDS = 40
_FLOOR = 1e-14  # Each round can resolve about this ratio of singular values.


class WhitenedNewton(FloatNewton):
    """theta = change * z, where the features in z are nearly orthonormal. There is no ridge."""

    def __init__(self, hessian: Hessian, features: PolynomialFeatures) -> None:
        objective, frame, self._links = hessian.objective, hessian.frame(), hessian.links
        super().__init__(objective, lambda: self.table.shape[1])
        rows, width = features.balls().tolist(), features.width
        shifted = [
            a - b
            for row, c in zip(rows, self.component, strict=True)
            for a, b in zip(row, rows[c], strict=True)
        ]
        self._exact = arb_mat(features.size, width, shifted).mid()
        if frame is None:
            self._change = arb_mat([[i == j for i in range(width)] for j in range(width)])
        else:
            self._change = frame.transpose()
        with one_thread(), np.errstate(all="ignore"):
            self.table = self._whiten(self._exact if frame is None else self._exact * self._change)
            self._rows, self._inverse = None, np.linalg.pinv(self.table)

    def _whiten(self, table: arb_mat) -> Array:
        size = table.ncols()
        for _ in range(_ROUNDS):
            floats = to_floats(table.entries()).reshape(-1, size)
            lengths = np.linalg.norm(floats, axis=0)
            if not (np.isfinite(lengths) & (lengths > 0)).all():
                break
            triangle = np.linalg.qr(np.vstack([floats / lengths, _FLOOR * np.eye(size)]), mode="r")
            if np.linalg.cond(triangle) < 10:
                return floats
            inverse = solve_triangular(triangle, np.eye(size)) / lengths[:, None]
            step = arb_mat(size, size, inverse.ravel().tolist())
            table, self._change = (table * step).mid(), (self._change * step).mid()
        raise StallError("the features could not be whitened in floating point")

    def _lowered(self, theta: Sequence[arb]) -> list[arb]:
        rewards = mids((self._exact * arb_mat(len(theta), 1, theta)).entries())
        if (scale := max(map(abs, rewards))) == 0:
            return [arb(0)] * self.table.shape[1]
        return [
            scale * z for z in (self._inverse @ to_floats([r / scale for r in rewards])).tolist()
        ]

    def _lifted(self, z: Sequence[arb]) -> list[arb]:
        return mids((self._change * arb_mat(len(z), 1, z)).entries())

    def minimise(self, start: Sequence[arb], ridge: arb) -> list[arb]:
        return self._lifted(super().minimise(self._lowered(start), ridge))

    def largest_margin(self, theta: Sequence[arb]) -> arb:
        return super().largest_margin(self._lowered(theta))

    def solver(self, theta: Sequence[arb], ridge: arb) -> Callable[[Sequence[arb]], list[arb]]:
        solve = super().solver(self._lowered(theta), ridge)
        return lambda v: self._lifted(solve((arb_mat(1, len(v), v) * self._change).entries()))

    def refined(self, theta: list[arb], bits: int) -> list[arb]:
        """Steps with one float Hessian, until the margins are good to about this many bits.

        Errors in the forces are not magnified in z, so each pass uses only the bits that it gains.
        """
        objective, solve, good = self.objective, self.solver(theta, arb(0)), 40
        self._links.terms()  # At the full precision, once.
        while good < bits:
            _log.info("Refining the minimiser from %d bits", good)
            rewards = mids(objective.features.rewards(theta))
            with ctx.workprec(good + 96):
                net = self._links.net_forces(rewards)
            step = solve(mids(objective.features.combine_balls(mids(net))))
            theta = mids([t - s for t, s in zip(theta, step, strict=True)])
            change = self.largest_margin(step)
            if not change < arb(2) ** (20 - good):
                raise StallError("the float Hessian is too rough")
            good = 40 - int(change.max(arb(2) ** -(good + 20)).log_base(2).mid().floor().fmpz())
        return theta
