"""max(0, 1 + x)."""

from flint import arb

from verify.model.loss import Loss


def _not_smooth(_: arb) -> arb:
    """The hinge has a kink, so it is handled exactly. No ball argument succeeds on nan."""
    return arb.nan()


HINGE = Loss("hinge", lambda x: (1 + x).max(0), _not_smooth, _not_smooth)
