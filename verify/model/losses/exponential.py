"""exp(x)."""

from flint import arb

from verify.model.loss import Loss


def _exp(x: arb) -> arb:
    return x.exp()


EXPONENTIAL = Loss("exponential", _exp, _exp, _exp, increasing=True)
