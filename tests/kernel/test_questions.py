"""Profiles, axioms, rules that rank, and Lemmas 18 to 21, on cases that can be read by eye."""

import json
import random
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, permutations

import pytest
from flint import arb, fmpq

from support.places import FROZEN
from support.small import derive, instance, lowered, named, needs, problem, question, refused
from verify.kernel import cases as several
from verify.kernel import tallies
from verify.kernel.attainment import derive_attainment
from verify.kernel.axioms import AXIOMS
from verify.kernel.axioms.separability import splits
from verify.kernel.cases import cases_of, derive_cases, judge_case
from verify.kernel.constants import derive_relations
from verify.kernel.demands import Demands
from verify.kernel.door import Door, fitting_kinds
from verify.kernel.kinds import outcome_of
from verify.kernel.outcome import Outcome
from verify.kernel.profile import Profile
from verify.kernel.ranking import Conflicts
from verify.kernel.space import derive_space
from verify.kernel.values import NO, UNKNOWN, YES, is_met, minus
from verify.kernel.variants import Case, Conclusion
from verify.model.certificate import Certificate
from verify.model.errors import InputError, UndecidedError
from verify.model.relations import Relations
from verify.model.symbolic import PI
from verify.prove.answer import submit


@pytest.mark.parametrize(
    ("axiom", "points", "voters", "demanded"),
    [
        ("po", 3, ["a>b>c", "b>a>c"], "ac bc"),
        ("po", 3, ["ab ba bc", "ab bc"], "bc"),
        ("po", 3, ["ab2 bc", "bc"], "bc"),
        ("dominance", 3, ["a>b>c", "ab>c"], "ab ac bc"),
        ("dominance", 3, ["a>b>c", "b>a>c"], "ac bc"),
        ("dominance", 3, ["a>b>c", "a>b"], "ab"),
        ("dominance", 3, ["a>b>c", "b>c"], "bc"),
        ("dominance", 3, ["a>b>c", {"comparisons": [["a", "b"]], "ties": [["c", "b"]]}], "ab bc"),
        ("dominance", 3, ["a>b>c", {"comparisons": [["a", "b"]], "ties": [["b", "c"]]}], "ab bc"),
        ("pmc", 3, ["a>b>c", "a>b>c", "c>b>a"], "ab ac bc"),
        ("pmc", 3, ["a>b>c", "b>a>c"], ""),
        ("pmc", 3, ["a>b>c", "b>c>a", "c>a>b"], ""),
        ("pmc", 3, ["ab ac ba"], ""),
        ("pmc", 2, ["ab", ""], ""),
        ("pmc-counts", 2, ["ab3", "ba", "ba"], "ab"),
        ("pmc-counts", 2, ["ab", "ba"], ""),
        ("pmc-feasible", 3, ["c>a>b"], "ab ca cb"),
        ("pmc-feasible", [0, 1, 2], ["c>b>a"], "ba ca cb"),
        ("pmc-feasible", [0, 1, 2], ["c>a>b"], ""),
        ("pmc-feasible", [0, 0], ["a>b"], ""),
        ("pmc-feasible", [[0, 0], [1, 0], [0, 1]], ["c>a>b"], "ab ca cb"),
        ("pmc-feasible", [[0, 0], [1, 0], [0, 1], [1, 1]], ["d>c>b>a"], "ba ca cb da db dc"),
        ("pmc-feasible", [[0, 0], [1, 0], [0, 1], [1, 1]], ["d>c>a>b"], ""),
        ("majority-consistency", 3, ["b>a>c", "b>c>a", "a>b>c"], "ba bc"),
        ("majority-consistency", 3, ["b>a>c", "a>b>c"], ""),
        ("majority-consistency", 3, ["b>a"], ""),
        ("majority-consistency", 3, ["ab ac ba"], ""),
        ("po-counts", 3, ["ab ac2 bc cb2 ca"], "ab"),
        ("po-counts", 3, ["ab ac2 bc"], "ac"),
        ("po-counts", 3, ["ab cb"], ""),
        ("po-counts", 4, ["ab ac cb"], ""),
        ("po-counts", 3, ["ab ba ac cb"], ""),
    ],
)
def test_an_axiom_demands_these_pairs(axiom, points, voters, demanded):
    asked = problem(points, *voters, axiom=axiom)
    assert named(asked, asked.demands.pairs) == demanded.split()


