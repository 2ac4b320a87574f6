"""log(1 + exp(x))."""

from flint import arb

from verify.model.loss import Loss
from verify.model.symbolic import log_ball

BRADLEY_TERRY = Loss(
    "bradley-terry",
    lambda x: x.exp().log1p() if isinstance(x, arb) else log_ball(1 + x.exp()),
    lambda x: 1 / (1 + (-x).exp()),
    lambda x: 1 / (2 + 2 * x.cosh()),
    increasing=True,
    balanced=True,
)
