"""The manual's examples run, and the trusted base keeps its rules."""

import ast
import os
import re
import shutil
import subprocess
import sys

import pytest

import verify
from support.places import ROOT
from verify.model import limits

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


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


def test_an_axiom_a_rule_and_a_loss_take_one_file_each(tmp_path):
    page = ROOT / "docs/rules.md"
    shutil.copytree(ROOT / "verify", tmp_path / "verify")
    paths = re.findall(r"`(verify/\S+\.py)`", page.read_text(encoding="utf-8"))
    for path, code in zip(paths, blocks(page, "py"), strict=True):
        (tmp_path / path).write_text(code)
    script = (
        "import sys, verify; print(verify.certify(sys.argv[1], 'unopposed', loss='steep').verdict,"
        "*verify.fit(sys.argv[1], rule='leximax-borda').ranking)"
    )
    command = [sys.executable, "-c", script, ROOT / "instances/four-candidates.json"]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True).split()
    assert printed == [verify.certify("four-candidates", loss="exp(2*x)").verdict, *"bacd"]


def test_the_readme_shows_the_real_output():
    assert blocks(PAGES[0], "text")[0] == f"{verify.certify('four-candidates')}\n"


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


def test_the_trusted_base_imports_only_the_standard_library_and_flint():
    imported = set()
    for path in [*ROOT.glob("verify/model/**/*.py"), *ROOT.glob("verify/kernel/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if hasattr(node, "module") else [n.name for n in node.names]
                imported |= {name.split(".")[0] for name in names}
    assert imported - sys.stdlib_module_names == {"flint", "verify"}