def test_ties_pass_as_the_axiom_says():
    allowed = {
        name: [problem(2, "ab", axiom=name).demands.may_tie(pair) for pair in [(0, 1), (1, 0)]]
        for name in ("po", "po-counts", "po-ranking")
    }
    assert list(allowed.values()) == [[False, False], [True, True], [True, False]]


def test_a_profile_weighs_voters_and_counts_repeats():
    heavy = {"weight": 2, "comparisons": [["a", "b", 3], ["a", "b"], ["b", "c"]]}
    profile = Profile(instance(3, "ab", heavy, {"weight": "1/2", "scores": {"c": 2, "b": 1}}))
    assert profile.support == {(0, 1): 3, (1, 2): 2, (2, 1): fmpq(1, 2)}
    assert profile.weight == {(0, 1): 9, (1, 2): 2, (2, 1): fmpq(1, 2)}
    for weight in ("1 - 1", "1 - 2"):
        with pytest.raises(InputError, match="not positive"):
            Profile(instance(2, heavy | {"weight": weight, "comparisons": []}))
    with pytest.raises(UndecidedError, match="cannot compare"):
        Profile(instance(2, {"scores": {"a": "log(6)", "b": "log(2) + log(3)"}}))


def test_comparisons_are_counted_before_they_are_listed():
    voters = {"direction": [1]}, "a>b>c>d", "ab bc"
    needs("COMPARISONS", 10 + 6 + 2, lambda: Profile(instance([0, 1, 2, 3], *voters)))


def test_majorities_and_first_places():
    profile = Profile(instance(4, "ab2 ba cd dc", "ab2 ba cd dc", "a>b", "c>b>a>d", "ab dc"))
    assert sorted(tallies.majority_pairs(profile)) == [(0, 1)]
    assert tallies.first_places(profile, of_all=True) == {2: 1}
    assert tallies.first_places(profile, of_all=False) == {0: 1, 2: 1}
    with pytest.raises(UndecidedError, match="rational coordinates"):
        problem([0, "sqrt(2)"], "ab", axiom="pmc-feasible")


def ranked(asked, banned=()):
    """The allowed rankings that have no rival."""
    conflicts, found = Conflicts(asked), []
    for pairs in banned:
        conflicts.add(pairs)
    for order in map(list, permutations(range(len(asked.names)))):
        allowed = not any(conflicts.excludes(order[: i + 1]) for i in range(len(order)))
        if allowed and asked.rule.rival(asked.profile, order, conflicts.excludes) is None:
            found.append(order)
    return found


@pytest.mark.parametrize("seed", range(6))
def test_kemeny_finds_the_first_cheapest_of_the_allowed_rankings(seed):
    draw = random.Random(seed)
    for points in (4, [0, 1, 2, 3]) * 4:
        counts = {pair: Fraction(draw.randint(1, 3), 2) for pair in permutations(range(4), 2)}
        votes = " ".join(f"{'abcd'[a]}{'abcd'[b]}{n}" for (a, b), n in counts.items())
        asked = problem(points, votes, name="kemeny")
        banned = [] if points == 4 else [draw.sample(sorted(counts), 2) for _ in range(3)]
        allowed = [
            list(order)
            for order in permutations(range(4))
            if not any(set(pairs) <= set(combinations(order, 2)) for pairs in banned)
        ]
        costs = [sum(counts[b, a] for a, b in combinations(order, 2)) for order in allowed]
        assert ranked(asked, banned) == [allowed[costs.index(min(costs))]]
        assert [asked.rule.cost(asked.profile, order) for order in allowed] == costs


def test_kemeny_tells_beginnings_apart_unless_rewards_are_free():
    asked = problem([0, 1, 2, 3], "ac ad bc bd", name="kemeny")
    assert ranked(asked, [[(0, 1), (2, 3)], [(0, 1), (3, 2)]]) == [[1, 0, 2, 3]]
    assert ranked(problem(2, "ab ba", name="kemeny")) == [[0, 1]]


