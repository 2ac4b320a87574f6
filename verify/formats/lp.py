"""A region in the LP format that HiGHS, CPLEX, Gurobi and GLPK read."""

from collections.abc import Sequence
from decimal import Context, Decimal

from flint import fmpz

from verify.formats.ine import closure_notes
from verify.formats.written import Written, one_line, wrapped
from verify.model.system import System

_LARGEST_INTEGER = 10**6  # A row with a larger one is scaled down, to suit solvers' tolerances.
_DIGITS = 17  # Solvers read floats, which hold no more.
_NEGLIGIBLE = Decimal("1e-9")  # HiGHS takes a coefficient of this size for 0.


def lp_text(system: System) -> Written:
    """The rows as constraints r1, r2, ... on x1, x2, ..., with the objective 0."""
    names = [f"x{i + 1}" for i in range(len(system.features))]
    constraints, rounded, faint = [], 0, 0
    for number in range(1, len(system.rows) + 1):
        (constant, *slopes), exact = _decimals(system.homogeneous(number))
        rounded += not exact
        faint += any(0 < x.copy_abs() <= _NEGLIGIBLE for x in slopes)
        terms = [f"{x:+g}\xa0{name}" for x, name in zip(slopes, names, strict=True) if x]
        relation = "=" if number in system.equations else ">="
        bound = f"{constant.copy_negate():g}" if constant else "0"
        left = " ".join(terms) or "0\xa0x1"
        constraints += wrapped(f" r{number}: {left} {relation}\xa0{bound}", 3)
    notes = closure_notes(system)
    if rounded:
        notes.append(f"The numbers in {rounded:,} of the rows are rounded to {_DIGITS} digits.")
    if faint:
        notes.append(f"{faint:,} of the rows have a coefficient so small that solvers ignore it.")
    renamed = [(x, name) for x, name in zip(names, system.features, strict=True) if x != name]
    if renamed:
        notes.append("The variables are x1, x2, ...; the features' names are in comments only.")
    lines = [
        *(f"\\ {note}" for note in notes),
        *(f"\\ {x} is {one_line(name)[:100]}" for x, name in renamed),
        "Minimize",
        *wrapped(" objective: " + " ".join(f"+0\xa0{x}" for x in names), 3),
        "Subject To",
        *constraints,
        "Bounds",
        *(f" -1 <= {x} <= 1" if system.comparisons else f" {x} free" for x in names),
        "End",
    ]
    return Written("\n".join(lines) + "\n", tuple(notes))


def _decimals(entries: Sequence[int]) -> tuple[list[Decimal], bool]:
    """A positive multiple of the row (b, a), and whether it is exact."""
    largest = max(map(abs, entries[1:])) or abs(entries[0])
    shift = len(str(fmpz(largest))) - 1 if largest > _LARGEST_INTEGER else 0
    context = Context(prec=_DIGITS)
    exact = all(context.plus(Decimal(x)) == x for x in entries)
    return [context.scaleb(Decimal(x), -shift) for x in entries], exact
