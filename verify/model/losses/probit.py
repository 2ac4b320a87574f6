"""Minus the logarithm of the normal tail beyond x."""

from flint import arb

from verify.model.loss import Loss
from verify.model.symbolic import log_ball


def _normal_tail(x: arb) -> arb:
    return (x / arb(2).sqrt()).erfc() / 2


def _hazard(x: arb) -> arb:
    return (-x * x / 2).exp() / (2 * arb.pi()).sqrt() / _normal_tail(x)


def _probit_curvature(x: arb) -> arb:
    hazard = _hazard(x)
    return hazard * (hazard - x)


PROBIT = Loss(
    "probit", lambda x: -log_ball(_normal_tail(x)), _hazard, _probit_curvature, increasing=True
)
