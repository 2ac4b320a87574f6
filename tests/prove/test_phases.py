"""Phase diagrams, and ranges of the rule, against single values."""

import re
from fractions import Fraction
from itertools import combinations

import pytest

import verify
from support.places import FROZEN
from verify.prove import phases

DIAGRAM = FROZEN / "certificate-2-phases.json"


def verdict_at(result, **values):
    settings = {key: values.pop(key) for key in ("ridge", "norm_bound") if key in values}
    axiom = result.question["axiom"]
    return verify.certify(result.instance, axiom, parameters=values, **settings).verdict


def agrees_with_single_values(result, count):
    """In the smallest decided cells, which lie next to a border."""
    decided = sorted((c for c in result.cells if c.verdict != "undecided"), key=lambda c: c.area)
    return all(
        verdict_at(result, **{name: x.upper for name, x in cell.ranges.items()}) == cell.verdict
        for cell in decided[:count]
    )


def test_two_ranges_decide_most_of_the_example():
    result = verify.certify("two-parameters", for_all=["h=0..2", ("p", "1/2", "9/10")])
    assert result.verdict == "mixed"
    assert result.decided_share >= Fraction(95, 100)
    assert sum(cell.area for cell in result.cells) == 2 * Fraction(2, 5)
    on_line = [
        c for c in result.cells if c.ranges["p"].lower < Fraction(2, 3) <= c.ranges["p"].upper
    ]
    assert max(c.ranges["h"].upper for c in on_line if c.verdict == "violated") <= 1.1103262
    assert min(c.ranges["h"].lower for c in on_line if c.verdict == "holds") >= 1.1103264
    assert agrees_with_single_values(result, 12)


def test_the_cells_do_not_overlap():
    for one, other in combinations(verify.check(DIAGRAM).cells, 2):
        sides = zip(one.ranges.values(), other.ranges.values(), strict=True)
        assert any(a.upper <= b.lower or b.upper <= a.lower for a, b in sides)


@pytest.mark.parametrize(
    ("asked", "options", "verdicts"),
    [
        ("ridge=0..10", {}, ["violated", "holds"]),
        ("norm-bound=0.15..0.2", {}, ["holds", "violated"]),
        ("t=1/10..1/2", {"loss": "exp(t*x)", "ridge": 1}, ["holds", "violated"]),
    ],
)
def test_a_range_can_vary_the_rule(asked, options, verdicts):
    result = verify.certify("four-candidates", for_all=asked, digits=5, **options)
    name, (threshold,) = result.question["for_all"]["parameter"], result.thresholds
    assert [piece.verdict for piece in result.pieces] == verdicts
    near = threshold.lower, threshold.upper + Fraction(1, 10**9)
    assert [verdict_at(result, **{name: x}) for x in near] == verdicts


def test_a_bound_may_begin_to_bite_within_a_range():
    result = verify.certify("two-parameters", for_all=["norm_bound=1/4..1/2", "h=1/2..3/5"])
    assert (result.verdict, result.decided_share) == ("violated", 1)
    for bound, h in (("0.251", "0.501"), ("1/2", "3/5")):
        truth = verify.certify("two-parameters", norm_bound=bound, parameters={"h": h})
        assert truth.violations[0].margin.midpoint in result.violations[0].margin
    assert "violated for all 0.25 < norm_bound <= 0.5 and 0.5 < h <= 0.6." in str(result)
    assert "norm bound as in its range" in str(result)


def test_a_parameter_called_ridge_keeps_its_meaning():
    voters = [{"comparisons": [["a", "b"]]}]
    instance = verify.Instance({"a": ["ridge"], "b": [0]}, voters, parameters={"ridge": 1})
    assert verify.certify(instance, for_all="ridge=0..1").verdict == "no-minimiser"


def test_comparisons_that_change_leave_a_thin_strip():
    voters = [{"direction": [1]}]
    instance = verify.Instance({"a": ["s"], "b": [1]}, voters, parameters={"s": 1, "t": 1})
    result = verify.certify(instance, for_all=["t=0..1", "s=0..3"])
    assert (result.verdict, result.decided_share > 0.999) == ("undecided", True)
    assert [cell.ranges["s"].upper for cell in result.cells if cell.verdict == "undecided"] == [1]
    assert {cell.verdict for cell in result.cells} == {"no-minimiser", "undecided"}