def test_kemeny_keeps_to_its_limits():
    asked = problem(2, "ab", name="kemeny")
    needs("KEMENY_CANDIDATES", 2, lambda: ranked(asked))
    needs("KEMENY_STEPS", 3, lambda: ranked(asked))
    with pytest.raises(UndecidedError, match="rational weights"):
        ranked(problem(2, {"weight": "sqrt(2)", "ranking": ["a", "b"]}, name="kemeny"))


def test_leximax_goes_by_score_and_then_by_priority():
    assert ranked(problem(3, "c>b>a", name="leximax-copeland")) == [[2, 1, 0]]
    assert ranked(problem(3, "c>b", name="leximax-plurality")) == [[2, 0, 1]]
    assert ranked(problem(3, "ab bc ca", name="lcpo")) == []


def test_a_beginning_is_excluded_by_a_kept_pair_or_a_whole_conflict():
    conflicts = Conflicts(problem(4, "cd", name="lcpo"))
    conflicts.add([(0, 1), (2, 3)])
    beginnings = [[3], [2, 3], [0], [1, 0], [1]]
    assert list(map(conflicts.excludes, beginnings)) == [True, False, True, False, False]
    assert conflicts.excludes([1, 3])


LINE = [0, 1, 2]  # b lies between a and c, so it is neither first nor last.
B_FIRST = [[1, 0, 1], [1, 2, 1]]


@pytest.mark.parametrize(
    ("name", "ranking", "theta", "conflicts", "words"),
    [
        ("leximax-copeland", [2, 1, 0], 1, [], "what the rule gives"),
        ("leximax-copeland", [0, 1, 2], -1, [B_FIRST], "what the rule gives"),
        ("leximax-copeland", [1, 2, 0], 1, [], "does not give the ranking"),
        ("leximax-copeland", [1, 2, 0], 0, [], "does not give the ranking"),
        ("lcpo", [2, 1, 0], 1, [B_FIRST], "keep the rule's pairs"),
        ("leximax-copeland", [2, 1, 0], 1, [[]], "do not cancel"),
        ("leximax-copeland", [2, 1, 0], 1, [B_FIRST[:1]], "do not cancel"),
        ("leximax-copeland", [2, 1, 0], 1, [[[1, 3, 1]]], "at most 2"),
        ("leximax-copeland", [3, 1, 0], 1, [], "at most 2"),
    ],
)
def test_a_ranking_is_feasible_and_no_better_one_is(name, ranking, theta, conflicts, words):
    asked = problem([[x, 0] for x in LINE], "b>c>a", name=name)
    with refused(words):
        derive(asked, "ranking", ranking=ranking, theta=[theta, 0], conflicts=conflicts)


def test_the_margin_of_a_ranking_is_in_places():
    asked = problem(LINE, "b>c>a", name="leximax-copeland")
    found = derive(asked, "ranking", ranking=[2, 1, 0], theta=[1], conflicts=[B_FIRST])
    assert (named(asked, found.violations), [*found.violations.values()]) == (["bc"], [-1])


def attain(axiom, *voters, **witness):
    asked = problem(LINE, *voters, axiom=axiom, terms={"scope": "class"})
    return derive_attainment(asked, witness)["verdict"]


def test_attainment_needs_a_binding_conflict_or_a_reward_that_complies():
    assert attain("po", "ba bc", conflicts=[B_FIRST]) == "unattainable"
    assert attain("po-ranking", "ba bc", conflicts=[B_FIRST]) == "unattainable"
    assert attain("po", "ba cb", theta=[1]) == "attainable"
    assert attain("pmc-counts", "b>c>a", theta=[0]) == "attainable"
    with refused("demanded pairs"):
        attain("po", "ba cb", conflicts=[B_FIRST])
    with refused("cannot all tie"):
        attain("pmc-counts", "b>c>a", conflicts=[B_FIRST])
    for theta in (-1, 0, 1):
        with refused("every demand"):
            attain("po", "ba bc", theta=[theta])


