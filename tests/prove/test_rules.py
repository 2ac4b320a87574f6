"""The rules that rank, and the other axioms, against references and brute force."""

import json
from itertools import combinations, pairwise, permutations

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.optimize import linprog

import verify
from support.generators import replace_at
from support.judging import rejected
from support.places import stored
from verify.kernel.profile import Profile
from verify.model import limits

RULES = {
    "leximax_copeland": "leximax-copeland",
    "lcpo": "lcpo",
    "linear_kemeny": "kemeny",
    "pareto_kemeny": "pareto-kemeny",
}


def checked(result):
    return verify.check(verify.to_dict(result.certificate))


def reference_cases(shared):
    """Each profile and each pooled one, with what is expected of it."""
    for example in json.loads((shared / "reference/rules.json").read_text())["examples"]:
        profiles = [
            [{"direction": v["theta"], "weight": v["count"]} for v in profile.get("voters", ())]
            or [{"comparisons": [list(c.values()) for c in profile["comparisons"]]}]
            for profile in example.get("profiles", [example])
        ]
        expected = [profile["expected"] for profile in example.get("profiles", [example])]
        for pooled in example["expected"].get("pooled", ()):
            profiles.append([voter for i in pooled["profiles"] for voter in profiles[i]])
            expected.append(pooled)
        for voters, answers in zip(profiles, expected, strict=True):
            yield example, verify.Instance(example["candidates"], voters), answers


def test_every_reference_example_gets_its_answer(shared):
    compared, bundled = 0, set()
    for example, instance, expected in reference_cases(shared):
        own = verify.load(example["id"])
        if (
            own.candidates == instance.candidates
            and Profile(own).weight == Profile(instance).weight
        ):
            bundled.add(example["id"])
        for key in RULES.keys() & expected.keys():
            result, answer = checked(verify.fit(instance, rule=RULES[key])), expected[key]
            if isinstance(answer, dict):
                assert result.cost == answer["cost"]
                answer = min(
                    answer["optima"], key=lambda o: list(map(list(own.candidates).index, o))
                )
            assert list(result.ranking) == answer
            compared += 1
        fits = {"loss": expected.get("bradley_terry")}
        fits["majority-loss"] = example["expected"].get("majority_loss_bradley_terry")
        for rule, answer in fits.items():
            if answer:
                theta = checked(verify.fit(instance, rule=rule)).coefficients.values()
                assert list(map(float, theta)) == pytest.approx(
                    list(map(float, answer["theta_approx"])), abs=1e-9
                )
                compared += 1
    assert (compared, len(bundled)) == (49, 10)


@st.composite
def profiles(draw):
    vector = st.tuples(st.integers(-4, 4), st.integers(-4, 4))
    points = np.array(draw(st.lists(vector, min_size=3, max_size=5, unique=True)))
    # The tilt keeps voters from tying two candidates.
    voters = [(100 * x + 9, 100 * y + 1) for x, y in draw(st.lists(vector, min_size=1, max_size=5))]
    scores = np.array(voters) @ points.T
    assume(all(len(set(row)) == len(row) for row in scores.tolist()))
    instance = verify.Instance(
        dict(zip("abcde", points.tolist(), strict=False)), [{"direction": v} for v in voters]
    )
    return instance, points, scores


def by_brute_force(rule, points, scores):
    """The first of all feasible rankings, in the rule's order."""
    wins, count = (scores[:, :, None] > scores[:, None, :]).sum(axis=0), len(scores)
    tally = (2 * wins > count).sum(axis=1)
    if rule == "leximax-plurality":
        tally = np.bincount(scores.argmax(axis=1), minlength=len(points))

    def merit(order):
        if "kemeny" in rule:
            return sum(wins[b, a] for a, b in combinations(order, 2)), order
        return [(-tally[c], c) for c in order]

    for order in sorted(permutations(range(len(points))), key=merit):
        if rule in ("lcpo", "pareto-kemeny") and any(
            wins[b, a] == count for a, b in combinations(order, 2)
        ):
            continue
        rows = [points[b] - points[a] for a, b in pairwise(order)]
        if linprog(0 * rows[0], rows, [-1] * len(rows), bounds=(None, None)).success:
            return tuple("abcde"[c] for c in order)
    return None


