"""A phase diagram in words."""

from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction

from verify.present.headlines import whole_ranges
from verify.present.numerals import rounded
from verify.present.text import counted
from verify.results.verdicts import Result, Verdict


def shares(result: Result) -> dict[Verdict, str]:
    """Each verdict's share of the area. Only that of the undecided cells is rounded up."""
    areas: dict[Verdict, Fraction] = {}
    for cell in result.cells:
        areas[cell.verdict] = areas.get(cell.verdict, 0) + cell.area
    whole, undecided = sum(areas.values()), Verdict.UNDECIDED
    return {
        verdict: rounded(
            100 * areas[verdict] / whole, 3, ROUND_CEILING if verdict is undecided else ROUND_FLOOR
        )
        + "%"
        for verdict in Verdict
        if verdict in areas
    }


def cell_lines(result: Result) -> list[str]:
    if not result.cells or result.verdict not in (Verdict.MIXED, Verdict.UNDECIDED):
        return []
    listed = ", ".join(f"{verdict} {share}" for verdict, share in shares(result).items())
    return [
        f"The box {whole_ranges(result)} is cut into {counted(len(result.cells), 'cell')}.",
        f"Shares of its area: {listed}.",
    ]
