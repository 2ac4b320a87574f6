"""The cases and the demands of clones are those that docs/certificates.md lists (Lemma 36)."""

from types import SimpleNamespace

import pytest

from support.small import lowered, needs, problem
from verify.kernel.axioms import clones
from verify.kernel.profile import Profile
from verify.kernel.values import NO, UNKNOWN, YES
from verify.model.errors import InputError, LimitError

UNKNOWING = SimpleNamespace(always=lambda demands: [UNKNOWN] * len(demands.pairs))


def cases(points, *voters, **rule):
    asked = problem(points, *voters, axiom="clones", **rule)
    return clones.AXIOM.cases(asked.profile, asked.features, UNKNOWING)


def placements(points, *voters, **rule):
    """Where each case puts the copy of a."""
    start, end = "a copy of 'a', ranked just ", " and just below it by the others"
    words = [case.words for case in cases(points, *voters, **rule)]
    return [text.removeprefix(start).removesuffix(end) for text in words if start in text]


def above(*parts):
    by = (f"above it by voter{'s' * (len(part) > 1)} {', '.join(part)}" for part in parts)
    return ["below it", "above it", *by]


EVERY_PART = above("1", "2", "12", "3", "13", "23")


@pytest.mark.parametrize(
    ("points", "rule", "expected"),
    [
        ([0, 1], {}, ["below it"]),
        ([0, 1], {"name": "majority-loss"}, above("1", "12")),
        (2, {}, above("1", "12")),
        (2, {"name": "kemeny"}, above("1", "12")),
        (2, {"name": "leximax-plurality"}, EVERY_PART),
        (2, {"loss": "plackett-luce"}, EVERY_PART),
    ],
)
def test_placements_are_left_out_only_where_the_rule_cannot_tell(points, rule, expected):
    assert placements(points, "a>b", "a>b", "b>a", **rule) == expected


def test_each_weight_above_is_tried_once():
    voters = [{"ranking": ["a", "b"], "weight": weight} for weight in (1, 2, 3)]
    assert placements(2, *voters) == above("1", "2", "12", "13", "23")


def test_a_voter_who_compares_repeats_the_original_on_either_side():
    voter = {"comparisons": [["b", "a", 2], ["b", "c"]], "tie_wins": [["a", "c", "1/2"]]}
    (copied,) = next(cases(3, voter, "bc")).others
    first, second = copied.voters
    assert first.comparisons == (("b", "a", 2), ("b", "c", 1), ("b", "a'", 2), ("a", "a'", 1))
    assert first.tie_wins == (("a", "c", 0.5), ("a'", "c", 0.5))
    assert (second.comparisons, second.tie_wins) == ((("b", "c", 1),), None)


def test_a_copy_joins_the_group_of_its_original_and_a_loner_has_none():
    found = list(cases([0, 1, 2, 3, 4], "ab cd", groups=[["a", "b"], ["c", "d"], ["e"]]))
    assert [case.words[11] for case in found] == list("abcd")
    assert Profile(found[0].others[0]).groups == [[0, 1, 5], [2, 3], [4]]


@pytest.mark.parametrize(
    ("ahead", "not_behind", "demanded", "perhaps", "level"),
    [
        ((YES, NO), (YES, NO), "ab", "", ""),
        ((NO, NO), (YES, YES), "ab ba", "", "ab ba"),
        ((NO, NO), (YES, NO), "", "", ""),
        ((NO, NO), (YES, UNKNOWN), "", "ab ba", ""),
        ((UNKNOWN, NO), (YES, NO), "", "ab", ""),
    ],
)
def test_a_pair_is_doubtful_unless_both_demands_are_refuted(
    ahead, not_behind, demanded, perhaps, level
):
    answers = {"fail": ahead, "pass": not_behind}
    before = SimpleNamespace(always=lambda demands: answers[demands.ties])
    order = clones._order([("a", "b"), ("b", "a")], before)
    found = order.pairs, order.perhaps, sorted(order.level)
    assert [" ".join(map("".join, pairs)) for pairs in found] == [demanded, perhaps, level]


def test_a_rule_that_ranks_needs_free_rewards():
    with pytest.raises(InputError, match="use the degree 'free'"):
        next(cases([0, 1], "a>b", name="kemeny"))


def test_the_pairs_of_all_cases_are_limited():
    needs("COMPARISONS", 4 * 6, lambda: list(cases([0, 1, 2, 3], "ab")))
    # With one pair too many, not even the instance's own outcome is asked.
    asked = problem([0, 1, 2, 3], "ab", axiom="clones")
    with lowered("COMPARISONS", 5), pytest.raises(LimitError):
        next(clones.AXIOM.cases(asked.profile, asked.features, None))
