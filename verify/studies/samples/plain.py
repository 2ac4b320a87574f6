"""The plain bound, from the worst gradient and the least curvature in a ball, for comparison."""

from flint import arb, ctx

from verify.model.losses import BRADLEY_TERRY
from verify.model.rationals import to_fmpq
from verify.results.uniform_sizes import UniformSizes
from verify.results.verdicts import Enclosure


def _ball(ends: Enclosure) -> arb:
    return arb(to_fmpq(ends.lower)).union(arb(to_fmpq(ends.upper)))


def plain_size(sizes: UniformSizes, goal: str) -> arb:
    """For the same angle as the size "po", "po_in_span" or "near", in two or more dimensions."""
    if sizes.length is None:
        raise ValueError("there is no limit")
    with ctx.workprec(128):
        n, delta, length = sizes.dimension, to_fmpq(sizes.delta), _ball(sizes.length)
        radius = length * _ball(sizes.constants[goal]["sine"])
        least = BRADLEY_TERRY.curvature(length + radius)
        for_gradient: arb = 8 * n**2 * arb(4 / delta).log() / (least * radius) ** 2
        return for_gradient.max(2 * n * arb(2 * n / delta).log() / (1 - arb(2).log()))
