"""Numbers that are known exactly or by a ball, and what can be said of their signs."""

from enum import Enum
from typing import NoReturn, TypeAlias

from flint import arb

from verify.model.symbolic import Real, ball, sign

Value: TypeAlias = Real | arb
"""A number known exactly, or a ball that contains it."""


class Truth(Enum):
    """What is proved of a statement. It is no bool, so that unknown cannot pass for no."""

    YES = "yes"
    NO = "no"
    UNKNOWN = "unknown"

    def __bool__(self) -> NoReturn:
        raise TypeError("compare a Truth with YES, NO or UNKNOWN")


YES, NO, UNKNOWN = Truth.YES, Truth.NO, Truth.UNKNOWN


def as_ball(value: Value) -> arb:
    return value if isinstance(value, arb) else ball(value)


def minus(left: Value, right: Value) -> Value:
    if isinstance(left, arb) or isinstance(right, arb):
        return as_ball(left) - as_ball(right)
    return left - right


def is_met(margin: Value, tie_allowed: bool) -> Truth:
    """Whether a margin is high enough."""
    order = margin if isinstance(margin, arb) else sign(margin)
    if order >= 0 if tie_allowed else order > 0:
        return YES
    return NO if (order < 0 if tie_allowed else order <= 0) else UNKNOWN
