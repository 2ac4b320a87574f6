"""Violations that stay in arrays, and become names and decimals only when they are read."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from flint import arb

from verify.kernel.claim import WorstFirst
from verify.kernel.values import Value
from verify.kernel.witness import require
from verify.model.fields import FrozenDict
from verify.model.lazy import Lazy
from verify.model.symbolic import ZERO


class Violations(Lazy[Mapping[str, object]], WorstFirst):
    """Both a finding and the claim that states it. Each margin is within its radius of its middle.

    The stated bounds are twice as far out, for another machine's arithmetic.
    """

    def __init__(
        self, named: Callable[[int], tuple[str, str]], middles: Any, radii: Any, digits: int
    ) -> None:
        Lazy.__init__(self, len(middles), self._stated)
        self._named, self._middles, self._radii = named, middles, radii
        # Two floats further out: one for this rounding, and one for the decimal that is printed.
        self._lower, self._upper = (
            np.nextafter(np.nextafter(middles + side * 2 * radii, side * np.inf), side * np.inf)
            for side in (-1, 1)
        )
        self._upper = np.minimum(self._upper, 0.0)
        self._lower[(middles == 0) & (radii == 0)] = 0.0
        spread = self._upper - self._lower + 2 * np.spacing(-self._lower)
        narrow = 1.01 * spread * 10.0**digits <= np.maximum(1, -self._lower)
        require(narrow.all(), "claim.violations", f"are too wide for {digits} digits")

    @cached_property
    def _order(self) -> list[int]:
        uppers = self._upper.tolist()
        order: list[int] = np.argsort(self._upper).tolist()
        if len(set(uppers)) < len(uppers):
            order.sort(key=lambda k: (uppers[k], self._named(k)))
        return order

    def _stated(self, place: int) -> Mapping[str, object]:
        winner, loser = self._named(k := self._order[place])
        lower, upper = (repr(float(x[k])) if x[k] else "0" for x in (self._lower, self._upper))
        return FrozenDict(winner=winner, loser=loser, margin=FrozenDict(lower=lower, upper=upper))

    @property
    def margins(self) -> Mapping[tuple[str, str], Value]:  # type: ignore[override]
        """For the comparison with a claim that somebody else has worded."""
        balls = zip(self._middles.tolist(), self._radii.tolist(), strict=True)
        return {self._named(k): arb(x, r) if r else ZERO for k, (x, r) in enumerate(balls)}
