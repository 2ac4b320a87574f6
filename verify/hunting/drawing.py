"""A search among the instances that a user's Hypothesis strategy draws."""

import logging
import time
from collections.abc import Callable
from itertools import count
from math import isfinite
from typing import Any

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis.errors import Unsatisfiable
from hypothesis.strategies import SearchStrategy

from verify.formats.documents import to_dict
from verify.formats.own import OwnCodeError, is_from_hypothesis, raised
from verify.hunting.sieve import Sieve
from verify.model import fields
from verify.model.errors import InputError
from verify.model.instance import Instance

_log = logging.getLogger(__name__)
PLACE = "the option strategy"
_SETTINGS = hypothesis.settings(
    max_examples=300,  # Half are drawn blindly. The rest climb towards the least margin.
    phases=[Phase.generate, Phase.target],
    database=None,
    deadline=None,
    derandomize=False,
    report_multiple_bugs=False,
    suppress_health_check=list(HealthCheck),
    verbosity=Verbosity.quiet,
)


class _Stop(BaseException):
    """Hypothesis would take an Exception for a failure, and replay it."""


def draw_until_found(
    strategy: Any, prepared: Callable[[Any], Instance], sieve: Sieve, seed: int, deadline: float
) -> bool:
    """Feed the sieve until a find, or a round with nothing new. False if the time ran out first."""
    if not isinstance(strategy, SearchStrategy):
        raise fields.expected("a Hypothesis strategy, such as instances()", strategy, PLACE)
    margins: dict[int, float] = {}

    def examine(drawn: Any) -> None:
        try:
            instance = prepared(drawn)
            if (key := hash(str(to_dict(instance)))) not in margins:
                margins[key] = sieve.examine(instance)
        except Exception as error:
            if is_from_hypothesis(error):
                raise
            raise _Stop(error) from None
        _log.info("Your strategy: %s instances so far", f"{len(margins):,}")
        if sieve.found or time.monotonic() > deadline:
            raise _Stop(None)
        if isfinite(margin := margins[key]):
            hypothesis.target(-margin / (1 + margin))

    for number in count():
        before = len(margins)
        _round(strategy, examine, f"{seed}/{number}")
        if sieve.refusal is not None and sieve.counts["refused"] == sieve.counts["tried"]:
            raise sieve.refusal
        if sieve.found is None and time.monotonic() > deadline:
            return False
        if sieve.found or len(margins) == before:
            break
    return True


def _round(strategy: SearchStrategy[Any], examine: Callable[[Any], None], seed: str) -> None:
    def each(drawn: Any) -> None:  # The decorators mark the function that they are given.
        examine(drawn)

    failure = None
    try:
        hypothesis.seed(seed)(_SETTINGS(hypothesis.given(strategy)(each)))()
    except _Stop as stop:
        (failure,) = stop.args
    except Unsatisfiable:
        raise InputError(PLACE, "draws nothing; loosen its filters") from None
    except Exception as error:
        raise OwnCodeError(PLACE, raised(error)) from error
    if failure is not None:
        raise failure
