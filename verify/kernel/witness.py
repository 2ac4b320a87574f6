"""Readers for the entries of a witness, and the way a checker refuses."""

from collections.abc import Iterator
from contextlib import contextmanager

from flint import fmpq

from verify.kernel.problem import Problem
from verify.model import fields
from verify.model.errors import CertificateError, InputError, LimitError, UndecidedError, within
from verify.model.formulas import Formula
from verify.model.symbolic import Real


def require(proved: bool, field: str, reason: str) -> None:
    """Refuse unless ``proved``. A ball comparison that is false is not proved."""
    if not proved:
        raise CertificateError(field, reason)


@contextmanager
def refusing() -> Iterator[None]:
    """A malformed or inconclusive part of a witness or a claim is a refusal."""
    try:
        yield
    except LimitError:
        raise
    except InputError as error:
        raise CertificateError(error.place, error.reason) from None
    except UndecidedError as error:
        raise CertificateError("witness", str(error)) from None


def real(value: object, place: str) -> Real:
    """A rational, or a formula such as ``1/2+3*sqrt(5)``."""
    if (number := fields.number_or_none(value, place)) is not None:
        return number
    text = fields.text(value, place)
    with within(place):
        return Formula(text, ()).evaluate({})


def point(problem: Problem, value: object, place: str) -> list[Real]:
    return [real(entry, place) for entry in fields.sequence(value, place, problem.features.width)]


def not_negative(value: object, place: str) -> fmpq:
    number = fields.rational(value, place)
    require(number >= 0, place, "must not be negative")
    return number


def position(problem: Problem, value: object, place: str) -> int:
    """The position of a comparison."""
    return fields.integer(value, place, 0, len(problem.pairs) - 1)


def sparse(problem: Problem, value: object, place: str) -> dict[int, Real]:
    """A list of [position of a comparison, number]."""
    entries = [fields.sequence(entry, place, 2) for entry in fields.sequence(value, place)]
    return {position(problem, j, place): real(number, place) for j, number in entries}
