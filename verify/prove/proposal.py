"""A witness on its way to the kernel, and the text of the numbers in it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from flint import fmpq

from verify.kernel.findings import Findings
from verify.kernel.kinds import derive
from verify.kernel.problem import Problem
from verify.model.errors import UndecidedError
from verify.model.symbolic import Atom, Real, terms


@dataclass(frozen=True)
class Proof:
    """A witness that the kernel has accepted, with what it found."""

    kind: str
    witness: Mapping[str, object]
    findings: Findings


class SolverOnlyError(UndecidedError):
    """The solver has an answer, and the kernel cannot show that it is the best."""

    def __init__(self, reason: str, findings: Findings) -> None:
        super().__init__(reason)
        self.findings = findings


def submit(problem: Problem, kind: str, precision: int, **parts: object) -> Proof:
    """Hand a witness to the kernel, which raises CertificateError if it proves nothing."""
    witness = {"precision": precision, **parts}
    return Proof(kind, witness, derive(problem, kind, witness))


def written(value: Real) -> str:
    """A formula that reads back as the value."""
    parts = (
        "*".join([str(coefficient), *(f"{_written_atom(a)}^{n}" for a, n in monomial)])
        for monomial, coefficient in terms(value).items()
    )
    return " + ".join(parts)


def _written_atom(atom: Atom) -> str:
    if atom.function == "pi":
        return "pi"
    inside = written(atom.argument)
    return f"(1/({inside}))" if atom.function == "inverse" else f"{atom.function}({inside})"


def written_vector(values: Iterable[Real]) -> list[str]:
    return [written(value) for value in values]


def written_sparse(values: Iterable[tuple[int, Real]]) -> list[list[int | str]]:
    return [[j, written(value)] for j, value in values if value != 0]


def rationals(values: Iterable[Real], purpose: str) -> list[fmpq]:
    """The values, which ``purpose`` needs to be rational."""
    listed = list(values)
    kept = [value for value in listed if isinstance(value, fmpq)]
    if len(kept) < len(listed):
        raise UndecidedError(f"{purpose} needs rational coordinates and weights")
    return kept
