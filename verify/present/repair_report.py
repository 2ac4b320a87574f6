"""A repair in words."""

from verify.present.numerals import rounded
from verify.present.report import TOP, describe
from verify.present.text import columns, counted, more, shown
from verify.results.repairs import Repair

_HEADLINES = {
    "repaired": "Repaired.",
    "unchanged": "Nothing needs repair, so no weight changed.",
    "not-repaired": "These weights do not repair it. --method minimal aims at the violations.",
    "impossible": "No reweighting can repair this.",
    "undecided": "No repair was found, and none is proved impossible. --time allows more.",
}


def describe_repair(repair: Repair, top: int = TOP) -> str:
    blocks = [_HEADLINES[repair.outcome], describe(repair.result, top)]
    changed = sorted(
        ((pair, x) for pair, x in repair.factors.items() if x != 1),
        key=lambda entry: min(entry[1], 1 / entry[1]),
    )
    if changed:
        rows = [(shown(a), shown(b), rounded(x, 7)) for (a, b), x in changed[:top]]
        summary = (
            f"Of {counted(len(repair.factors), 'weight')}, {len(changed):,} changed, "
            f"by a factor of at most {rounded(repair.largest_factor, 7)}:"
        )
        table = columns([("winner", "loser", "factor"), *rows])
        blocks.insert(1, "\n".join([summary, *table, *more(len(changed), top)]))
    return "\n\n".join(blocks)
