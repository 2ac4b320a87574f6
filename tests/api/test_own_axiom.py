"""A user's own demands and trainer: as data in the certificate, and with clear errors."""

from dataclasses import replace
from fractions import Fraction

import hypothesis
import pytest

import verify
from verify.kernel.ranges import family
from verify.testing import assert_holds

FOUR = "four-candidates"
# Nobody compares d or e.
HELD_OUT = verify.Instance(
    {"a": [0, 0], "b": [1, "t"], "c": [0, 1], "d": [2, 3], "e": [3, 2]},
    [{"comparisons": [["a", "b", 2], ["b", "a"], ["a", "c", 3], ["c", "a"]]}],
    parameters={"t": 1},
)


def unanimous(instance):
    yield from frozenset.intersection(*verify.ballots(instance))


@pytest.mark.parametrize(
    "axiom",
    [
        unanimous,
        [("b", "a"), ["b", "a"]],
        {("b", "a")},
        [{"winner": "b", "loser": "a"}],
        lambda instance: verify.certify(instance).violations,
    ],
)
def test_own_pairs_are_data_in_the_certificate(axiom):
    result = verify.certify(FOUR, axiom)
    document = verify.to_dict(result.certificate)
    assert document["question"]["demands"] == [{"winner": "b", "loser": "a"}]
    assert verify.check(document).violations == verify.certify(FOUR).violations
    assert "Pareto" not in str(result)
    document["question"]["demands"] = [{"winner": "a", "loser": "b"}]
    with pytest.raises(verify.CertificateError):
        verify.check(document)


def test_no_pairs_are_not_pareto_optimality():
    assert verify.certify(FOUR, []).verdict == "vacuous"
    assert verify.certify(FOUR, lambda _: ()).verdict == "vacuous"


@pytest.mark.parametrize(
    ("own", "words"),
    [
        ({"axiom": [("a", "bb")]}, "option axiom: pair 1: unknown candidate 'bb'; did you mean"),
        ({"axiom": [("a", "a")]}, "above itself"),
        ({"axiom": ("ab", "cd")}, "put even a single pair in a list"),
        ({"axiom": [(0, 1)]}, "the name of a candidate"),
        ({"axiom": [{"a", "b"}]}, "expected a list"),
        ({"axiom": 3}, "a list of pairs"),
        ({"axiom": lambda _: None}, "return statement"),
        ({"axiom": lambda _: [("a", "z")]}, "result of the axiom '<lambda>': pair 1: unknown"),
        ({"axiom": lambda _: (1 / 0 for _ in "a")}, "raised ZeroDivisionError"),
        ({"trainer": lambda _: {"z": 1}}, "result of the trainer '<lambda>'.*'z'"),
        ({"trainer": lambda _: [0, 1, 2, float("nan")]}, "'d'.*finite"),
        ({"trainer": [1, 2, 3, 4]}, "expected a function"),
        ({"trainer": len, "rewards": [1, 2, 3, 4]}, "cannot be combined"),
    ],
)
def test_faults_in_own_parts_are_named(own, words):
    with pytest.raises(verify.InputError, match=words):
        verify.certify(FOUR, **own)


@pytest.mark.parametrize("role", ["axiom", "trainer"])
@pytest.mark.parametrize("call", [verify.certify, verify.reduce, assert_holds, verify.search])
def test_the_users_exception_is_the_cause(call, role):
    def broken(instance):
        return instance.candidates["nobody"]

    with pytest.raises(verify.InputError, match=f"the {role} 'broken': raised KeyError") as caught:
        call(*([] if call is verify.search else [FOUR]), **{role: broken})
    assert isinstance(caught.value.__cause__, KeyError)
    assert ("Candidates:" in str(caught.value)) == (call is verify.search)


def test_a_trainer_may_discard_an_example():
    @hypothesis.given(hypothesis.strategies.booleans())
    def run(wanted):
        assert_holds(FOUR, trainer=lambda _: hypothesis.assume(wanted) and [0, 1, 0, 0])
        reached.append(wanted)

    reached = []
    run()
    assert reached == [True]


def test_the_command_reads_a_table(cli, tmp_path):
    (tmp_path / "d.csv").write_text("Loser;Winner\na;b\nd;a\n")
    run = cli("certify", FOUR, "--demands", "d.csv", "--json")
    assert (run.json["demanded_count"], run.json["violations"][0]["winner"]) == (2, "b")
    assert verify.certify(FOUR, tmp_path / "d.csv").to_dict()["question"] == run.json["question"]
    assert cli("certify", FOUR, "--demands", "d.csv", "--axiom", "po").refused("only one")
    for command in ("certify", "repair", "reduce", "export --to latex"):
        assert cli(*command.split(), FOUR, "--demands", "d.csv", "-o", "d.csv").refused("input")
    (tmp_path / "d.csv").write_text("winner,loser\nb,a\nb,z\n")
    assert cli("certify", FOUR, "--demands", "d.csv").refused("d.csv", "row 3", "'z'")