@given(profiles(), st.sampled_from([*RULES.values(), "leximax-plurality"]))
def test_rankings_agree_with_brute_force(profile, rule):
    instance, points, scores = profile
    assert checked(verify.fit(instance, rule=rule)).ranking == by_brute_force(rule, points, scores)


def test_brute_force_agrees_where_unanimity_and_feasibility_bind():
    instance = verify.load("small-po-binds")
    points = np.array(list(instance.candidates.values()), dtype=int)
    scores = np.array([voter.direction for voter in instance.voters], dtype=int) @ points.T
    found = {rule: verify.fit(instance, rule=rule).ranking for rule in RULES.values()}
    assert found == {rule: by_brute_force(rule, points, scores) for rule in found}
    assert found["lcpo"] != found["leximax-copeland"]


@given(
    profiles(),
    st.sampled_from(
        [
            *(
                ("lcpo", a)
                for a in (
                    "po-ranking",
                    "pmc-feasible",
                    "majority-consistency",
                    "winner-monotonicity",
                )
            ),
            *(
                ("leximax-plurality", a)
                for a in ("majority-consistency", "winner-monotonicity", "separability-ranking")
            ),
            ("kemeny", "pmc-feasible"),
            ("kemeny", "separability-ranking"),
            ("pareto-kemeny", "po-ranking"),
        ]
    ),
)
def test_the_rules_keep_the_axioms_that_are_proved_of_them(profile, promise):
    rule, axiom = promise
    assert checked(verify.certify(profile[0], axiom, rule=rule)).verdict in ("holds", "vacuous")


def test_the_solver_alone_is_named_where_the_kernel_gives_up(monkeypatch):
    random = np.random.default_rng(3)
    names = list("abcdefghi")
    voters = [{"ranking": random.permutation(names).tolist()} for _ in range(4)]
    instance = verify.Instance(
        dict.fromkeys(names, ()), voters, rule={"degree": "free", "name": "kemeny"}
    )
    proved = checked(verify.fit(instance))
    monkeypatch.setattr(limits, "KEMENY_STEPS", limits.Limit(5, "steps"))
    result = verify.fit(instance)
    assert (result.checked_by, result.certificate) == ("solver", None)
    assert (result.ranking, result.cost) == (proved.ranking, proved.cost)
    assert result.to_dict()["ranking"] == list(proved.ranking)
    assert "solver alone" in str(result)


TIED = verify.Instance(
    dict.fromkeys("abc", ()),
    [{"ranking": list("bac"), "weight": 2}, {"ranking": list("acb")}],
    rule={"degree": "free"},
)


@pytest.mark.parametrize("loss", ["bradley-terry", "squared"])
@pytest.mark.parametrize(
    ("instance", "verdicts"),
    [
        (verify.load("majority-tie"), ("violated", "holds", "holds", "holds")),
        (TIED, ("violated", "holds", "violated", "violated")),
    ],
)
def test_what_a_tie_does_to_each_variant(instance, verdicts, loss):
    axioms = "pmc-strict", "pmc-counts", "pmc-feasible", "majority-consistency"
    assert (
        tuple(checked(verify.certify(instance, a, loss=loss)).verdict for a in axioms) == verdicts
    )


def test_a_tie_passes_on_a_face_of_the_hinge_and_over_a_range():
    voters = [{"comparisons": [["a", "b", 2], ["b", "a"]]}, {"comparisons": [["c", "d"]]}]
    points = {"a": [0], "b": [0], "c": ["t"], "d": [0]}
    instance = verify.Instance(points, voters, groups=[["a", "b"], ["c", "d"]], parameters={"t": 1})
    assert checked(verify.certify(instance, "pmc-counts", loss="hinge")).verdict == "holds"
    assert (
        checked(verify.certify(instance, "pmc-counts", ridge=1, for_all="t=1..2")).verdict
        == "holds"
    )


def test_silence_is_no_tie_and_unanimity_is_not_dominance_on_counts():
    def demanded(axiom, *voters):
        instance = verify.Instance(dict.fromkeys("abc", ()), voters, rule={"degree": "free"})
        return verify.certify(instance, axiom, rewards=[0, 0, 0]).demanded_count

    first = {"ranking": ["a", "b"]}
    assert demanded("dominance", first, {"ranking": [["a", "b"]]}) == 1
    assert demanded("dominance", first, {"comparisons": [], "ties": [["b", "a"]]}) == 1
    assert demanded("dominance", first, {"scores": {"a": 1, "c": 1}}) == 0
    assert demanded("dominance", first, {"comparisons": []}) == 0
    assert demanded("po-counts", {"ranking": ["a", "b", "c"]}) == 1  # Only a over c.
    assert demanded("majority-consistency", first) == 0


