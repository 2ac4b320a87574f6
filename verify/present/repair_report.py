"""A repair in words."""

from decimal import ROUND_FLOOR
from fractions import Fraction

from verify.formats.documents import number_form
from verify.formats.written import wrapped
from verify.present.numerals import rounded
from verify.present.report import TOP, describe
from verify.present.text import brief, columns, counted, more
from verify.results.repairs import Repair

_HEADLINES = {
    "repaired": "Repaired.",
    "unchanged": "Nothing needs repair, so no weight changed.",
    "not-repaired": "These weights do not repair it. --method minimal aims at the violations.",
    "impossible": "No reweighting can repair this.",
    "undecided": "No repair was found, and none is proved impossible. --time allows more.",
}
_LESS = "Try a smaller one, or more --time."
_AFTER_HOLDING = {
    "unchanged": "It still holds with these weights.",
    "not-repaired": "These weights break it.",
    "undecided": "With these weights it is undecided.",
}


_BFLOAT16 = Fraction(1, 256)  # The most that rounding to it changes a number, relative to its size.


def _down(value: Fraction) -> str:
    return rounded(value, 4, ROUND_FLOOR)


def _slack_lines(repair: Repair) -> list[str]:
    if (slack := repair.slack) is None:
        return []
    share = f" ({_down(100 * slack.relative)}% of its length)" if slack.relative else ""
    sentences = [
        f"Every demanded margin is at least {_down(slack.least_margin)}. So a trainer may stop at "
        f"any distance below {_down(slack.distance)} from the optimum{share}."
    ]
    if slack.gradient:
        sentences.append(f"It is that near once its gradient is below {_down(slack.gradient)}.")
    if slack.relative and slack.relative <= _BFLOAT16:
        sentences.append("Rounding to bfloat16 can move it by 0.39%. --margin buys more room.")
    elif slack.relative and 1e-20 < slack.distance / slack.relative < 1e30:  # It has that range.
        sentences.append("That covers rounding the optimum's coefficients to bfloat16.")
    return wrapped(" ".join(sentences), 0)


def _headline(repair: Repair) -> str:
    wanted = f"a margin of {number_form(repair.margin)}"
    if repair.margin and repair.outcome == "undecided":
        return f"No weights were found for {wanted}, and none are proved impossible. {_LESS}"
    if repair.margin and repair.result.verdict == "holds" and repair.outcome != "unchanged":
        reached = repair.outcome == "repaired"
        return f"Repaired, with {wanted}." if reached else f"These weights do not prove {wanted}."
    if repair.before.verdict in ("holds", "vacuous") and repair.largest_factor != 1:
        return f"It held before. {_AFTER_HOLDING[repair.outcome]}"
    if repair.outcome == "repaired" and repair.result.verdict == "vacuous":
        return "These weights give a minimiser, and nothing is demanded of it."
    return _HEADLINES[repair.outcome]


def describe_repair(repair: Repair, top: int = TOP) -> str:
    blocks = [_headline(repair), describe(repair.result, top)]
    changed = sorted(
        ((pair, x) for pair, x in repair.factors.items() if x != 1),
        key=lambda entry: min(entry[1], 1 / entry[1]),
    )
    if changed:
        rows = [(brief(a), brief(b), rounded(x, 7)) for (a, b), x in changed[:top]]
        summary = (
            f"Of {counted(len(repair.factors), 'weight')}, {len(changed):,} changed, "
            f"by a factor of at most {rounded(repair.largest_factor, 7)}:"
        )
        table = columns([("winner", "loser", "factor"), *rows])
        blocks.insert(1, "\n".join([summary, *table, *more(len(changed), top)]))
    if lines := _slack_lines(repair):
        blocks.insert(1, "\n".join(lines))
    return "\n\n".join(blocks)
