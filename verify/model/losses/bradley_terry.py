"""log(1 + exp(x))."""

from flint import arb

from verify.model.loss import Loss
from verify.model.symbolic import log_ball

_ONE = arb(1)  # Quicker than converting 1 for each comparison.

BRADLEY_TERRY = Loss(
    "bradley-terry",
    lambda x: x.exp().log1p() if isinstance(x, arb) else log_ball(1 + x.exp()),
    lambda x: _ONE / ((-x).exp() + _ONE),
    lambda x: 1 / (2 + 2 * x.cosh()),
    increasing=True,
    balanced=True,
)
