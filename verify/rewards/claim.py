"""Writing the kernel's findings down as a claim, with enclosures rounded outward."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from math import floor

from flint import arb, ctx, fmpq

from verify.kernel.claim import named_pair, plain_fields
from verify.kernel.findings import Findings, Value
from verify.kernel.problem import Problem
from verify.model import limits
from verify.model.fields import rational
from verify.model.symbolic import ball

_EXACT_BITS = 100  # A longer fraction is easier to read as two decimals.
_SMALLEST_POWER = -4_000  # Python's Fraction reads no more digits than about this.


def enclosure(value: Value, digits: int) -> dict[str, str]:
    """Bounds with a few more digits than asked, padded for other platforms' rounding."""
    if isinstance(value, fmpq) and value.height_bits() <= _EXACT_BITS:
        return {"lower": str(value), "upper": str(value)}
    inside = value if isinstance(value, arb) else _accurate(value, digits)
    with ctx.workprec(max(ctx.prec, 4 * digits + 64)):
        spacing = (inside.abs_upper() / 10 ** (digits + 2)).max(4 * inside.rad())
        power = max(
            floor(float(spacing.max(arb(10) ** _SMALLEST_POWER).log_base(10))), _SMALLEST_POWER
        )
        scaled = inside * arb(10) ** -power
        padded = scaled + arb(0, scaled.rad() + 2.0**-20)
        low, high = int(padded.lower().floor().fmpz()), int(padded.upper().ceil().fmpz())
    if inside < 0:
        high = min(high, 0)
    return {"lower": _decimal(low, power), "upper": _decimal(high, power)}


def _decimal(mantissa: int, power: int) -> str:
    return format(Decimal(f"{mantissa}e{power}"), "g") if mantissa else "0"


def _accurate(value: Value, digits: int) -> arb:
    bits = 4 * digits + 64
    while True:
        with ctx.workprec(bits):
            result = value if isinstance(value, arb) else ball(value)
        if result.rel_accuracy_bits() > 4 * digits + 16 or bits > limits.PRECISION.most:
            return result
        bits *= 2


def _balls(findings: Findings) -> Iterator[arb]:
    values: list[Value | None] = list(findings.violations.values())
    if (optimum := findings.optimum) is not None:
        values += [*optimum.rewards, *optimum.coefficients, optimum.objective]
    return (value for value in values if isinstance(value, arb))


def is_writable(problem: Problem, findings: Findings) -> bool:
    """Whether every ball is tight enough for the digits asked, padding included."""
    scale = 10 ** (problem.question.digits + 2)
    return all(value.rad() * scale < value.abs_lower().max(1) for value in _balls(findings))


def is_sharp(findings: Findings) -> bool:
    """Whether every pair is decided, and even the smallest violation has a few good digits."""
    margins = (m for m in findings.violations.values() if isinstance(m, arb))
    return not findings.undecided and all(m.rel_accuracy_bits() > 30 for m in margins)


def write_claim(problem: Problem, findings: Findings, *, rewards: bool) -> dict[str, object]:
    digits, plain = problem.question.digits, plain_fields(problem, findings)
    claim: dict[str, object] = {
        key: plain[key] for key in ("verdict", "demanded_count", "violation_count") if key in plain
    }

    def table(names: Sequence[str], values: Sequence[Value | None]) -> dict[str, object]:
        entries = zip(names, values, strict=True)
        return {name: None if v is None else enclosure(v, digits) for name, v in entries}

    if problem.question.axiom is not None:
        found = [
            (named_pair(problem, j), enclosure(m, digits)) for j, m in findings.violations.items()
        ]
        found.sort(key=lambda entry: (rational(entry[1]["upper"], ""), entry[0]))
        claim["violations"] = [{"winner": a, "loser": b, "margin": m} for (a, b), m in found]
        claim["undecided_pairs"] = plain["undecided_pairs"]
    if (optimum := findings.optimum) is not None:
        if rewards:
            claim["rewards"] = table(problem.names, optimum.rewards)
        if problem.features.names is not None:
            claim["coefficients"] = table(problem.features.names, optimum.coefficients)
        if optimum.objective is not None:
            claim["objective"] = enclosure(optimum.objective, digits)
    return claim | plain
