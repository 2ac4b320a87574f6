"""The ledger's statuses, its options, and what it prints."""

import re

import pytest
import sympy

import verify
from support.places import ROOT
from verify.cli import output
from verify.model.question import Question
from verify.studies.claims import identities, section4_cases
from verify.studies.claims.hypotheses import kinds_of
from verify.studies.claims.ledger import STATEMENTS
from verify.studies.claims.statement import certified

CORRECTED = {"axioms.one-voter", "axioms.claim-6", "axioms.theorem-5.1"}


def test_the_whole_ledger(cli, thorough):
    sample = [] if thorough else ["--degree", "2", "--alpha", "2/3", "--loss", "bradley-terry"]
    run = cli("claims", "axioms", *sample, "--json", "-o", "saved")
    statuses = {entry["id"]: entry["status"] for entry in run.json}
    assert (run.status, len(statuses)) == (0, 19)
    assert statuses == {key: "corrected" if key in CORRECTED else "confirmed" for key in statuses}
    assert any(entry["certificate"] for entry in run.json)
    for entry in run.json:
        if entry["certificate"] is not None:
            assert (
                verify.to_dict(verify.check(f"saved/{entry['id']}.json").certificate)
                == entry["certificate"]
            )
        assert entry["certificate"] or entry["checked_by"] != "kernel"
    corrected = verify.check("saved/axioms.claim-6-corrected.json").certificate
    assert verify.to_dict(corrected) == run.json[10]["corrected_certificate"]
    assert list(run.json[7]["info"]["thresholds"]) == list("123456" if thorough else "2")


@pytest.mark.parametrize("degree", [3, 4, 5, 6])
def test_the_stored_thresholds_check(degree):
    assert len(verify.check(f"threshold-{degree}").thresholds) == 1


def test_the_manual_has_every_statement():
    docs = ROOT / "docs"
    page = "".join(path.read_text(encoding="utf-8") for path in docs.glob("*.md"))
    for s in STATEMENTS:
        shown = [s.evidence] if s.id.startswith("rules.") else [s.evidence, s.checked_by]
        columns = " | ".join(x or "\N{EN DASH}" for x in shown)
        assert f"| `{s.id}` | {s.says} | {s.status} | {columns} |" in page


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
        ("--loss x/10^14+exp(x)", ["bounded below"]),
        ("axioms.claim-5 --loss squared", ["increasing"]),
        ("--degree 0", ["degree"]),
    ],
)
def test_cases_outside_the_hypotheses_are_refused(cli, arguments, words):
    assert cli("claims", *arguments.split()).refused(*words)


@pytest.mark.parametrize(
    ("loss", "kinds"),
    [
        ("probit", {"strictly convex", "increasing"}),
        ("log(1/2 + exp(x)) - 7", {"strictly convex", "increasing"}),
        ("x + sqrt(x^2 + 1)", {"strictly convex", "increasing"}),
        ("squared", {"strictly convex"}),
        ("exp(x) - x/10^30", {"strictly convex"}),
        ("exp(x) + x/10^14", set()),
        ("x + x^4 - x^3", set()),
        ("x", set()),
    ],
)
def test_the_hypotheses_that_a_loss_meets(loss, kinds):
    assert kinds_of(loss) == kinds


def test_each_written_argument_is_where_the_ledger_says():
    for statement in STATEMENTS:
        assert (statement.checked_by == "argument") == (statement.argument is not None)
        if statement.argument is not None:
            page, anchor = statement.argument.split("#")
            titles = re.findall(r"^#+ (.*)", (ROOT / page).read_text(encoding="utf-8"), re.M)
            assert anchor in [title.lower().replace(".", "").replace(" ", "-") for title in titles]


def test_the_kernel_sympy_and_the_argument_are_told_apart(cli):
    run = cli("claims", "axioms.claim-4", "--degree", 1, "--alpha", "2/3", "--loss", "squared")
    text = " ".join(run.out.split())
    assert "its proof has a gap" in text
    assert "by the written argument. The kernel checks degree 1; alpha 2/3; loss squared" in text
    assert "which no program checks: docs/polynomial-proofs.md#claim-4" in text
    assert "By SymPy: the sum of (k + 1) delta^k" in text
    assert "axioms.claim-4 confirmed proof argument" in text


def test_the_bound_of_claim_4_is_the_worst_case():
    """It is met at degree 9, when each coefficient is raised by 1/2."""
    x, y, delta = sympy.symbols("x y delta")
    raised = sum(x**i * y**j / 2 for i in range(10) for j in range(10 - i) if i + j)
    at_c0 = (raised - x - y).subs({x: delta, y: delta})
    bound = -delta + (identities.tail(delta, 1) - identities.tail(delta, 9)) / 2
    assert sympy.cancel(at_c0 - bound) == 0
    assert at_c0.subs(delta, sympy.Rational(1, 4)) < 0 < at_c0.subs(delta, sympy.Rational(1, 2))


def test_a_false_identity_is_not_proved():
    with pytest.raises(verify.UndecidedError, match="is on y = j - 2x"):
        identities.prove_zero(identities.parallel_lines(lambda r, j: (r + 2 * j, -2 * r - 2 * j)))
    assert identities.increasing_rewards()
    for name, expression in identities.increasing_rewards().items():
        with pytest.raises(verify.UndecidedError, match="is an identity"):
            identities.prove_zero({name: expression + sympy.Symbol("p")})


def test_statements_share_their_steps_and_progress_names_the_case(cli, monkeypatch):
    monkeypatch.setattr(output, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(output, "_SECONDS_BETWEEN_LINES", 0)
    calls, usual = [], section4_cases.attains_the_optimum
    monkeypatch.setattr(
        section4_cases, "attains_the_optimum", lambda *given: calls.append(1) or usual(*given)
    )
    case = ["--degree", 1, "--alpha", "2/3", "--loss", "squared"]
    for runs in (1, 2):
        run = cli("claims", "axioms.claim-2", "axioms.claim-3", *case)
        assert (run.status, len(calls)) == (0, runs)
    assert "axioms.claim-3 (2 of 2): degree 1, alpha 2/3, loss squared" in run.err
    assert "kernel" not in run.err


@pytest.mark.parametrize("guess", [("curvature/1", {}), ("origin/1", {"precision": 64})])
def test_a_refused_guess_costs_no_answer(guess):
    proof = certified(verify.load("four-candidates"), Question("po"), "violated", guess)
    assert verify.check(proof).verdict == "violated"


def test_an_accepted_guess_must_have_the_verdict():
    proof = verify.check("four-candidates").certificate
    with pytest.raises(verify.UndecidedError, match="expected 'holds'"):
        certified(proof.input, Question("po"), "holds", (proof.kind, proof.witness))
