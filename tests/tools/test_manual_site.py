"""The site's build follows the index, carries outside files along, and fails on a bad link."""

import logging
import shutil

import pytest

from support.places import ROOT

pytest.importorskip("mkdocstrings", reason="the extra 'docs' is not installed")
INDEX = "# Manual\n\n## Start\n\n| Page |\n|---|\n| [Hunting](search.md) |\n"


@pytest.fixture
def build(tmp_path, caplog):
    """Builds a small manual with the project's settings. Gives the warnings that failed it."""
    from mkdocs.commands import build
    from mkdocs.config import load_config
    from mkdocs.exceptions import Abort

    shutil.copy(ROOT / "mkdocs.yml", tmp_path)
    shutil.copytree(ROOT / "tools", tmp_path / "tools")
    (tmp_path / "proofs").mkdir()
    (tmp_path / "proofs/one.py").write_text("print(1 < 2)")
    (tmp_path / "proofs/plot.png").write_bytes(b"\x89PNG")
    (tmp_path / "docs").mkdir()

    def run(text, index=INDEX):
        (tmp_path / "docs/index.md").write_text(index, encoding="utf-8")
        (tmp_path / "docs/search.md").write_text(f"# Small δ\n\n{text}\n", encoding="utf-8")
        try:
            with caplog.at_level(logging.WARNING):
                build.build(load_config(str(tmp_path / "mkdocs.yml")))
        except Abort:
            return caplog.text
        return None

    return run


def test_the_site_has_the_sections_of_the_index_and_what_it_links_to(build, tmp_path):
    links = "[a](../proofs/) [b](../proofs/one.py) ![c](../proofs/plot.png) [d](#small-δ)"
    assert build(links) is None
    site = tmp_path / "site"
    page = (site / "searching.html").read_text(encoding="utf-8")
    assert '"caption-text">Start<' in page
    assert 'href="files/proofs/one.py.html"' in page
    assert "print(1 &lt; 2)" in (site / "files/proofs/one.py.html").read_text(encoding="utf-8")
    assert 'href="proofs/one.py"' in (site / "files/proofs.html").read_text(encoding="utf-8")
    assert (site / "files/proofs/plot.png").read_bytes() == b"\x89PNG"
    assert "mkdocs-search-results" in (site / "search.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("[a](../proofs/two.py)", "two.py"),
        ("[a](index.md#absent)", "#absent"),
        ('<a href="absent.html">a</a>', "absent.html leads nowhere"),
        ('<a href="index.html#absent">a</a>', "#absent leads nowhere"),
        ("![a](//host.invalid/a.png)", "a.png leaves the site"),
    ],
)
def test_a_bad_link_fails_the_build(build, text, warning):
    assert warning in build(text)


def test_a_page_that_the_index_lacks_fails_the_build(build):
    assert "search.md" in build("", index="# Manual\n")
