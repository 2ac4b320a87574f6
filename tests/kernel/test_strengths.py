"""Strengths and components are stated only where all minimisers share them."""

import pytest
from flint import fmpq

import verify
from support.small import needs
from verify.kernel.problem import Problem
from verify.model.errors import InputError
from verify.model.question import Question
from verify.prove.answer import answer


def with_strengths(ids, *comparisons, points=None, **rule):
    points = points or [[]] * len(ids)
    voters = [{"comparisons": [[a, b, count] for a, b, count in comparisons]}]
    strengths = dict(zip("abcd", ids, strict=False))
    candidates = dict(zip(strengths, points, strict=True))
    return verify.Instance(candidates, voters, rule={"loss": "squared"} | rule, strengths=strengths)


def test_a_strength_is_known_only_if_comparisons_tie_it_to_the_first():
    result = verify.fit(with_strengths("xyz", ("b", "a", 3), ("a", "b", 1)))
    assert {name: x and x.lower for name, x in result.strengths.items()} == {
        "x": 0,
        "y": 0.5,
        "z": None,
    }
    assert result.components == ()


def test_a_given_model_has_strengths_only_if_it_has_coefficients():
    instance = with_strengths("xy", ("b", "a", 1))
    assert verify.certify(instance, rewards=[0, 1]).strengths is None
    given = answer(instance, Question("po", coefficients=(fmpq(2), fmpq(5))))
    assert given.checked.claim["strengths"]["y"] == {"lower": "3", "upper": "3"}


def test_strengths_are_limited_and_complete():
    needs("MATRIX_CELLS", 9, lambda: Problem(with_strengths("xyz", ("a", "b", 1)), Question(None)))
    with pytest.raises(InputError, match="an id for each"):
        verify.Instance({"a": [], "b": []}, [{"ranking": ["a"]}], strengths={"a": "x"})


def test_the_wins_that_ties_are_worth_count_towards_the_limit():
    voter = {"comparisons": [["a", "b"]], "tie_wins": [["a", "b"], ["b", "a"]]}
    instance = verify.Instance({"a": [0], "b": [1]}, [voter])
    needs("COMPARISONS", 3, lambda: Problem(instance, Question(None)))


def test_components_come_only_with_a_fit_of_a_loss():
    voters = [{"comparisons": [["a", "b"], ["b", "a"]]}]
    apart = verify.Instance({"a": [], "b": [], "c": []}, voters, rule={"degree": "free"})
    assert verify.fit(apart).components == (("a", "b"), ("c",))
    assert verify.certify(apart).components == verify.fit(apart, rule="kemeny").components == ()
