"""Compare every field of a claim with the kernel's own findings."""

from collections.abc import Mapping, Sequence

from flint import arb, fmpq

from verify.kernel.findings import Findings
from verify.kernel.outcome import Value
from verify.kernel.problem import Problem
from verify.kernel.witness import require
from verify.model import fields
from verify.model.errors import quoted
from verify.model.symbolic import sign

LISTED_REWARDS = 5_000
"""With more candidates than this, a claim may leave the rewards out."""


def lists_rewards(problem: Problem, asked: bool) -> bool:
    return asked or len(problem.names) <= LISTED_REWARDS


def plain_fields(problem: Problem, findings: Findings) -> dict[str, object]:
    """The part of a claim that holds no enclosure."""
    claim: dict[str, object] = {"verdict": findings.verdict}
    if problem.question.axiom is not None:
        claim["demanded_count"] = len(problem.demanded)
        claim["violation_count"] = len(findings.violations)
        claim["undecided_pairs"] = [
            {"winner": winner, "loser": loser}
            for winner, loser in sorted(named_pair(problem, j) for j in findings.undecided)
        ]
    if findings.ranking is not None:
        claim["ranking"] = [problem.names[c] for c in findings.ranking]
    if findings.cost is not None:
        claim["cost"] = str(findings.cost)
    return {**claim, "assumptions": problem.assumptions}


def named_pair(problem: Problem, j: int) -> tuple[str, str]:
    winner, loser = problem.pairs[j]
    return problem.names[winner], problem.names[loser]


def check_claim(problem: Problem, findings: Findings, claim: Mapping[str, object]) -> None:
    """Raise CertificateError unless the findings imply the whole claim."""
    plain = plain_fields(problem, findings)
    for key, found in plain.items():
        stated, truth = claim.get(key), fields.frozen(found, key)
        same = type(stated) is type(truth) and stated == truth
        require(same, f"claim.{key}", f"the witness gives {quoted(found)}, not {quoted(stated)}")
    checked, optimum, digits = set(plain), findings.optimum, problem.question.digits
    if problem.question.axiom is not None:
        _check_violations(problem, findings, claim.get("violations"))
        checked.add("violations")
    if optimum is not None:
        if lists_rewards(problem, "rewards" in claim):
            _check_table(claim, "rewards", problem.names, optimum.rewards, digits)
            checked.add("rewards")
        if problem.features.names is not None and optimum.coefficients is not None:
            _check_table(
                claim, "coefficients", problem.features.names, optimum.coefficients, digits
            )
            checked.add("coefficients")
        if optimum.objective is not None:
            check_enclosure(claim.get("objective"), optimum.objective, digits, "claim.objective")
            checked.add("objective")
    for key in claim:
        require(key in checked, "claim", f"nothing supports the key {quoted(key)}")


def _check_violations(problem: Problem, findings: Findings, given: object) -> None:
    margins = {named_pair(problem, j): margin for j, margin in findings.violations.items()}
    order = []
    for i, entry in enumerate(fields.sequence(given, "claim.violations", len(margins))):
        place = f"claim.violations[{i}]"
        keys = fields.record(entry, place, ["winner", "loser", "margin"])
        pair = fields.text(keys["winner"], place), fields.text(keys["loser"], place)
        require(pair in margins, place, "is not a proved violation, or is listed twice")
        digits = problem.question.digits
        upper = check_enclosure(keys["margin"], margins.pop(pair), digits, f"{place}.margin")
        order.append((upper, pair))
    require(order == sorted(order), "claim.violations", "must be sorted by upper bound and name")


def _check_table(
    claim: Mapping[str, object],
    key: str,
    names: Sequence[str],
    values: Sequence[Value | None],
    digits: int,
) -> None:
    stated = fields.mapping(claim.get(key), f"claim.{key}")
    require(stated.keys() == set(names), f"claim.{key}", "does not have exactly the right names")
    for name, value in zip(names, values, strict=True):
        place = f"claim.{key}[{quoted(name)}]"
        if value is None:
            require(stated[name] is None, place, "is undetermined, so it must be null")
        else:
            check_enclosure(stated[name], value, digits, place)


def is_narrow(lower: fmpq, upper: fmpq, digits: int) -> bool:
    return (upper - lower) * fmpq(10) ** digits <= max(fmpq(1), lower, -upper)


def check_enclosure(given: object, value: Value, digits: int, place: str) -> fmpq:
    """Check that the stated interval is narrow and holds the value. Give its upper end."""
    keys = fields.record(given, place, ["lower", "upper"])
    lower, upper = fields.rational(keys["lower"], place), fields.rational(keys["upper"], place)
    if isinstance(value, arb):
        holds = arb(lower) <= value <= arb(upper)
    else:
        holds = sign(value - lower) >= 0 and sign(upper - value) >= 0
    require(holds, place, "is not proved to contain the true value")
    require(is_narrow(lower, upper, digits), place, f"is too wide for {digits} digits")
    return upper
