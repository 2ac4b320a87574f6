"""The manual's examples run, and the trusted base keeps its rules."""

import ast
import os
import re
import shutil
import subprocess
import sys
import tomllib
from importlib import import_module

import pytest

import verify
from support.places import ROOT
from verify.formats.titles import AXIOM_WORDS, RULE_TITLES
from verify.kernel.axioms import AXIOMS
from verify.kernel.rules import RULES
from verify.model import limits

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# On these pages, each block of text is what the commands print. A line of "..." skips some.
SHOW_THEIR_OUTPUT = {
    "first-audit.md",
    "first-proposition.md",
    "ranges.md",
    "rank.md",
    "regions.md",
    "rewards.md",
}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "sh")], ids=lambda p: p.name)
def test_shell_examples_run(page, tmp_path):
    commands = 'python() { "$PYTHON" "$@"; }', 'axiomcert() { python -m verify "$@"; }'
    script = "\n".join([*commands, *blocks(page, "sh")])
    environment = os.environ | {"PYTHON": sys.executable}
    run = subprocess.run(
        ["bash", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, check=False
    )
    assert run.returncode == 0, run.stderr
    for shown in blocks(page, "text") if page.name in SHOW_THEIR_OUTPUT else ():
        for passage in shown.split("...\n"):
            assert passage in run.stdout.decode()


def with_the_documented_additions(folder, rename=str):
    page = ROOT / "docs/rules.md"
    text = page.read_text(encoding="utf-8")
    shutil.copytree(ROOT / "verify", folder / "verify")
    for path, code in zip(re.findall(r"As `(verify/\S+)`", text), blocks(page, "py"), strict=True):
        (folder / path).write_text(code)
    for path, table, row in re.findall(r"^\| `(verify/\S+)` \| `(\w+)` \| `(.*)` \|", text, re.M):
        before = (folder / path).read_text()
        end = re.compile(r"^[)}]", re.M).search(before, before.index(f"\n{table} = ")).start()
        (folder / path).write_text(f"{before[:end]}{rename(row)}\n{before[end:]}")
    script = (
        "import sys, verify; print(verify.certify(sys.argv[1], 'unopposed'), end=' ');"
        "print(*verify.fit(sys.argv[1], rule='leximax-borda').ranking)"
    )
    command = [sys.executable, "-c", script, ROOT / "instances/four-candidates.json"]
    return subprocess.run(command, cwd=folder, text=True, capture_output=True, check=False)


def test_an_axiom_and_a_rule_are_added_as_the_docs_say(tmp_path):
    printed = with_the_documented_additions(tmp_path).stdout
    assert printed.startswith("Respect for unopposed pairs is violated")
    assert printed.endswith("b a c d\n")


def test_a_second_axiom_cannot_take_the_name_of_another(tmp_path):
    run = with_the_documented_additions(tmp_path, lambda row: row.replace('("unopposed"', '("po"'))
    assert "the name 'po' is defined twice" in run.stderr
    assert run.stdout == ""


@pytest.mark.parametrize(("table", "words"), [(AXIOMS, AXIOM_WORDS), (RULES, RULE_TITLES)])
def test_every_axiom_and_rule_is_listed_and_has_its_words(table, words):
    listed = {place.split(":")[0] for place in table.places.values()}
    package = min(listed).rpartition(".")[0]
    files = (ROOT / package.replace(".", "/")).glob("[!_]*.py")
    assert listed == {f"{package}.{file.stem}" for file in files}
    assert set(words) == set(table)


def test_the_readme_shows_the_real_output():
    assert blocks(PAGES[0], "text")[0] == f"{verify.certify('four-candidates')}\n"


def test_the_readme_shows_the_real_voters():
    instance = verify.to_dict(verify.load("four-candidates"))
    points, readme = instance["candidates"], PAGES[0].read_text(encoding="utf-8")
    for name, (x, y) in points.items():
        assert f"{name} = ({x}, {y})" in readme
    for voter in instance["voters"]:
        u, v = voter["direction"]
        scores = {name: u * x + v * y for name, (x, y) in points.items()}
        ranking = " > ".join(sorted(scores, key=scores.get, reverse=True))
        assert f"| {voter.get('weight', 1)} | {ranking} |" in readme.replace("**", "")


def test_the_times_in_the_readme_are_the_measured_ones():
    times = re.findall(r"([\d.]+) s\b", PAGES[0].read_text(encoding="utf-8"))
    measured = (ROOT / "docs/performance.md").read_text(encoding="utf-8")
    assert times
    assert set(times) <= set(re.findall(r"\d+(?:\.\d+)?", measured))


def test_every_page_has_one_row_in_the_index():
    index = (ROOT / "docs/index.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| \[.*?\]\((.*?)\)", index, re.M)
    assert sorted([*rows, "index.md"]) == sorted(page.name for page in PAGES[1:])


def test_links_lead_somewhere():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)", page.read_text(encoding="utf-8")):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            if anchor:
                titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8").lower(), re.M)
                anchors = [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
                assert anchor in anchors, (page.name, file, anchor)


def test_every_limit_is_stated():
    page = (ROOT / "docs/limits.md").read_text(encoding="utf-8")
    stated = [limit for limit in vars(limits).values() if isinstance(limit, limits.Limit)]
    assert stated
    for limit in stated:
        assert f"| {limit.most:,} | {limit.what} |" in page


def test_every_public_name_loads():
    assert [getattr(verify, name).__name__ for name in verify.__all__] == verify.__all__


@pytest.mark.parametrize("name", ["verify", "verify.strategies", "verify.testing"])
def test_every_public_name_has_a_docstring_for_the_api_reference(name):
    module = import_module(name)
    assert [public for public in module.__all__ if not getattr(module, public).__doc__] == []


def test_the_trusted_base_imports_only_the_standard_library_and_flint():
    imported = set()
    for path in [*ROOT.glob("verify/model/**/*.py"), *ROOT.glob("verify/kernel/**/*.py")]:
        allowed = {"numpy"} if path.parent.name == "lane" else set()
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if hasattr(node, "module") else [n.name for n in node.names]
                imported |= {name.split(".")[0] for name in names} - allowed
    assert imported - sys.stdlib_module_names == {"flint", "verify"}


def test_every_package_is_listed_for_the_wheel():
    """An editable install finds a package that the list leaves out, and a wheel does not."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    found = {".".join(path.parent.relative_to(ROOT).parts) for path in ROOT.glob("verify/**/*.py")}
    assert set(settings["packages"]) == found | set(settings["package-dir"])