def test_the_axioms_on_several_profiles():
    split = checked(verify.certify("npp-separability", "separability-pair"))
    assert (split.case, split.violations[0].winner) == ("voters 1 against 2", "a")
    assert float(split.violations[0].margin) == pytest.approx(-3.89605022808)
    assert checked(verify.certify("npp-pmc", "monotonicity")).verdict == "holds"
    assert checked(verify.certify("four-candidates", "monotonicity")).verdict == "violated"
    assert checked(verify.certify("npp-pmc", "separability-pair")).verdict == "vacuous"
    assert checked(verify.certify("chain", "monotonicity")).verdict == "no-minimiser"
    with pytest.raises(verify.InputError, match="several profiles"):
        verify.certify("npp-pmc", "monotonicity", rewards=[1, 2, 3])


@pytest.mark.parametrize(
    ("axiom", "options"),
    [
        ("po-ranking", {"rule": "leximax-copeland", "candidates": 5, "dimension": 3}),
        ("monotonicity", {}),
        ("majority-consistency", {}),
        ("pmc-counts", {"degree": "free"}),
    ],
)
def test_search_takes_the_other_rules_and_axioms(axiom, options):
    found = verify.search(axiom, time=600, **options)
    assert (checked(found.result).verdict, found.result.question["axiom"]) == ("violated", axiom)


def test_a_grid_search_tries_each_order_where_the_order_breaks_ties():
    grid = {"candidates": 3, "exhaustive": True, "grid": 2, "voters": 2}
    ordered, plain = verify.search("po", rule="lcpo", **grid), verify.search("po", **grid)
    assert (ordered.outcome, ordered.tried > plain.tried) == ("none", True)


@pytest.mark.parametrize(
    ("candidates", "more", "words"),
    [
        ({"a": [0], "b": [0], "c": [1]}, {}, "equal features"),
        ({"a": [0], "b": [2], "c": [1]}, {}, "has no output"),
        ({"a": [0], "b": [1], "c": [2]}, {"groups": [["a", "b"], ["c"]]}, "one group"),
    ],
)
def test_a_ranking_that_cannot_exist_is_refused(candidates, more, words):
    with pytest.raises(verify.InputError, match=words):
        verify.fit(verify.Instance(candidates, [{"ranking": list("abc")}], **more), rule="lcpo")


@pytest.mark.parametrize(
    ("kind", "path", "value", "field"),
    [
        ("ranking", ("witness", "conflicts"), [], "witness.ranking"),
        ("ranking", ("witness", "conflicts", 0, 0, 2), "1/7", "witness.conflicts"),
        ("ranking", ("witness", "conflicts", 0), [], "witness.conflicts"),
        ("ranking", ("witness", "theta"), [0, 0, 0], "witness.theta"),
        ("ranking", ("input", "rule", "name"), "lcpo", "witness.ranking"),
        ("ranking", ("input", "rule", "name"), "loss", "kind"),
        ("ranking", ("claim", "cost"), "0", "claim.cost"),
        ("ranking", ("claim", "ranking"), list("edcba"), "claim.ranking"),
        ("curvature", ("input", "rule", "name"), "kemeny", "kind"),
        ("cases", ("witness", "cases"), [None], "claim"),
        ("cases", ("witness", "cases"), [], "claim"),
        ("cases", ("claim", "case"), "voters 2 against 1", "claim.case"),
        ("attainment", ("question", "axiom"), "po", "witness.conflicts"),
        ("attainment", ("witness",), {"theta": [1, 1]}, "witness.theta"),
        ("attainment", ("claim", "verdict"), "attainable", "claim.verdict"),
        ("space", ("witness", "direction"), [1, 0], "witness.direction"),
        ("space", ("claim", "verdict"), "holds", "claim.verdict"),
        ("coefficients", ("question", "coefficients"), [1, 1], "claim.verdict"),
        ("coefficients", ("question", "coefficients"), [1], "question.coefficients"),
    ],
)
def test_a_changed_certificate_is_rejected(kind, path, value, field):
    assert rejected(replace_at(stored(kind), path, value), field)