def space(theta, voters=((2, 0), (1, 1)), axiom="po", rule=(), **witness):
    listed = [{"direction": v} for v in voters]
    terms = {"scope": "space", "coefficients": theta}
    asked = problem([[0, 0]], *listed, axiom=axiom, terms=terms, **dict(rule))
    return derive_space(asked, {"reward": ["given/1", {"precision": 64}], **witness})["verdict"]


def test_po_over_all_of_space_is_settled_by_a_direction_or_a_combination():
    assert space([0, 1], direction=[1, 0]) == "violated"
    assert space([3, 1], direction=[1, 0], basis=[0, 1]) == "holds"
    assert space([2, 0], direction=[1, 0], multipliers=[1, 0]) == "holds"
    assert space([1, 1], [[1, 2], [-2, -4]], multipliers=[2, 1]) == "vacuous"
    assert space([1, 1], [[0, 0]], multipliers=[1]) == "vacuous"
    for words, theta, witness in [
        ("not unanimous", [0, -1], {"direction": [0, 1]}),
        ("cone", [1, 2], {"direction": [1, 0], "basis": [0, 1]}),
        ("cone", [2, 0], {"direction": [1, 0], "basis": [0, 1]}),
        ("cone", [3, 0], {"voters": [[1, 0], [2, 0]], "direction": [1, 0], "basis": [0, 1]}),
        ("twice", [3, 1], {"direction": [1, 0], "basis": [0, 0]}),
        ("at most 1", [3, 1], {"direction": [1, 0], "basis": [0, 2]}),
        ("cone", [2, -1], {"direction": [1, 0], "multipliers": [1, 0]}),
        ("negative", [1, -1], {"direction": [1, 0], "multipliers": [1, -1]}),
        ("cancel", [1, 1], {"multipliers": [0, 0]}),
        ("cancel", [1, 1], {"multipliers": [1, 0]}),
    ]:
        with refused(words):
            space(theta, **witness)


def test_po_over_all_of_space_takes_the_whole_enclosure():
    def verdict(radius, **witness):  # The minimiser is (1/2, 1/2).
        points, rule = [[0, 0], [1, 1]], {"loss": "squared", "ridge": "1e-9"}
        voters = {"direction": [1, 0]}, {"direction": [0, 1]}
        asked = problem(points, *voters, terms={"scope": "space"}, **rule)
        theta = [str(Fraction(4) / (8 + Fraction("1e-9")))] * 2
        box = {"precision": 128, "theta": theta, "radius": radius, "multiplier": 0, "ties": []}
        witness |= {"reward": ["strong-convexity/1", box], "direction": [1, 1]}
        return derive_space(asked, witness)["verdict"]

    assert verdict("0.4", basis=[0, 1]) == "holds"
    for witness in ({"basis": [0, 1]}, {"multipliers": ["1/2", "1/2"]}):
        with refused("cone"):
            verdict("0.6", **witness)


@pytest.mark.parametrize(
    "change", [{"axiom": "pmc"}, {"rule": {"degree": 2}}, {"rule": {"name": "kemeny"}}]
)
def test_the_scope_of_all_space_needs_po_and_a_linear_reward(change):
    with pytest.raises(InputError, match="scope 'space'"):
        space([1, 1], **change)


def test_the_scope_of_all_space_needs_every_voter_to_have_a_direction():
    with pytest.raises(InputError, match="scope 'space'"):
        derive_space(problem([0, 1], {"direction": [1]}, "ab"), {})


@pytest.mark.parametrize(
    ("margin", "strict", "weak"),
    [
        (fmpq(1), YES, YES),
        (fmpq(0), NO, YES),
        (fmpq(-1), NO, NO),
        (arb(0.5), YES, YES),
        (arb(0), NO, YES),
        (arb(0.5, 1), UNKNOWN, UNKNOWN),
        (arb(-0.5, 1), UNKNOWN, UNKNOWN),
        (arb.nan(), UNKNOWN, UNKNOWN),
        (arb(0, 1).nonnegative_part(), UNKNOWN, YES),
        (-arb(0, 1).nonnegative_part(), NO, UNKNOWN),
    ],
)
def test_a_margin_is_met_missed_or_unknown(margin, strict, weak):
    assert (is_met(margin, False), is_met(margin, True)) == (strict, weak)


