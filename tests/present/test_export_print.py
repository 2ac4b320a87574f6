"""LaTeX, figures and notebook displays say what was certified, and keep names as text."""

import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from html import unescape
from math import dist
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.path import Path as Outline

import verify
from support.places import FROZEN, ROOT
from verify.present.blocks import plain_text
from verify.present.levels import SHADE
from verify.present.numerals import interval
from verify.present.views import scene_of

needs_pdflatex = pytest.mark.skipif(
    not shutil.which("pdflatex"), reason="pdflatex is not installed"
)
NAMES = ["a_b & 50%", r"\input{x}$^~#", "Zoë Łódź ñç", "[*<b>--\"'' 模\n"]
ODD = verify.Instance(
    dict(zip(NAMES, [[0, 0], [0, 1], [1, "3*é_1^2"], [4, 0]], strict=True)),
    [{"direction": [-4, 1], "weight": 2, "name": "é_%&\\"}, {"direction": [2, 1]}],
    features=["p_1 %", "q&\\é"],
    parameters={"é_1": 1},
)
CUTS = [[1, -1, "1/2"], [0, 2, 1], [1, 1, -1], [3, 1, 1], [2, 0, -1]]
SOLID = verify.feasible_region(CUTS, features=NAMES[:3])
NEEDLE = verify.feasible_region([[1, 0, 0], [-1, 50, 0], [-1, 0, -60], [3, -50, 50]])
WEDGE = verify.feasible_region([[1, 0], [1, -2], [1, 3]])
INTERVAL = r"\[(-?[0-9.]+), (-?[0-9.]+)\]"


@pytest.fixture
def written(tmp_path):
    def text(source, to, **options):
        return verify.export(source, to, tmp_path / "out", **options).path.read_text("utf-8")

    return text


def compiled(source, folder):
    """The log of pdflatex, which must succeed and find every character."""
    (folder / "paper.tex").write_text(source, encoding="ascii")
    command = [
        "pdflatex",
        "-interaction=nonstopmode",
        "-halt-on-error",
        "-no-shell-escape",
        "paper",
    ]
    run = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    log = (folder / "paper.log").read_text(errors="replace")
    assert run.returncode == 0, log[-1500:]
    assert "Missing character" not in log
    return log


def proposition(text):
    return re.search(r"begin\{proposition\}(.*)end\{proposition\}", text, re.DOTALL)[1]


def labels(scene):
    return [plain_text(label.line) for label in scene.labels]


@needs_pdflatex
@pytest.mark.parametrize("to", ["latex", "tikz"])
@pytest.mark.parametrize("source", [ODD, SOLID], ids=["instance", "region"])
def test_standalone_output_compiles_with_odd_names(source, to, written, tmp_path):
    pages = "(2 pages" if (source, to) == (ODD, "latex") else "(1 page"  # With a printed proof.
    assert pages in compiled(written(source, to, standalone=True), tmp_path)


@needs_pdflatex
def test_fragments_of_every_kind_of_certificate_compile_in_one_paper(written, tmp_path):
    sources = [*sorted(FROZEN.glob("certificate-*.json")), "polynomial-2"]
    parts = [written(source, "latex") for source in sources]
    drawn = [source for source in sources if not re.search("relations|network", str(source))]
    parts += [written(source, "tikz") for source in drawn]
    parts.append(
        written(verify.generate("random", candidates=70, dimension=14), "latex", axiom="none")
    )
    assert not any("documentclass" in part for part in parts)
    start = r"\documentclass{article}\usepackage{tikz}\begin{document}"
    log = compiled("\n\n".join([start, *parts, r"\end{document}"]), tmp_path)
    assert "Overfull \\vbox" not in log


def test_names_are_escaped_in_latex(written):
    text = written(ODD, "latex")
    assert r"a\_b \& 50\%" in text
    assert r"Zo\"{e} \L{}\'{o}d\'{z} \~{n}\c{c}" in text
    assert r"\input" not in text


@pytest.mark.parametrize("digits", [2, 6, 30])
def test_the_printed_margin_holds_the_certified_one(digits, written):
    result = verify.certify("four-candidates")
    margin, text = result.violations[0].margin, written(result, "latex", digits=digits)
    lower, upper = map(Fraction, re.search(rf"is demanded, but .*{INTERVAL}", text).groups())
    assert lower <= margin.lower <= margin.upper <= upper < 0
    assert upper - lower <= Fraction(1, 10 ** min(digits, 12))
    rankings = re.sub(r" *\\succ *", ">", text)
    assert ("$b>a>c>d$" in rankings, "$d>c>b>a$" in rankings) == (True, True)


