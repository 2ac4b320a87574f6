"""Plain text for people: names that cannot disturb a terminal, counts, and aligned columns."""

from collections.abc import Sequence


def shown(name: str) -> str:
    return name if name.isprintable() else repr(name)


def brief(name: str) -> str:
    """A candidate's name for a table. It may be a whole text, and then only its ends are shown."""
    text = shown(name)
    return text if len(text) <= 80 else f"{text[:50]}...{text[-20:]}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def columns(rows: Sequence[Sequence[str]], indent: str = "  ") -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        indent
        + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in rows
    ]


def more(total: int, listed: int) -> list[str]:
    """The line that ends a list which was cut short."""
    return [f"  ... and {total - listed:,} more (--top N shows N)"] if total > listed else []
