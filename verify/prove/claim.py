"""Writing the kernel's findings down as a claim, with enclosures rounded outward."""

from collections.abc import Iterator, Sequence

from flint import arb

from verify.formats.enclosures import enclosure
from verify.kernel.claim import named_pair, plain_fields
from verify.kernel.findings import Findings
from verify.kernel.outcome import Value
from verify.kernel.problem import Problem
from verify.model.fields import rational


def _balls(findings: Findings) -> Iterator[arb]:
    values: list[Value | None] = list(findings.violations.values())
    if (optimum := findings.optimum) is not None:
        values += [*optimum.rewards, *(optimum.coefficients or ()), optimum.objective]
    return (value for value in values if isinstance(value, arb))


def is_writable(problem: Problem, findings: Findings) -> bool:
    """Whether every ball is tight enough for the digits asked, padding included."""
    scale = 10 ** (problem.question.digits + 2)
    most = arb(1) / scale
    return all(x.rad() < most or x.rad() * scale < x.abs_lower() for x in _balls(findings))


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
        found.sort(key=lambda entry: entry[0])  # Two stable sorts compare fewer rationals.
        found.sort(key=lambda entry: rational(entry[1]["upper"], ""))
        claim["violations"] = [{"winner": a, "loser": b, "margin": m} for (a, b), m in found]
        claim["undecided_pairs"] = plain["undecided_pairs"]
    if (optimum := findings.optimum) is not None:
        if rewards:
            claim["rewards"] = table(problem.names, optimum.rewards)
        if problem.features.names is not None and optimum.coefficients is not None:
            claim["coefficients"] = table(problem.features.names, optimum.coefficients)
        if optimum.objective is not None:
            claim["objective"] = enclosure(optimum.objective, digits)
    return claim | plain