def test_unknown_cannot_be_read_as_no():
    with pytest.raises(TypeError, match="compare a Truth"):
        bool(UNKNOWN)


class Rewards(Outcome):
    """Each is exact, a ball, or None where the optima differ."""

    def __init__(self, *values):
        super().__init__()
        self.values = [fmpq(x) if isinstance(x, int) else x for x in values]

    def margins(self, pairs):
        ends = [(self.values[a], self.values[b]) for a, b in pairs]
        return [None if x is None or y is None else minus(x, y) for x, y in ends]


def test_an_outcome_ranks_only_what_it_proves():
    def above(outcome, *pairs):
        return outcome.always(Demands(pairs, "priority"))

    assert above(Rewards(1, 3, 1), (1, 0), (0, 2), (2, 0)) == [YES, YES, NO]
    assert Rewards(1, arb(3), 5).margins([(2, 1), (1, 0), (2, 0)]) == [2, 2, 4]
    assert above(Rewards(PI, arb(3)), (0, 1)) == [YES]
    assert above(Rewards(0, arb(0, 1), None), (0, 1), (0, 2)) == [UNKNOWN, UNKNOWN]
    judged = Rewards(0, None).judge(Demands([(1, 0)]))
    assert (judged.verdict, judged.undecided) == ("undecided", [(1, 0)])


def test_every_split_of_the_voters_comes_once_and_cuts_come_first():
    found = list(splits(Profile(instance(2, "ab", "ab2", "ab3"))))
    assert [words for words, _ in found] == [
        "voters 1 against 2, 3",
        "voters 1, 2 against 3",
        "voters 1, 3 against 2",
    ]
    assert [len(part.voters) for part in found[2][1]] == [2, 1]


def cases(axiom, points, *voters, own, **rule):
    return list(cases_of(problem(points, *voters, axiom=axiom, **rule), own))


def margins(case, *outcomes):
    """The margins that a case is known to demand."""
    conclusion = case.conclude(*outcomes)
    return dict(zip(conclusion.pairs, conclusion.outcome.margins(conclusion.pairs), strict=True))


def test_separability_demands_what_both_parts_agree_on():
    def ruling(axiom, whole, *parts):
        asked = problem(len(whole.values), "ab", "ba", axiom=f"separability-{axiom}")
        (case,) = cases_of(asked, whole)
        found = judge_case(asked, case, parts)
        return found.judged.verdict, found.demanded_count, found.judged.violations

    up, down, level, unknown = Rewards(0, 1), Rewards(1, 0), Rewards(0, 0), Rewards(0, arb(0, 1))
    vacuous, undecided = ("vacuous", 0, {}), ("undecided", 0, {})
    for axiom in ("ranking", "pair"):
        assert ruling(axiom, down, up, up) == ("violated", 1, {(1, 0): -1})
        assert ruling(axiom, down, up, down) == vacuous
        assert ruling(axiom, down, up, unknown) == undecided
        assert ruling(axiom, down, unknown, unknown) == undecided
        assert ruling(axiom, level, up, unknown) == undecided
        assert ruling(axiom, unknown, up, unknown) == undecided
        assert ruling(axiom, down, down, unknown) == ("unsure", 0, {})
    assert ruling("ranking", Rewards(0, 0, 0), Rewards(0, 1, 2), Rewards(0, 2, 1)) == vacuous
    assert ruling("ranking", level, level, level) == ("holds", 1, {})
    assert ruling("pair", down, level, level) == vacuous


