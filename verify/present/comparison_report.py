"""Two models' violations, side by side, in words."""

from collections.abc import Sequence

from verify.formats.titles import AXIOM_WORDS
from verify.present.numerals import approximately
from verify.present.text import brief, columns, counted, more
from verify.results.model_comparisons import ModelComparison
from verify.results.verdicts import Result


def _listed(title: str, pairs: Sequence[tuple[str, str]], failing: Result, top: int) -> list[str]:
    wanted = set(pairs[:top])
    rows = [
        (brief(v.winner), brief(v.loser), approximately(v.margin.lower, v.margin.upper, 4))
        for v in failing.violations
        if (v.winner, v.loser) in wanted
    ]
    table = columns([("preferred", "over", "margin"), *rows]) if rows else []
    return [f"{title} ({len(pairs):,}):", *table, *more(len(pairs), top)] if pairs else []


def describe_comparison(found: ModelComparison, top: int) -> str:
    before, after = found.before, found.after
    title, noun, unmet = AXIOM_WORDS[after.question["axiom"]]
    old, new = (
        "rewards" if "rewards" in result.question else "coefficients" for result in (before, after)
    )
    change = f"adds {counted(len(found.new), 'violation')} and mends {len(found.fixed):,}"
    heading = [
        f"{title}: the new model {change}.",
        f"Of {counted(after.demanded_count or 0, noun)}, the old model fails "
        f"{before.violation_count:,} and the new one {after.violation_count:,}.",
    ]
    if found.undecided:
        heading.append(f"These counts leave out {counted(len(found.undecided), 'undecided pair')}.")
    blocks = [
        heading if after.demanded_count else [f"{title} is vacuous here: {unmet}."],
        _listed("New, with the new model's margin", found.new, after, top),
        _listed("Fixed, with the old model's margin", found.fixed, before, top),
        _listed("Kept, with the new model's margin", found.kept, after, top),
        [f"The old model was read as {old}, and the new one as {new}. The kernel checked both."],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block)
