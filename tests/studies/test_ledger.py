"""The ledger's statuses, and that each of its checks can fail."""

from fractions import Fraction

import pytest
import sympy

import verify
from support.places import ROOT
from verify.studies.claims import identities, section3, section4, section5
from verify.studies.claims.examples import example
from verify.studies.claims.ledger import STATEMENTS, entry_of
from verify.studies.claims.polynomial import Construction
from verify.studies.claims.statement import Cases, changed

BY_ID = {statement.id.removeprefix("axioms."): statement for statement in STATEMENTS}
CORRECTED = {"axioms.one-voter", "axioms.claim-6", "axioms.theorem-5.1"}
SMALL = Cases((1,), (Fraction(2, 3),), ("bradley-terry",))


def test_the_whole_ledger(cli, thorough):
    sample = [] if thorough else ["--degree", "2", "--alpha", "2/3", "--loss", "bradley-terry"]
    run = cli("claims", "axioms", *sample, "--json", "-o", "saved")
    statuses = {entry["id"]: entry["status"] for entry in run.json}
    assert (run.status, len(statuses), statuses.pop("axioms.mlp-conjecture")) == (0, 16, "open")
    assert statuses == {key: "corrected" if key in CORRECTED else "confirmed" for key in statuses}
    assert any(entry["certificate"] for entry in run.json)
    for entry in run.json:
        if entry["certificate"] is not None:
            assert (
                verify.to_dict(verify.check(f"saved/{entry['id']}.json").certificate)
                == entry["certificate"]
            )
        assert entry["certificate"] or entry["checked_by"] != "kernel"
    assert list(run.json[7]["info"]["thresholds"]) == list("123456" if thorough else "2")


@pytest.mark.parametrize("degree", [3, 4, 5, 6])
def test_the_stored_thresholds_check(degree):
    assert len(verify.check(f"threshold-{degree}").thresholds) == 1


def test_the_manual_has_every_statement():
    docs = ROOT / "docs"
    page = "".join(path.read_text(encoding="utf-8") for path in docs.glob("*.md"))
    for s in STATEMENTS:
        assert f"| `{s.id}` | {s.says} | {s.status} | {s.evidence or ''}" in page


def test_a_user_can_choose_the_case(cli):
    run = cli(
        "claims",
        "axioms.claim-4",
        "--degree",
        1,
        "--alpha",
        "0.8",
        "--loss",
        "exp(x) + x^2",
        "--json",
    )
    (entry,) = run.json
    assert (entry["status"], entry["certificate"]["input"]["rule"]["loss"]) == (
        "confirmed",
        "exp(x) + x^2",
    )
    assert "degree 1; alpha 4/5" in entry["scope"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("axiom.claim-1", ["did you mean 'axioms.claim-1'"]),
        ("--alpha 1/2", ["alpha"]),
        ("--loss hinge", ["hypotheses"]),
        ("--loss x+exp(x)", ["bounded below"]),
        ("axioms.claim-5 --loss squared", ["increasing"]),
        ("--degree 0", ["degree"]),
    ],
)
def test_cases_outside_the_hypotheses_are_refused(cli, arguments, words):
    assert cli("claims", *arguments.split()).refused(*words)


def fails(name, cases=SMALL):
    entry = entry_of(BY_ID[name], cases)
    return (entry.status, entry.certificate) == ("open", None) and entry.failure


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("six-candidates", {"degree": "free"}),
        ("four-candidates", {"degree": "free"}),
        ("three-candidates", {"norm_bound": "1/100", "degree": 1}),
        ("one-voter", {"parameters": {"epsilon": 2}}),
    ],
)
def test_section_3_fails_on_a_changed_example(monkeypatch, name, change):
    source = (
        (lambda _: changed(example("one-voter"), **change))
        if "norm_bound" in change
        else (lambda key: changed(example(key), **change))
    )
    monkeypatch.setattr(section3, "example", source)
    assert fails(name)


class Minority(Construction):
    """The first voter has the smaller weight."""

    def __init__(self, *case):
        super().__init__(*case)
        self.alpha = 1 - self.alpha


class OneLine(Construction):
    def _line(self, i):
        return 0


class LargeDelta(Construction):
    @property
    def violation(self):
        return Fraction(1, 10), verify.certify(self.rounded(Fraction(1, 10))).certificate


@pytest.mark.parametrize(
    ("name", "broken"),
    [
        ("claim-1", Minority),
        ("claim-2", Minority),
        ("claim-3", OneLine),
        ("claim-4", LargeDelta),
        ("theorem-4.1", LargeDelta),
    ],
)
def test_section_4_fails_on_a_broken_construction(monkeypatch, name, broken):
    monkeypatch.setattr(section4, "construction", broken)
    assert fails(name)


@pytest.mark.parametrize(
    ("name", "loss", "directions"),
    [
        ("claim-5", "x + x^4 - x^3", None),
        ("claim-6", "squared", None),
        ("claim-6", "bradley-terry", [[1, 0], [3, 0]]),
        ("claim-7", "bradley-terry", [[1, 0], [-1, 0]]),
        ("claim-8", "bradley-terry", [[1, 0], [-1, 0]]),
        ("theorem-5.1", "bradley-terry", [[1, 0], [3, 0]]),
        ("theorem-5.2", "bradley-terry", [[1, 0], [0, 1]]),
    ],
)
def test_section_5_fails_outside_its_hypotheses(monkeypatch, name, loss, directions):
    def source(key):
        return (
            section5.voters_only(directions, loss)
            if directions and "3-to-1" in key
            else example(key)
        )

    monkeypatch.setattr(section5, "example", source)
    assert fails(name, Cases((), (), (loss,)))


def test_a_false_identity_is_not_proved():
    with pytest.raises(verify.UndecidedError, match="is on y = j - 2x"):
        identities.prove_zero(identities.positions(lambda r, j: (r + 2 * j, -2 * r - 2 * j)))
    assert identities.increasing_rewards()
    for name, expression in identities.increasing_rewards().items():
        with pytest.raises(verify.UndecidedError, match="is an identity"):
            identities.prove_zero({name: expression + sympy.Symbol("p")})