@given(st.fractions(), st.fractions(min_value=0), st.integers(-40, 40), st.integers(1, 9))
def test_bounds_are_rounded_outward_and_keep_their_signs(start, width, power, digits):
    lower, upper = (x * Fraction(10) ** power for x in (start, start + width))
    text = interval(lower, upper, digits).plain.replace("\N{MINUS SIGN}", "-")
    low, high = map(Fraction, text.strip("[]").split(", "))
    assert low <= lower <= upper <= high
    assert (low > 0, high < 0) == (lower > 0, upper < 0)


def test_a_range_is_printed_with_its_exact_pieces_and_outward_threshold(written):
    result, text = verify.check("threshold-1"), written("threshold-1", "latex")
    assert Fraction(re.search(r"violated for .*\\leq ([0-9.]+)", text)[1]) == result.pieces[0].upper
    lower, upper = map(Fraction, re.search(rf"threshold: .*{INTERVAL}", text).groups())
    assert lower <= result.thresholds[0].lower <= result.thresholds[0].upper <= upper


def test_a_ranking_rule_is_printed_with_places_and_not_rewards(written):
    result = verify.certify("four-candidates", rule="kemeny")
    text = re.sub(r" *\\succ *", ">", proposition(written(result, "latex")))
    assert f"ranking: ${'>'.join(result.ranking)}$" in text
    assert "r(" not in text
    assert "Rule: kemeny" in labels(scene_of(result))


def test_a_margin_across_profiles_is_not_printed_as_a_difference_of_rewards(written):
    result = verify.certify("four-candidates", axiom="monotonicity")
    text, worst = proposition(written(result, "latex")), result.violations[0]
    assert f"margin of ${worst.winner}$ over ${worst.loser}" in text
    assert "r(" not in text + "".join(labels(scene_of(result)))


def test_an_instance_is_certified_for_the_axiom_asked_or_not_at_all(written):
    assert "majority" in written("majority-tie", "latex", axiom="pmc")
    assert "proposition" not in written("majority-tie", "latex", axiom="none")


@pytest.mark.parametrize("to", ["latex", "svg", "preflib", "ine", "bundle"])
def test_a_false_certificate_is_not_exported(to, cli):
    document = verify.to_dict(verify.check("four-candidates").certificate)
    document["claim"]["violations"][0]["margin"] = {"lower": "-1", "upper": "-1"}
    Path("false.json").write_text(json.dumps(document))
    run = cli("export", "false.json", "--to", to, "-o", "out")
    assert (run.status, "rejected" in run.err, Path("out").exists()) == (1, True, False)


def test_a_result_is_printed_from_its_certificate(written):
    result = verify.certify("four-candidates")
    edited = replace(result, verdict=verify.Verdict.HOLDS, violations=())
    assert written(edited, "latex") == written(result, "latex")


def test_an_undecided_instance_is_partial_and_has_no_proposition(cli):
    instance = verify.Instance(
        {"a": ["sqrt(5 + 2*sqrt(6))"], "b": ["sqrt(2) + sqrt(3)"]}, [{"direction": [1]}]
    )
    verify.save(instance, "open.json")
    run = cli("export", "open.json", "--to", "latex", "-o", "open.tex", "--json")
    assert (run.status, run.json["partial"]) == (3, True)
    assert "proposition" not in Path("open.tex").read_text()
    assert cli("export", "open.json", "--to", "bundle", "-o", "bundle").status == 3
    assert not Path("bundle").exists()


@pytest.mark.parametrize(
    ("to", "start"), [("pdf", b"%PDF"), ("png", b"\x89PNG"), ("svg", b"<?xml")]
)
def test_a_figure_has_the_same_bytes_each_time(to, start, tmp_path):
    first, second = (verify.export(ODD, to, tmp_path / name).path.read_bytes() for name in "ab")
    assert first == second
    assert first.startswith(start)


def test_an_svg_has_names_as_text_and_only_greys(written):
    svg = written(ODD, "svg")
    texts = [e.text for e in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]
    assert set(NAMES[:3]) <= set(texts)
    colours = set(re.findall(r": #(..)(..)(..)", svg))
    assert colours
    assert all(len(set(colour)) == 1 for colour in colours)


