"""The exceptions that the package raises on purpose."""

from collections.abc import Iterator
from contextlib import contextmanager


class AxiomcertError(Exception):
    """The root of every exception in this package."""


class InputError(AxiomcertError, ValueError):
    """The input cannot be used. ``place`` says where, and ``reason`` says why."""

    def __init__(self, place: str, reason: str) -> None:
        super().__init__(place, reason)
        self.place, self.reason = place, reason

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}" if self.place else self.reason


class LimitError(InputError):
    """The input is past one of the stated limits."""


class CertificateError(AxiomcertError):
    """A certificate's claim does not follow. ``field`` names the part at fault."""

    def __init__(self, field: str, reason: str) -> None:
        super().__init__(field, reason)
        self.field, self.reason = field, reason

    def __str__(self) -> str:
        return f"{self.field}: {self.reason}"


class UndecidedError(AxiomcertError):
    """A step could be neither proved nor refuted."""


def placed(error: InputError, place: str) -> InputError:
    return type(error)(": ".join(part for part in (place, error.place) if part), error.reason)


@contextmanager
def within(place: str) -> Iterator[None]:
    """Put ``place`` in front of the place of any InputError raised in the block."""
    try:
        yield
    except InputError as error:
        raise placed(error, place) from None


def quoted(value: object) -> str:
    """Show a user's value in a message: escaped, on one line, and short."""
    shown = repr(value)
    return shown if len(shown) <= 80 else f"{shown[:60]}...{shown[-12:]}"
