"""A result in words: the verdict, the offending pairs, the reward, and what to try next."""

import textwrap
from fractions import Fraction

from verify.api.results import Enclosure, Result, Verdict
from verify.api.text import approximately, columns, counted, more, shown
from verify.formats.documents import number_form
from verify.model.instance import Instance

TOP = 10
_WIDTH = 96
_AXIOMS = {
    "po": ("Pareto optimality", "unanimous pair", "no pair is held by every voter without dissent"),
    "pmc": (
        "Pairwise majority consistency",
        "majority pair",
        "the majority pairs form no total order",
    ),
}


def describe(result: Result, top: int = TOP) -> str:
    blocks = [
        [_headline(result)],
        _violations(result, top),
        _undecided(result, top),
        _advice(result),
        _reward(result, top),
        [
            *_terms(result),
            "Checked by the kernel." if result.checked_by else "Nothing is certified.",
        ],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def summary(result: Result) -> list[str]:
    """The verdict, and the terms on which it holds."""
    return [_headline(result), *_terms(result)]


def _headline(result: Result) -> str:
    """The verdict in a sentence."""
    verdict, reason = result.verdict, result.info.get("reason", "some margins are unresolved")
    if verdict is Verdict.NO_MINIMISER:
        return "There is no minimiser: every reward is beaten by another with a lower loss."
    if verdict is Verdict.UNDECIDED:
        return f"Undecided: {reason}."
    if verdict is Verdict.FITTED:
        return "The optimal reward is certified."
    axiom, noun, unmet = _AXIOMS[result.question["axiom"]]
    count, failed = result.demanded_count or 0, result.violation_count
    every = {1: f"the one {noun}", 2: f"both {noun}s"}.get(count, f"all {counted(count, noun)}")
    if verdict is Verdict.VACUOUS:
        return f"{axiom} is vacuous here: {unmet}."
    if verdict is Verdict.HOLDS:
        return f"{axiom} holds: every optimal reward respects {every}."
    if verdict is Verdict.AMBIGUOUS:
        return f"{axiom} is ambiguous: some optimal rewards respect {every}, and some do not."
    if not failed:
        return f"{axiom} is violated: every optimal reward fails some {noun}, but not the same one."
    least = "at least " if result.undecided_pairs else ""
    share = every if failed == count else f"{least}{failed:,} of {counted(count, noun)}"
    return f"{axiom} is violated: every optimal reward fails {share}."


def _number(result: Result, value: Enclosure | None) -> str:
    if value is None:
        return "undetermined"
    return approximately(value.lower, value.upper, result.question["digits"])


def _violations(result: Result, top: int) -> list[str]:
    if not result.violations:
        return []
    rows = [("preferred", "over", "margin: r(preferred) - r(other)")]
    for violation in result.violations[:top]:
        tie = violation.margin == Enclosure(Fraction(0), Fraction(0))
        margin = "0 (an exact tie)" if tie else _number(result, violation.margin)
        rows.append((shown(violation.winner), shown(violation.loser), margin))
    return columns(rows) + more(len(result.violations), top)


def _undecided(result: Result, top: int) -> list[str]:
    pairs = result.undecided_pairs
    if not pairs:
        return []
    listed = [f"  {shown(winner)} over {shown(loser)}" for winner, loser in pairs[:top]]
    heading = "The sign of these margins is unresolved (--max-precision tries harder):"
    return [heading, *listed, *more(len(pairs), top)]


def _advice(result: Result) -> list[str]:
    if result.verdict is not Verdict.NO_MINIMISER:
        return []
    lines = []
    if separated := result.info.get("separated"):
        count = counted(result.info["separated_count"], "comparison")
        lines.append(f"One direction raises the margin of {count} and lowers none, such as:")
        lines += [f"  {shown(winner)} over {shown(loser)}" for winner, loser in separated]
    return [
        *lines,
        "To get an optimum, add a ridge (--ridge 1/100), bound the reward (--norm-bound 10),",
        "or add comparisons that go the other way.",
    ]


def _reward(result: Result, top: int) -> list[str]:
    lines = []
    if result.coefficients is not None:
        lines += _formula(result, max(top, 30))
    if result.rewards is not None and (result.coefficients is None or result.objective is not None):
        rewards = result.rewards
        ranked = sorted(rewards, key=lambda c: (0, -x.midpoint) if (x := rewards[c]) else (1, 0))
        limit = max(top, 20) if top == TOP else top
        lines += [""] if lines else []
        lines.append(f"Rewards, relative to {shown(next(iter(rewards)))}:")
        lines += columns([(shown(c), _number(result, rewards[c])) for c in ranked[:limit]])
        lines += more(len(ranked), limit)
    if result.objective is not None:
        lines += ["", f"Least loss: {_number(result, result.objective)}"]
    return lines


def _formula(result: Result, most: int) -> list[str]:
    """The reward as a polynomial. A coefficient that the data leave open is a question mark."""
    coefficients = list((result.coefficients or {}).items())
    parts = []
    for monomial, value in coefficients[:most]:
        size = "?" if value is None else _number(result, value)
        # A no-break space keeps a sign with its term when the formula is wrapped.
        parts.append(f"{'-' if size[0] == '-' else '+'}\xa0{size.lstrip('-')}*{shown(monomial)}")
    formula = " ".join(parts).removeprefix("+\xa0")
    formula = "-" + formula[2:] if formula.startswith("-") else formula
    lines = textwrap.wrap(
        f"Reward: r = {formula}",
        _WIDTH,
        subsequent_indent=" " * 10,
        break_long_words=False,
        break_on_hyphens=False,
    )
    lines = [line.replace("\xa0", " ") for line in lines] + more(len(coefficients), most)
    if any(value is None for _, value in coefficients[:most]):
        lines.append("  (? is undetermined: minimisers differ in it)")
    return lines


def rule_in_words(instance: Instance) -> str:
    rule = instance.rule
    degree = {1: "linear", "free": "free"}.get(rule.degree, f"degree-{rule.degree}")
    parts = [f"{degree} rewards", f"loss {shown(rule.loss)}"]
    parts += ["mean over comparisons"] if rule.reduction == "mean" else []
    settings = {"ridge": rule.ridge or None, "norm bound": rule.norm_bound}
    parts += [f"{name} {number_form(value)}" for name, value in settings.items() if value]
    for name, default in instance.parameters.items():
        parts.append(
            f"{name} = {shown(default) if isinstance(default, str) else number_form(default)}"
        )
    return ", ".join(parts)


def _terms(result: Result) -> list[str]:
    assumed = [f"Assumed, not proved: {assumption}." for assumption in result.assumptions]
    return [f"Rule: {rule_in_words(result.instance)}.", *assumed]
