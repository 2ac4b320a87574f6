"""The ``check_gap.py`` of a bundle: one page, or two if the certificate needs the second."""

import json
import runpy
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from verify.formats.bundled import shipped
from verify.formats.documents import dumps
from verify.model.errors import UndecidedError

NAME = "check_gap.py"
_MOST_PAIRS = 50_000  # The checker lists every pair in each group.
_MAIN = '\n\nif __name__ == "__main__":'


def _read(name: str) -> str:
    return (shipped("proofs") / name).read_text(encoding="utf-8")


def both_pages() -> str:
    """One script, which needs no other file. The first page imports all that the second does."""
    first, main = _read(NAME).split(_MAIN)
    second = _read("check_gap_more.py").split("from check_gap import ")[1].split("\n", 1)[1]
    return f"{first}\n{second}{_MAIN}{main.replace('check(', 'check_more(')}"


def _accepts(script: str, function: str, gap: Mapping[str, Any]) -> bool:
    with TemporaryDirectory() as folder:
        (path := Path(folder, NAME)).write_text(script, encoding="utf-8")
        check = runpy.run_path(str(path))[function]
    try:
        return bool(check(json.loads(dumps(gap), parse_float=str)))
    except (ArithmeticError, AttributeError, LookupError, SyntaxError, TypeError, ValueError):
        return False


def short_checker(gap: Mapping[str, Any]) -> str:
    """The shortest script that accepts the certificate. UndecidedError says why there is none."""
    groups = gap["input"].get("groups") or [gap.get("order", ())]
    if sum(len(group) ** 2 for group in groups) > _MOST_PAIRS:
        raise UndecidedError("the instance is too large for the checker of one page")
    for script, function in ((_read(NAME), "check"), (both_pages(), "check_more")):
        if _accepts(script, function, gap):
            return script
    raise UndecidedError(
        "the checker of one page covers only po, pmc and listed demands, plain rational data, and "
        "the losses bradley-terry, exponential, squared, hinge and plackett-luce"
    )
