"""A region in words."""

from collections.abc import Sequence
from fractions import Fraction

from verify.formats.written import wrapped
from verify.model.system import System
from verify.present.numerals import approximately, marked, rounded
from verify.present.report import TOP
from verify.present.text import columns, counted, more, shown
from verify.results.region_results import RegionResult, Vector
from verify.results.verdicts import Enclosure


def headline(result: RegionResult) -> str:
    size = len(result.features)
    if result.conflict is not None:
        if len(result.conflict) == 1:
            return f"The region is empty: row {result.conflict[0]} can never hold."
        return f"The region is empty: {rows_named(result.conflict)} contradict each other."
    return f"The region is {result.status}: it has dimension {result.dimension} of {size}."


def rows_named(numbers: Sequence[int], most: int = 30) -> str:
    *first, last = map(str, numbers)
    if len(numbers) > most:
        return f"rows {', '.join(first[:most])} and {len(numbers) - most:,} more"
    return f"rows {', '.join(first)} and {last}" if first else f"row {last}"


def omissions(result: RegionResult) -> list[str]:
    """A sentence for each reason why parts were left out."""
    parts: dict[str, list[str]] = {}
    for part, reason in result.info.get("left_out", {}).items():
        parts.setdefault(reason, []).append(part)
    return [f"Left out: {', '.join(names)} ({reason})." for reason, names in parts.items()]


def describe_region(result: RegionResult, top: int = TOP) -> str:
    blocks = [[headline(result)]]
    if result.conflict is not None:
        blocks.append(
            [
                "Without any one of them, the others agree:",
                *_rows(result, result.conflict, max(top, 30)),
            ]
        )
    else:
        if result.facets is not None:
            aside = " beside the box's" if result.dropped_count is not None else ""
            heading = (
                f"{counted(len(result.facets), 'facet')}{aside}{':' if result.facets else '.'}"
            )
            blocks.append([heading, *_rows(result, result.facets, top)])
        nouns = {"vertices": "vertex", "points": "corner point", "rays": "ray", "lines": "line"}
        blocks += [_vectors(result, noun, getattr(result, key), top) for key, noun in nouns.items()]
        blocks += [_centres(result), _sizes(result)]
    closing = omissions(result)
    if result.dropped_count:
        dropped = counted(result.dropped_count, "row")
        closing.append(f"Dropped: {dropped} with a tie, equal features or no vote.")
    blocks.append([*closing, "Checked by the kernel."])
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _rows(result: RegionResult, numbers: Sequence[int], top: int) -> list[str]:
    system, pairs, lines = result.certificate.input, result.info.get("pairs", {}), []
    if not isinstance(system, System):
        return []
    for number in numbers[:top]:
        row, denominator = system.rows[number - 1]
        names = [*([] if system.comparisons else [""]), *(f"*{shown(n)}" for n in system.features)]
        terms = [
            f"{'-' if x < 0 else '+'}\xa0{marked(Fraction(abs(x), denominator), 12)}{name}".replace(
                "\xa01*", "\xa0"
            )
            for x, name in zip(row, names, strict=True)
            if x
        ]
        relation = "=" if number in system.equations else ">" if number in system.strict else ">="
        left = " ".join(terms).removeprefix("+\xa0") or "0"
        left = "-" + left[2:] if left.startswith("-") else left
        who = f" ({' over '.join(map(shown, pairs[str(number)]))})" if pairs else ""
        lines += wrapped(f"  row {number}{who}: {left} {relation}\xa00", 6)
    return lines + more(len(numbers), top)


def _told_apart(values: Sequence[Fraction]) -> list[str]:
    """With enough digits that different values look different."""
    for digits in (6, 9, 12, 16, 24, 48, 200):
        texts = [marked(x, digits) for x in values]
        if len({text.lstrip("~") for text in texts}) == len(set(values)):
            break
    return texts


def _vectors(
    result: RegionResult, noun: str, vectors: Sequence[Vector] | None, top: int
) -> list[str]:
    if not vectors:
        return []
    columns_apart = (_told_apart(column) for column in zip(*vectors[:top], strict=True))
    table = [list(map(shown, result.features)), *map(list, zip(*columns_apart, strict=True))]
    heading = counted(len(vectors), noun).replace("vertexs", "vertices")
    return [f"{heading}:", *columns(table), *more(len(vectors), top)]


def _enclosed(result: RegionResult, value: Enclosure) -> str:
    return approximately(value.lower, value.upper, result.question["digits"])


def _centres(result: RegionResult) -> list[str]:
    table: dict[str, list[str]] = {}
    if result.centroid is not None:
        table["centroid"] = [rounded(x, result.question["digits"]) for x in result.centroid]
    if result.chebyshev is not None:
        table["Chebyshev centre"] = [_enclosed(result, x) for x in result.chebyshev.centre]
    if result.analytic is not None:
        table["analytic centre"] = [_enclosed(result, x) for x in result.analytic]
    body = zip(map(shown, result.features), *table.values(), strict=True)
    return columns([("", *table), *body]) if table else []


def _sizes(result: RegionResult) -> list[str]:
    lines = []
    if result.volume is not None:
        lines.append(f"Volume: {marked(result.volume, result.question['digits'])}")
    if result.chebyshev is not None:
        lines.append(f"Radius of the largest ball: {_enclosed(result, result.chebyshev.radius)}")
    return lines