@pytest.mark.parametrize("delta", ["1e-3", "1e-30"])
def test_an_inset_parts_a_close_pair_and_shades_the_winner(delta):
    scene = scene_of(verify.certify("polynomial-2", parameters={"delta": delta}))
    assert "c0, c1" in labels(scene)
    assert any("; inset shaded where r < r(c1)" in line for line in labels(scene))
    winner, loser = (
        next(s.points[0] for s in scene.strokes if (len(s.points), s.fill, s.width) == (*mark, 0.5))
        for mark in ((16, 1), (4, 0))
    )
    assert dist(winner, loser) > 20
    [shaded] = (stroke.points for stroke in scene.strokes if stroke.fill == SHADE)
    assert Outline(shaded).contains_point(winner)


def test_level_curves_lie_at_the_level_that_they_bear():
    result = verify.certify("four-candidates")
    scene, slope = scene_of(result), [float(x) for x in result.coefficients.values()]
    ticks = [(plain_text(x.line), x.at) for x in scene.labels if x.size == 6]
    (zero, _), (one, _) = (next(at for text, at in ticks if text == n) for n in "01")
    level_with_zero = [at[1] for text, at in ticks if text == "0"][1]
    curves = [label for label in scene.labels if label.backing is not None]
    assert len(curves) >= 4
    for label in curves:
        x, y = (label.at[0] - zero) / (one - zero), (label.at[1] - level_with_zero) / (one - zero)
        stated = float(plain_text(label.line).replace("\N{MINUS SIGN}", "-"))
        assert slope[0] * x + slope[1] * y == pytest.approx(stated, abs=1e-6)


@pytest.mark.parametrize("region", [SOLID, NEEDLE, WEDGE])
def test_a_region_shows_its_facets_and_centres(region):
    scene = scene_of(region.certify())
    numbers = {
        plain_text(x.line).strip("()") for x in scene.labels if x.size > 6 or "(" in x.line[:1]
    }
    assert {int(n) for n in numbers if n.isdecimal()} == set(region.facets)
    assert {"centroid", "Chebyshev", "analytic"} <= set(labels(scene))


def test_a_projection_shows_the_chosen_features(written):
    region = verify.feasible_region([[1, -1, 0, 2], [0, 2, 1, -1]], features=["p", "q", "s", "t"])
    svg = written(region.certify("status"), "svg", axes="t,q")
    assert {"t", "q"} == set(re.findall(r">([pqst])</text>", svg))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("four-candidates --to word -o out", ["option to", "word"]),
        ("four-candidates --to png --standalone -o out", ["standalone", "latex"]),
        ("four-candidates --to png --axes x1,x9 -o out", ["axes", "x9"]),
        ("four-candidates --to png --axes x1,x1 -o out", ["axes", "different"]),
        ("four-candidates --to latex --digits 0 -o out", ["digits"]),
        ("four-candidates --to bundle --axiom none -o out", ["axiom", "certificate"]),
        ("threshold-1 --to latex --axiom pmc -o out", ["axiom", "instance"]),
        ("cppl.lemma-3 --to svg -o out", ["cppl.lemma-3", "no figure"]),
        ("cppl.lemma-3 --to lp -o out", ["cppl.lemma-3", "no region"]),
        ("absent.json --to latex -o out", ["absent.json", "no such file"]),
        ("four-candidates --to latex -o absent/out", ["absent/out", "folder"]),
        ("four-candidates --to bundle -o absent/out", ["absent/out", "cannot be written"]),
    ],
)
def test_bad_requests_are_refused_and_write_nothing(arguments, words, cli):
    assert cli("export", *arguments.split()).refused(*words)
    assert not list(Path().iterdir())


def test_an_export_does_not_replace_its_input(tmp_path):
    verify.save(ODD, path := tmp_path / "odd.json")
    with pytest.raises(verify.InputError, match="also the input"):
        verify.export(path, "latex", path)
    assert verify.load(path) == ODD


def test_a_notebook_shows_tables_and_figures_with_names_as_text():
    for shown in (ODD, verify.certify(ODD), SOLID, SOLID.certify()):
        html = shown._repr_html_()
        assert ("<table>" in html, "<img " in html) == (True, True)
        assert "[*<b>" not in html
        assert NAMES[1] in unescape(re.sub("</?span>", "", html))
        assert not re.search(r"\$(?!</span>)", html)
    assert "is violated" in verify.certify(ODD)._repr_html_()


def test_an_instance_shows_in_a_notebook_before_anything_else_is_loaded():
    code = "import verify; print(verify.Instance({'a': []}, [{'ranking': ['a']}])._repr_html_())"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "<table>" in run.stdout


def test_the_readme_figure_shows_what_an_export_does_now(written):
    stored = (ROOT / "docs/four-candidates.svg").read_text("utf-8")
    fresh = written("four-candidates", "svg")
    assert re.findall(">([^<]+)</text>", stored) == re.findall(">([^<]+)</text>", fresh) != []