def test_a_table_may_name_the_group(tmp_path):
    instance = verify.Instance({"q/a": [0], "q/b": [1]}, [{"ranking": ["q/a", "q/b"]}])
    (path := tmp_path / "d.csv").write_text("group,winner,loser\nq,b,a\n")
    assert verify.certify(instance, path, ridge=1).violations[0].winner == "q/b"


@pytest.mark.parametrize("pair", [("d", "e"), ("e", "d"), ("b", "c"), ("a", "d")])
def test_a_range_on_pairs_that_nobody_holds_agrees_with_single_values(pair):
    result = verify.certify(HELD_OUT, [pair], for_all="t=0..2", digits=3)
    assert verify.check(result.certificate).pieces == result.pieces
    for piece in result.pieces:
        value = (2 * piece.lower + piece.upper) / 3
        assert verify.certify(HELD_OUT, [pair], parameters={"t": value}).verdict == piece.verdict


def test_two_ranges_take_own_pairs_and_a_basis():
    own = {"axiom": [("d", "e"), ("a", "d")], "basis": "x1,x2*(1 + t)"}
    result = verify.certify(HELD_OUT, **own, for_all=["t=1..2", "ridge=1..2"])
    single = verify.certify(HELD_OUT, **own, parameters={"t": 2}, ridge=2)
    assert verify.check(result.certificate).verdict == single.verdict == "violated"
    assert "Pareto" not in str(result)


def test_a_range_says_nothing_of_a_pair_that_the_data_leave_open(monkeypatch):
    voters = [{"comparisons": [["b", "a", 2], ["a", "b"]], "weight": "t"}]
    instance = verify.Instance({"a": [0, 0], "b": [1, 0], "c": [1, 1]}, voters, parameters={"t": 1})
    asked = {"axiom": [("c", "a")], "for_all": "t=1..2"}
    assert verify.certify(instance, **asked, ridge=1).verdict == "holds"
    with monkeypatch.context() as patch:
        patch.setattr(family, "require_shared_margins", lambda _: None)
        forged = verify.certify(instance, **asked)
    assert forged.verdict == "holds"  # Yet the second coefficient may be anything.
    with pytest.raises(verify.CertificateError, match="leave a listed pair open"):
        verify.check(forged.certificate)


@pytest.mark.parametrize(
    ("instance", "axiom", "options"),
    [
        (FOUR, unanimous, {"basis": "x1+x2,x2"}),
        (HELD_OUT, [("d", "e")], {}),
        (FOUR, [("a", "b")], {"loss": "hinge"}),  # Every voter holds the reverse.
    ],
)
def test_repair_meets_own_demands(instance, axiom, options):
    fixed = verify.repair(instance, axiom, **options)
    assert (fixed.outcome, fixed.result.question) == ("repaired", fixed.before.question)
    assert verify.certify(fixed.instance, axiom).verdict == "holds"


def test_own_demands_and_basis_serve_held_out_data_and_comparisons(cli, tmp_path):
    own = {"axiom": [("b", "a")], "basis": "x1+x2,x2"}
    held_out, plain = verify.certify(FOUR, trained_on=FOUR, **own), verify.certify(FOUR)
    assert float(held_out.violations[0].margin) == pytest.approx(float(plain.violations[0].margin))
    assert str(held_out).startswith("The list of demands")
    for name, text in {"d.csv": "winner,loser\na,d\n", "old": "-1\n", "new": "1\n"}.items():
        (tmp_path / name).write_text(text)
    run = cli("compare", FOUR, "old", "new", "--demands", "d.csv", "--basis", "x1^3")
    assert (run.status, "Pareto" in run.out, "unanimous" in run.out) == (0, False, False)
    run = cli("certify", FOUR, "--demands", "d.csv", "--max-violations", 0)
    assert "demands: 0 violations" in run.err
    assert verify.compare(FOUR, [-1], [1], [("a", "d")], basis="x1^3").new == (("a", "d"),)


def test_repair_proves_that_opposite_demands_cannot_be_met():
    assert verify.repair(FOUR, [("a", "b"), ("b", "a")]).outcome == "impossible"


def test_a_trainer_gets_the_instance_with_the_options():
    def trainer(instance):
        assert instance.rule == replace(verify.Rule(), ridge=Fraction(2))
        return {"a": 1, "b": 0, "c": 0, "d": 0}

    assert verify.certify(FOUR, trainer=trainer, ridge=2).violations[0].margin.upper == -1


def test_a_search_says_how_it_names_its_candidates():
    with pytest.raises(verify.InputError, match="'yak'; a search names its 3 candidates a to c"):
        verify.search([("yak", "a")], candidates=3)
