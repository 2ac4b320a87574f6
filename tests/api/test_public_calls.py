"""What holds for every public call: threads are safe, and a wrong argument is named."""

import inspect
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import flint
import numpy as np
import pytest

import verify
from verify import strategies, testing
from verify.api import fitting

FOUR = "four-candidates"
FUNCTIONS = [name for name in verify.__all__ if name[0].islower()]
RECORDS = ["Certificate", "Instance", "Model", "Rule", "TableOptions", "Violation", "Voter"]


def test_threads_get_the_answers_of_one_and_leave_the_precision_alone():
    root = {"a": ["sqrt(exp(1) - 2)"], "b": [0]}
    jobs = [
        lambda: verify.certify(FOUR, digits=3),
        lambda: str(verify.certify(FOUR, digits=150)),
        lambda: verify.check("polynomial-2"),
        lambda: verify.feasible_region([[1, -2], [1, 3]], digits=60).analytic,
        lambda: verify.Instance(root, [{"ranking": ["a", "b"]}]),
    ]
    alone, precision, interval = [job() for job in jobs], flint.ctx.prec, sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(lambda job: job(), jobs * 8)) == alone * 8
    finally:
        sys.setswitchinterval(interval)
    assert flint.ctx.prec == precision


@pytest.mark.parametrize("name", [*FUNCTIONS, *RECORDS, "CuttingPlaneLearner", "Elicitation"])
def test_every_function_refuses_an_unknown_option_and_can_be_pickled(name):
    function = getattr(verify, name)
    with pytest.raises(verify.InputError) as caught:
        function(*["one-copy"] * name.startswith("generate"), no_such_option=1)
    assert isinstance(caught.value, TypeError)
    assert "no_such_option" in str(caught.value)
    assert pickle.loads(pickle.dumps(function)) is function
    assert inspect.getdoc(function)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: verify.certify(FOUR, prise=True), "did you mean 'price'"),
        (lambda: verify.certify(FOUR, lose="hinge"), "did you mean 'loss'"),
        (verify.certify, "missing a required argument: 'instance'"),
        (lambda: verify.certify(FOUR, price="no"), "price: expected True or False"),
        (lambda: verify.fit(FOUR, assume_convex="False"), "assume_convex: expected True or False"),
        (lambda: verify.audit(FOUR, 3), "axioms: expected text or a list of texts, found 3"),
        (lambda: verify.audit(FOUR, np.ones(2)), "axioms: expected text or a list of texts"),
        (lambda: verify.save(verify.load(FOUR), 3), "path: expected text or a path"),
        (lambda: verify.load_model(None), "source: expected"),
        (lambda: verify.to_dict([1]), "document: expected an instance"),
        (lambda: verify.feasible_region([[1]]).certify(3), "only: expected"),
        (lambda: verify.Instance({}, [], rul={}), "did you mean 'rule'"),
        (lambda: verify.Instance({}), "missing a required argument: 'voters'"),
        (lambda: verify.TableOptions(","), "TableOptions: too many positional"),
        (lambda: verify.within_budget({}, 1), "report: expected a value of type Result"),
        (lambda: verify.compare(FOUR, [1, 1], [1, 2]).describe(tops=1), "did you mean 'top'"),
        (lambda: verify.compare(FOUR, [1, 1], [1, 2]).describe("all"), "top: expected a whole"),
        (lambda: strategies.voters(cuont=2), "did you mean 'count'"),
        (lambda: testing.assert_near_optimum(FOUR), "missing a required argument"),
        (lambda: verify.sweep(FOUR), "found one; put it in"),
        (lambda: verify.sweep(verify.load(FOUR)), "found one; put it in"),
    ],
)
def test_a_wrong_argument_is_named(call, words):
    with pytest.raises(verify.InputError, match=words):
        call()


def test_a_bug_is_not_blamed_on_good_arguments(monkeypatch):
    monkeypatch.setattr(fitting, "answer", None)
    with pytest.raises(TypeError, match="not callable"):
        verify.certify(FOUR, digits="5", ridge=0.5, price=1, parameters={})