def test_a_case_is_not_ambiguous_while_another_pair_may_be_violated(monkeypatch):
    # The minimisers have r(b) - r(a) anywhere in [-1, 1], and r(c) - r(d) = 1.
    asked = problem(4, "ab ba", "cd2 dc", axiom="separability-pair", loss="hinge")
    face = {"precision": 64, "theta": [0, 0, 1, 0], "kinks": [[2, "1/2"]], "bounds": []}
    own = "hinge-face/1", face | {"points": [[1, 0, 1, 0]]}

    def claim(*perhaps):
        case = Case("words", [], lambda: Conclusion(outcome_of(asked, own), [(0, 1)], perhaps))
        monkeypatch.setattr(several, "cases_of", lambda *_: [case])
        found = derive_cases(asked, {"own": own, "cases": [[]]})
        return found["verdict"], found["demanded_count"], found.get("case")

    assert claim() == ("ambiguous", 1, "words")
    assert claim((2, 3)) == ("ambiguous", None, "words")
    assert claim((3, 2)) == ("undecided", 1, None)


def test_monotonicity_adds_one_win_and_compares_leads():
    found = cases("monotonicity", 3, "ab", own=Rewards(0, 1, 2))
    assert len(found) == 6
    assert found[0].others[0].voters[1].ranking == (("a",), ("b",))
    assert margins(found[0], Rewards(5, 0, 3)) == {(0, 1): 6, (0, 2): 4, (2, 1): 2}
    assert margins(found[0], Rewards(5, None, 3)) == {}


def test_winner_monotonicity_moves_one_voter_at_a_time():
    def moves(points, *voters, own=(2, 1, 0), **rule):
        return cases("winner-monotonicity", points, *voters, own=Rewards(*own), **rule)

    def ballots(case):
        return [(v.weight, "".join(c for (c,) in v.ranking)) for v in case.others[0].voters]

    def weighing(weight):
        return {"weight": weight, "ranking": ["b", "a", "c"]}

    found = moves(3, "a>b>c", "c>b>a", weighing(3))
    assert [ballots(case) for case in found] == [
        [(1, "abc"), (1, "acb"), (3, "bac")],
        [(1, "abc"), (1, "cab"), (3, "bac")],
        [(1, "abc"), (1, "cba"), (1, "abc"), (2, "bac")],
    ]
    assert margins(found[0], Rewards(1, 3, 0)) == {(0, 1): -2, (0, 2): 1}
    assert ballots(*moves(3, weighing("1/2"))) == [(Fraction(1, 2), "abc")]
    assert ballots(*moves(3, "a>b>c", own=(1, 2, 0), groups=[["a", "b", "c"]])) == [(1, "bac")]
    assert moves(LINE, "c>b>a") == []
    with pytest.raises(InputError, match="one group"):
        moves(3, "ab", groups=[["a", "b"], ["c"]])
    with pytest.raises(UndecidedError, match="first"):
        moves(3, "ab", own=(0, None, 0))
    with pytest.raises(UndecidedError, match="plain numbers"):
        moves(3, weighing("sqrt(2)"))


def exact(*theta):
    return ["stationary/1", {"precision": 64, "theta": theta, "multiplier": 0, "kinks": []}]


def test_cases_hold_only_if_every_one_is_proved():
    asked = problem([0, 1], "ba", axiom="monotonicity", loss="squared")

    def verdict(*proofs):
        found = derive_cases(asked, {"own": exact(1), "cases": proofs})
        return found["verdict"], found["demanded_count"]

    assert verdict([exact(0)], [exact(1)]) == ("holds", 2)
    assert verdict(None, [exact(1)]) == verdict([exact(0)]) == ("undecided", 1)
    with refused("too many"):
        verdict(None, None, [exact(0)])
    with lowered("CASES", 1):
        assert verdict([exact(0)]) == ("undecided", 1)
        with refused("too many"):
            verdict([exact(0)], [exact(1)])


def test_cases_demand_nothing_where_there_is_no_minimiser():
    def descent(direction):
        return ["descent/1", {"precision": 64, "direction": [direction], "least_slope": 0}]

    origin = ["origin/1", {"precision": 64, "curved_at": 0}]
    asked = problem([0, 1], "ba", "ab", axiom="separability-pair")
    found = derive_cases(asked, {"own": origin, "cases": [[descent(1), descent(-1)]]})
    assert found["verdict"] == "vacuous"
    asked = problem([0, 1], "ba", "ab ba", axiom="separability-pair")
    own = [
        "curvature/1",
        {"precision": 64, "theta": [0.7], "radius": 0.1, "basis": [0], "ties": []},
    ]
    assert (
        derive_cases(asked, {"own": own, "cases": [[descent(1), origin]]})["verdict"] == "vacuous"
    )
    asked = problem([0, 1], "ba", "ba", axiom="separability-pair")
    assert derive_cases(asked, {"own": descent(1), "cases": []})["verdict"] == "no-minimiser"


