"""What a writer gives back: the text, and what the format could not hold."""

from typing import NamedTuple


class Written(NamedTuple):
    """Each of ``notes`` is a sentence on something that was dropped or changed."""

    text: str
    notes: tuple[str, ...] = ()


def one_line(text: str) -> str:
    r"""Text that cannot end a comment or a header line.

    >>> print(one_line("a\nb"))
    a\nb
    """
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
