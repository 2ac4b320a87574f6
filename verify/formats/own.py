"""A user's own axiom and rule. Their answers become data in the question, and only that counts."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from verify.formats.demands import DemandList, read_demands
from verify.formats.trained import read_values
from verify.model import fields
from verify.model.errors import InputError, within
from verify.model.instance import Instance
from verify.model.question import Question

Function: TypeAlias = Callable[[Instance], Any]


class OwnCodeError(InputError):
    """A user's function raised, or gave what cannot be used."""


def function_option(given: Any, name: str) -> Function | None:
    if given is not None and not callable(given):
        raise fields.expected("a function of an instance", given, f"the option {name}")
    return given  # type: ignore[no-any-return]


def _title(role: str, function: Function) -> str:
    return f"the {role} {getattr(function, '__name__', type(function).__name__)!r}"


def raised(error: Exception) -> str:
    return f"raised {type(error).__name__}" + (f": {error}" if str(error) else "")


def is_from_hypothesis(error: Exception) -> bool:
    """That of ``assume`` must get through, to discard the example."""
    return type(error).__name__ == "UnsatisfiedAssumption"


def called(role: str, function: Function, instance: Instance) -> Any:
    """What the function gives. An error keeps the function's own as its cause."""
    try:
        value = function(instance)
        return list(value) if isinstance(value, Iterator) else value
    except Exception as error:
        if is_from_hypothesis(error):
            raise
        raise OwnCodeError(_title(role, function), raised(error)) from error


@contextmanager
def _reading(role: str, function: Function, value: object) -> Iterator[None]:
    try:
        with within(f"the result of {_title(role, function)}"):
            if value is None:
                raise InputError("", "is None; is a return statement missing?")
            yield
    except InputError as error:
        raise OwnCodeError(error.place, error.reason) from None


@dataclass(frozen=True)
class Own:
    """``demands`` take the place of the axiom's pairs, and a ``trainer`` that of the optimum."""

    demands: DemandList | Function | None = None
    trainer: Function | None = None

    def __bool__(self) -> bool:
        return self.demands is not None or self.trainer is not None

    @property
    def runs_code(self) -> bool:
        return callable(self.demands) or self.trainer is not None

    def asking(self, instance: Instance, question: Question) -> Question:
        """The question about this instance. Each function is called once."""
        if isinstance(self.demands, DemandList):
            question = replace(question, demands=self.demands.among(instance.candidates))
        elif self.demands is not None:
            pairs = called("axiom", self.demands, instance)
            with _reading("axiom", self.demands, pairs):
                demands = read_demands(pairs, "").among(instance.candidates)
            question = replace(question, demands=demands)
        if self.trainer is not None:
            values = called("trainer", self.trainer, instance)
            with _reading("trainer", self.trainer, values):
                rewards = read_values(values, list(instance.candidates), "rewards", None)
            question = replace(question, rewards=rewards)
        return question
