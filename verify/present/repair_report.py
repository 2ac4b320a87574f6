"""A repair in words."""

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
_AFTER_HOLDING = {
    "unchanged": "It still holds with these weights.",
    "not-repaired": "These weights break it.",
    "undecided": "With these weights it is undecided.",
}


def _headline(repair: Repair) -> str:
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
    return "\n\n".join(blocks)
