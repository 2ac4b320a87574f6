"""Short ways to write small problems, and to test the kernel on them."""

import io
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import pytest
from flint import arb, ctx

from verify.kernel import kinds
from verify.kernel.axioms import AXIOMS
from verify.kernel.problem import Problem
from verify.kernel.values import as_ball
from verify.kernel.witness import refusing
from verify.model import limits
from verify.model.errors import CertificateError, LimitError
from verify.model.formulas import Formula
from verify.model.instance import Instance
from verify.model.npy import Array
from verify.model.question import Question
from verify.model.symbolic import X, ball


def voter(text):
    """``ab ba3`` is a over b once and b over a three times. ``a>b>c`` is a ranking."""
    if not isinstance(text, str):
        return text
    if ">" in text:
        return {"ranking": [list(tier) for tier in text.split(">")]}
    return {"comparisons": [[word[0], word[1], word[2:] or 1] for word in text.split()]}


def instance(points, *voters, groups=None, parameters=None, **rule):
    """The candidates are a, b, c and so on. Given only their number, rewards are free."""
    if isinstance(points, int):
        points, rule = [[]] * points, rule | {"degree": "free"}
    vectors = [x if isinstance(x, list) else [x] for x in points]
    candidates = dict(zip("abcdefgh", vectors, strict=False))
    voters = list(map(voter, voters))
    return Instance(candidates, voters, rule=rule, groups=groups, parameters=parameters)


def question(axiom="po", **terms):
    return Question.from_dict({"axiom": axiom, **terms}, "question", AXIOMS)


def problem(points, *voters, axiom="po", terms=None, **rule):
    return Problem(instance(points, *voters, **rule), question(axiom, **terms or {}))


def derive(asked, kind, **witness):
    """The outcome that a witness proves, with its judgement on the problem's demands."""
    outcome = kinds.outcome_of(asked, (f"{kind}/1", {"precision": 128, **witness}))
    found = kinds.findings_of(asked, outcome, all_rewards=True)
    if outcome is None:
        return SimpleNamespace(verdict=found["verdict"])
    with ctx.workprec(outcome.bits):
        judged = outcome.judge(asked.demands)
        optimum = SimpleNamespace(
            rewards=outcome.rewards(),
            coefficients=outcome.coefficients(),
            objective=found["objective"].value if "objective" in found else None,
        )
    return SimpleNamespace(**vars(judged) | {"verdict": found["verdict"], "optimum": optimum})


@contextmanager
def refused(words):
    with pytest.raises(CertificateError) as caught, refusing():
        yield
    assert words in str(caught.value)


@contextmanager
def lowered(name, most):
    """A stated limit, made small enough to reach."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, name, getattr(limits, name)._replace(most=most))
        yield


def needs(name, amount, work):
    """The work is done with the limit at this amount, and refused below it."""
    with lowered(name, amount):
        work()
    with lowered(name, amount - 1), pytest.raises(LimitError, match=getattr(limits, name).what):
        work()


def ends(value):
    value = as_ball(value)
    return pytest.approx((float(value.lower()), float(value.upper())), rel=1e-6, abs=1e-9)


def blur(monkeypatch, module, value):
    """Give one value a ball that is true but wide, so that the direction of rounding shows."""
    monkeypatch.setattr(module, "ball", lambda x: ball(x) * arb(1, 0.5 * (x == value)))


def named(asked, pairs):
    return sorted("".join(asked.named(pair)) for pair in pairs)


def exact(text):
    return Formula(str(text), ["x"]).evaluate({"x": X})


def matrix(text):
    return [list(map(exact, row.split())) for row in text.split(";") if row]


def array(rows, dtype="<f8"):
    file = io.BytesIO()
    np.save(file, np.array(rows, dtype=dtype))
    return Array(file.getvalue())
