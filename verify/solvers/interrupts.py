"""Ctrl-C during a solve. HiGHS takes the exception for a failed callback, and just returns."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType


@contextmanager
def interruptible() -> Iterator[None]:
    """What the handler of Ctrl-C raises in the block comes out of it, whoever catches it first."""
    usual, raised = signal.getsignal(signal.SIGINT), list[BaseException]()
    if not callable(usual) or threading.current_thread() is not threading.main_thread():
        yield
        return

    def remember(number: int, frame: FrameType | None) -> None:
        try:
            usual(number, frame)
        except BaseException as error:
            raised.append(error)
            raise

    signal.signal(signal.SIGINT, remember)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
        if raised:
            raise raised[0]
