"""Features that were built apart give true sentences together, or a refusal."""

import json
from dataclasses import replace
from fractions import Fraction
from math import hypot

import numpy as np
import pytest

import verify
from verify.analysis.slack import least_margins
from verify.kernel.problem import Problem
from verify.model.question import Question
from verify.solvers.reweighting import least_change

LINE = {"a": [1], "b": [0]}


def words(text):
    return " ".join(str(text).split())


def kept(voter, **keys):
    voters = [{"kept_direction": [1], "comparisons": [], **voter}]
    return verify.Instance(LINE, voters, rule={"ridge": 1}, **keys)


@pytest.mark.parametrize(
    "voter",
    [
        {"comparisons": [["b", "a"]]},
        {"comparisons": [["a", "b", 3], ["b", "a"]]},
        {"comparisons": [["a", "b"]], "kept_direction": [0]},
        {"ties": [["a", "b"]]},
    ],
)
def test_a_kept_direction_that_its_voter_contradicts_speaks_for_nobody(voter, tmp_path):
    with pytest.raises(verify.InputError, match="contradicts the voter's answer"):
        verify.certify(kept(voter), scope="space")
    assert verify.audit(kept(voter)).space is None

    honest = verify.certify(kept({"comparisons": [["a", "b"]]}), scope="space", coefficients=[1])
    verify.save(honest.certificate, path := tmp_path / "space.json")
    forged = json.loads(path.read_text())
    assert verify.check(forged).verdict == "holds"
    forged["input"]["voters"] = [{"kept_direction": [1], "comparisons": [], **voter}]
    with pytest.raises(verify.CertificateError, match="contradicts the voter's answer"):
        verify.check(forged)


def test_a_parameter_moves_a_kept_direction_but_not_the_repaired_comparisons():
    voters = [{"direction": ["p"]}]
    original = verify.Instance(LINE, voters, parameters={"p": 1}, rule={"ridge": 1})
    repaired = verify.repair(original).instance
    assert verify.certify(repaired, scope="space").verdict == "holds"
    with pytest.raises(verify.InputError, match="kept_direction"):
        verify.certify(repaired, scope="space", parameters={"p": -1})


def test_a_proposition_about_kept_directions_states_them(tmp_path):
    instance = kept({"comparisons": [["a", "b"]], "kept_direction": [37]})
    verify.export(verify.certify(instance, scope="space"), "latex", path := tmp_path / "a.tex")
    assert "$(37)$" in path.read_text()
    assert "$v$ is that direction" in path.read_text()


@pytest.mark.parametrize(("coefficient", "verdict"), [(1, "holds"), (-1, "is violated")])
def test_a_given_reward_leaves_the_name_of_the_axiom_alone(coefficient, verdict):
    instance = verify.Instance(LINE, [{"direction": [1]}])
    found = verify.certify(instance, scope="space", coefficients=[coefficient])
    assert str(found).startswith(f"Pareto optimality {verdict}: the given reward")


def in_groups(first):
    names = [*first, "c", "d"]
    voters = [{"ranking": names}, {"comparisons": [["c", "d", "1/4"]]}]
    rule = {"degree": "free", "ridge": 1}
    return verify.Instance(dict.fromkeys(names, ()), voters, groups=[first, ["c", "d"]], rule=rule)


def test_a_copy_may_change_the_order_of_two_groups_while_the_axiom_holds():
    before, after = (verify.fit(in_groups(x)).rewards["c"] for x in (["a", "b"], ["a", "a'", "b"]))
    assert after.upper < 0 < before.lower  # Relative to a.
    found = verify.certify(in_groups(["a", "b"]), "clones")
    assert found.verdict == "holds"
    assert "two original candidates of one group." in str(found)


@pytest.mark.parametrize("axiom", ["clones", "monotonicity", "separability-pair"])
def test_an_axiom_on_several_profiles_says_that_it_keeps_within_groups(axiom, tmp_path):
    caveat, instance = "Only pairs within a group are judged.", in_groups(["a", "b"])
    verify.export(found := verify.certify(instance, axiom), "latex", path := tmp_path / "a.tex")
    assert caveat in str(found)
    assert caveat in words(path.read_text())
    assert caveat not in str(verify.certify(replace(instance, groups=None), axiom))


def test_the_room_of_a_repair_is_no_share_of_a_length_without_the_strengths():
    points = {"a": ["1/1000"], "b": [0]}
    voters, ids = [{"comparisons": [["a", "b", 30]]}], {"a": "u", "b": "v"}
    found = verify.repair(verify.Instance(points, voters, strengths=ids, rule={"ridge": "1/100"}))
    margin = -float(found.result.strengths["v"])
    assert float(found.slack.distance) == pytest.approx(margin / hypot(1, 1), 1e-3)
    assert found.slack.relative is None
    assert "of its length" not in words(found)


def with_strengths(ids):
    voters = [{"comparisons": [["a", "b", 3], ["c", "d", 2], ["d", "c"], ["d", "e"], ["e", "d"]]}]
    points = {"a": [1], "b": [0], "c": [0], "d": [1], "e": [1], "f": [0]}
    return verify.Instance(points, voters, strengths=dict(zip(points, ids, strict=True)))


def test_a_strength_that_the_data_leave_open_gives_a_repair_no_stated_room():
    found = verify.repair(with_strengths("uuuuvw"))
    assert (found.outcome, found.slack) == ("unchanged", None)


def test_margins_follow_from_coefficients_and_strengths_where_no_rewards_are_listed():
    instance, demands = with_strengths("uvuuuu"), (("a", "b"),)
    instance = replace(instance, rule=replace(instance.rule, ridge=Fraction(1)))
    found = verify.certify(instance, demands)
    claim = {key: part for key, part in found.certificate.claim.items() if key != "rewards"}
    (margin,) = least_margins(Problem(instance, Question("po", demands=demands)), claim)
    assert float(margin) == pytest.approx(-float(found.rewards["b"]))


def test_a_program_that_gets_no_status_is_undecided():
    with pytest.raises(verify.UndecidedError):
        least_change(np.array([[-0.03, 0, -0.94, 0, 0.03]]), np.array([1e63]), np.zeros(5), 0.5, 1)
