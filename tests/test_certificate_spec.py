"""docs/certificates.md names every kind, field and key that the kernel reads."""

import json
import re
from dataclasses import fields
from importlib import import_module
from typing import get_args

import pytest

import verify
from support.places import FROZEN, ROOT
from verify.kernel.axioms import AXIOMS
from verify.kernel.claim import Findings
from verify.kernel.door import KINDS
from verify.kernel.kinds import MINIMISING, WITHOUT_LOSS
from verify.kernel.regions.parts import KEYS
from verify.kernel.rules import RULES
from verify.model.network_question import NetworkQuestion
from verify.model.question import Question
from verify.model.region_question import RegionQuestion

PAGE = (ROOT / "docs/certificates.md").read_text(encoding="utf-8")
ALL_KINDS = [*KINDS, *MINIMISING, *WITHOUT_LOSS, "cell/1"]  # The last occurs only in a range.


def with_inner_records(shape):
    if hasattr(shape, "_fields"):
        yield shape
    for part in shape.__annotations__.values() if hasattr(shape, "_fields") else get_args(shape):
        yield from with_inner_records(part)


def witness_records():
    """Whatever a module of the kernel hands to ``read``, and the records inside those."""
    for path in sorted(ROOT.glob("verify/kernel/**/*.py")):
        for name in re.findall(r"\bread\(([A-Z]\w*),", path.read_text(encoding="utf-8")):
            module = import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
            yield from with_inner_records(getattr(module, name))


RECORDS = {record.__name__: set(record._fields) for record in witness_records()}
QUESTIONS = {
    kind.__name__: {f.name for f in fields(kind)}
    for kind in (Question, NetworkQuestion, RegionQuestion)
}
CLAIM_KEYS = (
    set(Findings.__annotations__)
    .difference(["aside"])
    .union(
        *KEYS.values(),
        *(json.loads(path.read_text())["claim"] for path in FROZEN.glob("certificate-*")),
    )
)  # Regions and relations have no record of their findings, so the samples stand in.


def first_columns(page, heading):
    """For each table whose first heading matches, the names in its first column."""
    tables = re.findall(rf"^\| (?:{heading}) \|.*\n((?:\|.*\n)+)", page, re.M)
    cells = (" ".join(row.split("|")[1] for row in table.splitlines()) for table in tables)
    return [set(re.findall(r"`([^`]+)`", column)) for column in cells]


def gaps(page):
    """What the page leaves out. A record needs a table with its fields and no others."""
    claim_tables = first_columns(page, r"Claim key|Key(?= \| Present)")
    rules = {"loss", "majority-loss"}.union(*first_columns(page, "Rule"))  # These two are in prose.
    return {
        *(kind for kind in ALL_KINDS if f"\n### `{kind}`\n" not in page),
        *(name for name, keys in RECORDS.items() if keys not in first_columns(page, "Field[^|]*")),
        *(name for name, keys in QUESTIONS.items() if keys not in first_columns(page, "Key")),
        *CLAIM_KEYS.difference(*claim_tables),
        *set(AXIOMS).difference(*first_columns(page, "Axiom")),
        *set(RULES).difference(rules),
    }


def test_the_page_leaves_nothing_out():
    assert {"Curvature", "DualBound", "Stretch", "Analytic"} <= RECORDS.keys()
    assert {"tied_pairs", "rays", "dropped_count", "relation_count"} <= CLAIM_KEYS
    assert gaps(PAGE) == set()


@pytest.mark.parametrize(
    ("line", "gap"),
    [
        ("### `origin/1`", "origin/1"),
        ("### `space/1`", "space/1"),
        ("| `radius` | Optional", "Curvature"),  # Another kind still has a field of this name.
        ("| `residual` |", "DualBound"),
        ("| `demands` |", "Question"),
        ("| `tied_pairs` |", "tied_pairs"),
        ("| `direction` | x,", "direction"),  # Witnesses still have one.
        ("| `relation_count` |", "relation_count"),
        ("| `po-counts` |", "po-counts"),
        ("| `lcpo` |", "lcpo"),
    ],
)
def test_a_missing_line_is_noticed(line, gap):
    assert gaps(re.sub(rf"^{re.escape(line)}.*\n", "", PAGE, count=1, flags=re.M)) == {gap}


def test_the_example_is_accepted():
    (example,) = re.findall(r"```json\n(.*?)```", PAGE, re.DOTALL)
    assert verify.check(json.loads(example)).verdict == "violated"