def test_a_tie_in_all_of_the_box_is_given_up(monkeypatch):
    monkeypatch.setattr(phases, "_GIVEN_UP", phases.ONE / 3)
    voters = [{"comparisons": [["b", "a"], ["c", "d"]]}]
    points = {"a": [0], "b": ["t*sqrt(2)"], "c": ["s"], "d": ["s + t*sqrt(2)"]}
    instance = verify.Instance(points, voters, parameters={"s": 1, "t": 1})
    result = verify.certify(instance, for_all=["s=1..2", "t=1..2"])
    assert [cell.verdict for cell in result.cells] == ["undecided"]


def test_the_command_prints_cells_and_exits_with_3_if_too_few_are_decided(cli, monkeypatch):
    asked = "certify", "six-candidates", "--for-all", "epsilon=0..1/5", "--for-all", "ridge=0..1"
    run = cli(*asked, "--json", "--expect", "mixed")
    assert run.status == 0
    assert run.json["cells"][0]["ranges"]["ridge"]["lower"] == "0"
    assert {cell["verdict"] for cell in run.json["cells"]} == {"holds", "violated", "undecided"}
    monkeypatch.setattr(phases, "_LEFT_OPEN", phases.ONE / 3)
    run = cli(*asked)
    assert (run.status, "on epsilon, on ridge, or on both" in run.out) == (3, True)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("h=0..1 --for-all h=1..2", ["'h' twice"]),
        ("h=0..1 --for-all p=0..1 --for-all ridge=0..1", ["one range or two"]),
        ("h=0..1 --for-all q=0..1", ["no parameter 'q'", "h, p"]),
        ("h=0..1 --for-all p=0..3", ["p near 1.5", "not positive"]),
        ("h=0..1 --for-all p=0..1 --rule kemeny", ["minimises a loss"]),
        ("h=0..1 --for-all p=0..1 --loss plackett-luce", ["a loss on pairs"]),
        ("ridge=-1..1", ["ridge", "below 0"]),
        ("t=-2..-1 --loss exp(t*x)", ["must rise"]),
    ],
)
def test_bad_ranges(cli, arguments, words):
    assert cli("certify", "two-parameters", "--for-all", *arguments.split()).refused(*words)


def exported(source, to, folder, **options):
    return verify.export(source, to, folder / f"out.{to}", **options).path.read_text("utf-8")


def test_the_diagram_draws_every_cell_and_rounds_the_undecided_share_up(tmp_path):
    result, text = verify.check(DIAGRAM), exported(DIAGRAM, "tikz", tmp_path)
    greys = {"holds": 9, "violated": 38, "undecided": 85}
    for verdict, grey in greys.items():
        count = sum(cell.verdict == verdict for cell in result.cells)
        assert text.count(f"fill=black!{grey}]") == count + 1  # One is in the legend.
    stated = Fraction(re.search(r"undecided ([0-9.]+)", text)[1]) / 100
    assert 0 <= stated - (1 - result.decided_share) < Fraction(1, 1000)
    paper = exported(DIAGRAM, "latex", tmp_path)
    assert r"\frac{\mathit{ridge}}{2}" in paper
    assert r"$0.5 < h \leq 1.5$ and $10 < \mathit{ridge} \leq 20$" in paper


def test_the_figure_of_a_range_has_the_margin_and_its_threshold(tmp_path):
    result = verify.certify("two-parameters", for_all="h=0..2")
    text = exported(result, "tikz", tmp_path)
    assert "[1.1103263, 1.1103264]" in text
    assert "the curve is not" in text

    def points(style):
        paths = re.findall(rf"\\path\[[^]]*{style}[^]]*\](.*?);", text, re.DOTALL)
        return [[tuple(map(float, p)) for p in re.findall(r"\((.*?),(.*?)\)", x)] for x in paths]

    (before, after), zero = points("width=1pt"), points("width=0.4pt")[0][0][1]
    threshold = points("dash pattern")[0][0][0]
    assert all(x <= threshold and y <= zero for x, y in before)
    assert all(x >= threshold and y >= zero for x, y in after)
    assert min(y for _, y in before) < zero - 5
    assert "voters" in exported(result, "tikz", tmp_path, axes="x1,x2")
