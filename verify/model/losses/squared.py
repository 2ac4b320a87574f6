"""(1 + x)^2."""

from flint import arb

from verify.model.loss import Loss

SQUARED = Loss(
    "squared", lambda x: (1 + x) * (1 + x), lambda x: 2 * (1 + x), lambda _: arb(2), balanced=True
)