@pytest.mark.parametrize("axiom", ["separability-ranking", "separability-pair"])
def test_each_split_counts_all_pairs_as_comparisons(axiom):
    asked = problem(4, "ab", "ab", "ab", axiom=axiom)
    needs("COMPARISONS", 3 * 6, lambda: list(cases_of(asked, Rewards(0, 1, 2, 3))))


def test_the_violations_of_a_case_are_sorted_by_name(monkeypatch):
    case = Case("words", [], lambda: Conclusion(Rewards(0, 2, 1), [(0, 2), (1, 2), (0, 1)]))
    axiom = replace(AXIOMS["monotonicity"], cases=lambda *_: [case])
    monkeypatch.setattr(several, "AXIOMS", {"monotonicity": axiom})
    asked = problem([0, 1, 2], "ba", axiom="monotonicity", loss="squared")
    found = derive_cases(asked, {"own": exact(1), "cases": [[]]})
    assert (found["verdict"], found["case"], found["demanded_count"]) == ("violated", "words", 3)
    assert [(v["loser"], v["margin"].value) for v in found["violations"]] == [("b", -2), ("c", -1)]


def test_cases_read_a_ranking_best_first():
    def proof(*ranking):
        theta = [-ranking.index(c) for c in range(2)]
        return ["ranking/1", {"precision": 64, "ranking": ranking, "theta": theta, "conflicts": []}]

    asked = problem(2, "b>a", "b>a", "a>b", axiom="winner-monotonicity", name="kemeny")
    found = derive_cases(asked, {"own": proof(1, 0), "cases": [[proof(1, 0)]]})
    assert (found["verdict"], found["demanded_count"]) == ("holds", 1)


def test_an_axiom_about_several_profiles_takes_a_plain_question():
    assert fitting_kinds(question("monotonicity")) == ["cases/1"]
    assert fitting_kinds(question(None)) == fitting_kinds(question("po"))
    assert "cases/1" not in fitting_kinds(question("po"))
    with pytest.raises(InputError, match="several profiles"):
        fitting_kinds(question("monotonicity", rewards=[1]))


def test_a_false_relation_is_refused():
    assert derive_relations(Relations((("1", "<", "sqrt(2)"),)))["relation_count"] == 1
    with refused("is false"):
        derive_relations(Relations((("2", "<", "sqrt(2)"),)))
    with refused("cannot be told apart"):
        derive_relations(Relations((("log(6)", "=", "log(2) + log(3)"),)))


@pytest.mark.parametrize(
    "name", ["relations", "empty-region", "range", "uniform-descent", "attainment", "descent"]
)
def test_every_branch_of_the_check_reads_the_kind_and_the_claim(name):
    document = json.loads((FROZEN / f"certificate-1-{name}.json").read_text())
    if name == "range":  # One undecided cell is quicker to check.
        document["witness"] = {"cells": [{"upper": "1/10", "closed": True}]}
        read = Certificate.from_dict(document)
        document["claim"] = submit(read.input, read.question, (read.kind, read.witness)).claim
    with pytest.raises(InputError, match="kind: expected"):
        Door().check(Certificate.from_dict(document | {"kind": "other/1"}))
    with refused("'more'"):
        Door().check(Certificate.from_dict(document | {"claim": document["claim"] | {"more": 1}}))


def test_a_certificate_is_refused_if_its_comparisons_are_undecided():
    given = instance(2, {"scores": {"a": "log(6)", "b": "log(2) + log(3)"}})
    with refused("input: voters[0] cannot compare"):
        Door().check(Certificate("origin/1", given, {"axiom": "po"}, {}, {}))
