"""Assertions for users' tests. They fail only on what is certified, and warn on what is not."""

import os
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple, Unpack

import hypothesis
import numpy as np
from hypothesis.errors import InvalidArgument

from verify.api.files import FilePath, InstanceLike, load, save
from verify.api.fitting import FitOptions, Number, certify, fit, with_options
from verify.api.own import AxiomLike
from verify.api.public import naming_faults, public
from verify.formats.drafts import all_or_none
from verify.formats.own import called
from verify.formats.trained import read_values
from verify.formats.writing import make_folder
from verify.kernel.axioms import AXIOMS
from verify.kernel.problem import Problem
from verify.model import fields
from verify.model.instance import Instance
from verify.model.question import Question
from verify.model.rationals import to_fraction
from verify.model.symbolic import ONE
from verify.present.terms import describe_instance
from verify.results.verdicts import Result
from verify.solvers.floats import to_floats

__all__ = [
    "TrainingData",
    "UndecidedWarning",
    "assert_holds",
    "assert_near_optimum",
    "training_data",
]


class UndecidedWarning(UserWarning):
    """A case neither passed nor failed. ``-W error`` or pytest's filterwarnings makes it fail."""


class TrainingData(NamedTuple):
    """Floats for a user's own trainer, which returns ``features @ theta`` as the rewards."""

    features: Any  # A row for each candidate.
    differences: Any  # A row for each comparison: the winner's features minus the loser's.
    weights: Any


@public
def training_data(instance: InstanceLike) -> TrainingData:
    """The features, differences and weights that the instance's loss is made of, as floats."""
    objective = Problem(load(instance), Question(None)).objective
    table = np.array(
        [to_floats(objective.features.combine({c: ONE})) for c in range(objective.features.size)]
    )
    winners, losers = np.array(objective.pairs, dtype=int).reshape(-1, 2).T
    return TrainingData(table, table[winners] - table[losers], to_floats(objective.weights))


@naming_faults
def assert_holds(
    instance: InstanceLike,
    axiom: AxiomLike = "po",
    *,
    trainer: Callable[[Instance], Any] | None = None,
    save_to: FilePath | None = "counterexamples",
    **options: Unpack[FitOptions],
) -> Result:
    """Fail if the axiom is certified to be violated, and save the instance with its certificate.

    The axiom may be your own pairs, or a function that gives them, as in ``certify``.
    ``trainer`` puts your own rule under test: it takes the instance, and gives a reward for each
    candidate, by name or in order. Under Hypothesis, the least margin steers the search.
    """
    __tracebackhide__ = True
    loaded = with_options(load(instance), options)
    result = public(certify)(loaded, axiom, trainer=trainer, **options)
    _steer(result)
    if result.verdict == "violated":
        raise AssertionError(f"\n{describe_instance(loaded)}\n\n{result}{_saved(result, save_to)}")
    if result.verdict in ("undecided", "ambiguous"):
        _warn(result)
    return result


@naming_faults
def assert_near_optimum(
    instance: InstanceLike,
    rewards: Any,
    *,
    tolerance: Number = "1e-6",
    save_to: FilePath | None = "counterexamples",
    **options: Unpack[FitOptions],
) -> Result:
    """Fail if a reward is certified to be further than ``tolerance`` from the optimal one.

    ``rewards`` may also be a trainer. All are taken relative to the first candidate's, and one
    that the data leave open is not compared.
    """
    __tracebackhide__ = True
    most = to_fraction(fields.positive(tolerance, "tolerance"))
    loaded = with_options(load(instance), options)
    digits = max(options.get("digits", 12), len(str(int(1 / most))) + 6)
    options["digits"], options["all_rewards"] = digits, True
    result = public(fit)(loaded, **options)
    if result.rewards is None:
        _warn(result)
        return result
    given = list(
        map(
            to_fraction,
            read_values(
                called("trainer", rewards, loaded) if callable(rewards) else rewards,
                list(loaded.candidates),
                "rewards",
                None,
            ),
        )
    )
    for (name, best), reward in zip(result.rewards.items(), given, strict=True):
        own = reward - given[0]
        if best is not None and max(best.lower - own, own - best.upper) > most:
            fault = (
                f"the reward of {name!r} is {float(own):.12g}, and the optimum {float(best):.12g}"
            )
            raise AssertionError(f"{fault}\n\n{describe_instance(loaded)}{_saved(result, save_to)}")
        if best is not None and max(best.upper - own, own - best.lower) > most:
            _warn(result, f"the error for {name!r} is too near the tolerance to tell")
    return result


def _warn(result: Result, reason: str | None = None) -> None:
    summary = reason or str(result).partition("\n")[0]
    warnings.warn(f"this case was not tested: {summary}", UndecidedWarning, stacklevel=4)


@public
def _steer(result: Result) -> None:
    if not hypothesis.currently_in_test_context():
        return
    hypothesis.event(f"verdict: {result.verdict}")
    if result.rewards is None or not result.demanded_count:
        return
    problem = Problem(result.instance, Question.from_dict(result.question, "question", AXIOMS))
    rewards = list(result.rewards.values())
    sides = ([rewards[c] for c in pair] for pair in problem.demands.pairs)
    least = min((a.midpoint - b.midpoint for a, b in sides if a and b), default=Fraction(0))
    name = "your demands" if "demands" in result.question else result.question["axiom"]
    with suppress(InvalidArgument):  # A test may set each label only once.
        hypothesis.target(-float(least / (1 + abs(least))), label=f"violation of {name}")


def _saved(result: Result, folder: FilePath | None) -> str:
    """Files are named after the test, so Hypothesis's last and smallest example is what stays."""
    if folder is None or result.certificate is None:
        return ""
    test = os.environ.get("PYTEST_CURRENT_TEST", "counterexample").removesuffix(" (call)")
    stem = re.sub(r"[^\w-]+", "-", test.rpartition("/")[2].replace(".py::", "-")).strip("-")[:150]
    paths = [Path(folder, f"{stem}{part}.json") for part in ("", ".certificate")]
    try:
        with all_or_none():
            make_folder(Path(folder))
            save(result.instance, paths[0])
            save(result.certificate, paths[1])
    except (OSError, ValueError) as error:  # The test's own failure matters more.
        return f"\nIt could not be saved: {error}"
    saved = f"\nSaved as {paths[0]}, with its proof in {paths[1]}."
    own = {"demands": ", your_axiom", "rewards": ", trainer=your_trainer"}
    if not own.keys() & result.question.keys():
        return saved
    named = "" if "demands" in result.question else f", {result.question['axiom']!r}"
    arguments = named + "".join(text for key, text in own.items() if key in result.question)
    return f"{saved}\nverify.reduce({str(paths[0])!r}{arguments}) makes it smaller."
