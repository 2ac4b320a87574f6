"""The one writer of witnesses, and the choice among a proposer's attempts."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any, TypeAlias, TypeVar

from flint import arb, fmpq, fmpz

from verify.kernel.claim import Enclosed, WorstFirst
from verify.kernel.witness import Proof
from verify.model import limits
from verify.model.errors import CertificateError, LimitError, UndecidedError
from verify.model.fields import rational
from verify.model.symbolic import Atom, Real, Symbolic, terms

Proofs: TypeAlias = Iterator[Proof]
"""Attempts in turn. The next is asked for only if the last was refused or left something open."""

_T = TypeVar("_T")
_SHORT = 10**6  # A fraction with a longer denominator is written as a decimal, if it is one.


class SolverOnlyError(UndecidedError):
    """The solver has an answer, and the kernel cannot show that it is the best."""

    def __init__(self, reason: str, findings: Mapping[str, object]) -> None:
        super().__init__(reason)
        self.findings = findings


def proof(kind: str, precision: int, witness: object = None) -> Proof:
    return kind, {"precision": precision, **(written(witness) or {})}


def written(value: object) -> Any:
    """The JSON form of a witness or of a part of one. Fields at their default are left out."""
    if isinstance(value, fmpq | Symbolic):
        return _formula(value)
    if hasattr(value, "_asdict"):
        defaults, parts = vars(type(value))["_field_defaults"], value._asdict().items()
        return {key: written(x) for key, x in parts if key not in defaults or x != defaults[key]}
    return list(map(written, value)) if isinstance(value, list | tuple) else value


def _formula(value: Real) -> str:
    if isinstance(value, fmpq) and value.q > _SHORT:
        places = value.q.bit_length()
        if (scaled := value * fmpz(10) ** places).q == 1:
            digits = str(scaled).rstrip("0")
            return format(Decimal(f"{digits}e{len(str(scaled)) - len(digits) - places}"), "g")
    return " + ".join(
        "*".join([str(coefficient), *(f"{_written_atom(a)}^{n}" for a, n in monomial)])
        for monomial, coefficient in terms(value).items()
    )


def _written_atom(atom: Atom) -> str:
    if atom.function == "pi":
        return "pi"
    inside = _formula(atom.argument)
    return f"(1/({inside}))" if atom.function == "inverse" else f"{atom.function}({inside})"


def decimal(value: arb, digits: int) -> fmpq:
    """The middle of a ball, to this many digits."""
    if not value.is_finite():
        raise UndecidedError("no minimiser could be enclosed")
    if abs(value.mid()) < arb(10) ** (1 - limits.EXPONENT.most):
        return fmpq(0)
    return rational(value.mid().str(digits, radius=False), "")


def sparse(values: Iterable[tuple[int, Real]]) -> list[tuple[int, Real]]:
    return [(j, value) for j, value in values if value != 0]


def rationals(values: Iterable[Real], purpose: str) -> list[fmpq]:
    """The values, which ``purpose`` needs to be rational."""
    listed = list(values)
    kept = [value for value in listed if isinstance(value, fmpq)]
    if len(kept) < len(listed):
        raise UndecidedError(f"{purpose} needs rational coordinates and weights")
    return kept


def _balls(found: object) -> Iterator[arb]:
    if isinstance(found, Enclosed) and isinstance(found.value, arb):
        yield found.value
    elif isinstance(found, WorstFirst):
        yield from (x for x in found.margins.values() if isinstance(x, arb))
    elif isinstance(found, Mapping):
        for item in found.values():
            yield from _balls(item)


def is_sharp(found: Mapping[str, Any], digits: int) -> bool:
    """Whether all is decided, with digits to spare, and even the smallest violation has a few."""
    scale = 10 ** (digits + 2)
    most = arb(1) / scale
    return (
        found["verdict"] != "undecided"
        and not found.get("undecided_pairs")
        and all(x.rad() < most or x.rad() * scale < x.abs_lower() for x in _balls(found))
        and all(x.rel_accuracy_bits() > 30 for x in _balls(found.get("violations")))
    )


def sharpest(proofs: Proofs, examine: Callable[[Proof], tuple[_T, bool]]) -> _T:
    """What ``examine`` makes of the first proof that it calls sharp, or the last that it takes."""
    taken, reason = [], "no proof was found"
    try:
        for attempt in proofs:
            try:
                result, sharp = examine(attempt)
            except CertificateError as error:
                reason = f"the kernel refused the proposal ({error})"
            except LimitError as error:
                raise UndecidedError(f"the answer is too large to write ({error})") from None
            else:
                taken = [result]
                if sharp:
                    break
    except UndecidedError:
        if not taken:
            raise
    if not taken:
        raise UndecidedError(reason)
    return taken[0]
