"""Which calls have a time limit. ``public`` runs those in another process, which it can end."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic
from typing import NamedTuple, TypeVar

_F = TypeVar("_F", bound=Callable[..., object])
_SLOW_START = 4  # Seconds that a process may need to start on a busy machine.


class Deadline(NamedTuple):
    """Times on the monotonic clock. Work that has nothing to show yet may go on until ``last``."""

    at: float
    last: float
    at_least: float = 0  # Seconds for the first answer, once the process has loaded its modules.

    @classmethod
    def after(cls, seconds: float, at_least: float = 0) -> "Deadline":
        latest = max(seconds, at_least + _SLOW_START if at_least else 0)
        return cls(monotonic() + seconds, monotonic() + latest, at_least)

    def once_started(self) -> "Deadline":
        return self._replace(last=min(self.last, max(self.at, monotonic() + self.at_least)))


class Listener(NamedTuple):
    function: object
    tell: Callable[[object], None]


DEADLINE: ContextVar[Deadline | None] = ContextVar("deadline", default=None)
LISTENER: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """All public calls in the block share this time, except ``save``."""
    token = DEADLINE.set(Deadline.after(seconds))
    try:
        yield
    finally:
        DEADLINE.reset(token)


def time_limited(*, at_least: float = 0) -> Callable[[_F], _F]:
    """Mark a public function whose argument ``time`` is enforced from outside.

    One that also watches the clock itself names the seconds that it gets ``at_least``, for its
    first answer. Those count from when its process has started.
    """

    def mark(function: _F) -> _F:
        vars(function)["least_seconds"] = at_least
        return function

    return mark


def so_far(function: Callable[..., object], answer: Callable[[], object]) -> None:
    """Say what ``function`` returns if it is stopped from now on.

    This does nothing unless that very function was called with a limit. One that merely calls it
    must not return its answer.
    """
    if (listener := LISTENER.get()) is not None and listener.function is function:
        found = answer()
        if found is not None:
            listener.tell(found)
