"""The sizes of ``bound --voters``, beside those that simulated samples need."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from flint import fmpq
from matplotlib.axes import Axes

from verify.model.errors import UndecidedError
from verify.model.instance import Instance
from verify.studies.experiments.charts import panels, shared_legend
from verify.studies.experiments.failure_rates import against_bound
from verify.studies.experiments.study import SAMPLED, Array, Experiment, Study
from verify.studies.samples.needs import uniform_sizes
from verify.studies.samples.plain import plain_size
from verify.studies.samples.simulation import drawn, fitted

_log = logging.getLogger(__name__)
_EPSILON, _DELTA = fmpq(1, 10), fmpq(1, 20)
_BATCH, _FEWEST = 25, 8
_OFF_THE_SPAN = 1e-9
_GOALS = {"po": "PO", "po_in_span": "PO within the span", "near": f"within {_EPSILON} of the limit"}


class Case(NamedTuple):
    """The voters are the first coordinate axes, so that their cone is an orthant."""

    dimension: int
    weights: tuple[int, ...]
    goal: str

    @property
    def voters(self) -> Array:
        return np.eye(self.dimension, dtype=int)[: len(self.weights)]

    def instance(self) -> Instance:
        pairs = zip(self.voters.tolist(), self.weights, strict=True)
        return Instance({}, [{"direction": v, "weight": weight} for v, weight in pairs])

    def succeeds(self, goal: str, rewards: Array) -> Array:
        """For each reward. NaN, which stands for none, fails."""
        units = rewards / np.linalg.norm(rewards, axis=1, keepdims=True)
        if goal == "near":
            pull = self.weights @ self.voters
            distances = np.linalg.norm(units - pull / np.linalg.norm(pull), axis=1)
            return np.asarray(distances < float(_EPSILON))
        inside, outside = np.split(units, [len(self.weights)], axis=1)
        in_span = goal == "po_in_span" or (np.abs(outside) < _OFF_THE_SPAN).all(axis=1)
        return np.asarray((inside >= 0).all(axis=1) & in_span)


_CASES = (
    Case(2, (3, 1), "po"),
    Case(3, (1, 1, 1), "po"),
    Case(6, (1,) * 6, "po"),
    Case(2, (3, 1), "near"),
    Case(3, (3, 1), "near"),
    Case(3, (3, 1), "po_in_span"),
)


def simulated_need(sizes: Sequence[int], rates: Sequence[float], delta: float) -> int | None:
    """Where the rate falls to delta for the last time, interpolated. None if it ends above."""
    above = [i for i, rate in enumerate(rates) if rate > delta]
    if not above:
        return sizes[0]
    if (i := above[-1]) == len(sizes) - 1:
        return None
    part = (rates[i] - delta) / (rates[i] - rates[i + 1])
    return round(float(sizes[i] * (sizes[i + 1] / sizes[i]) ** part))


def _failures(study: Study, case: Case, sizes: Sequence[int]) -> dict[str, Array]:
    """At each size, for the case's goal and for PO."""
    random, shares = study.random(str(case)), np.divide(case.weights, sum(case.weights))
    counts = {goal: np.zeros(len(sizes), dtype=int) for goal in (case.goal, "po")}
    for done in range(0, study.runs, _BATCH):
        _log.info("%s: %d features, run %d of %d", study.name, case.dimension, done + 1, study.runs)
        samples = drawn(random, case.voters, shares, min(_BATCH, study.runs - done), sizes[-1])
        for i, size in enumerate(sizes):
            rewards = fitted(samples[:, :size])
            for goal, count in counts.items():
                count[i] += (~case.succeeds(goal, rewards)).sum()
    return counts


def _study_case(
    study: Study, case: Case, axes: Axes
) -> tuple[list[tuple[object, ...]], tuple[object, ...]]:
    """The records of its curve, and its summary."""
    proved = uniform_sizes(case.instance(), _DELTA, _EPSILON)
    bound, plain = getattr(proved, case.goal), float(plain_size(proved, case.goal))
    sizes = sorted({round(size) for size in np.geomspace(_FEWEST, bound, 16).tolist()})
    counts = _failures(study, case, sizes)
    measured = [against_bound(int(k), study.runs, float(_DELTA)) for k in counts[case.goal]]
    rates, lower, upper, verdicts = zip(*measured, strict=True)
    weights = ":".join(map(str, case.weights))
    if verdicts[-1] == "yes":
        where = f"the weights {weights} in {case.dimension} dimensions"
        raise UndecidedError(f"the failure rate {rates[-1]:.3g} contradicts the bound for {where}")
    need = simulated_need(sizes, rates, float(_DELTA))

    axes.fill_between(sizes, lower, upper, color="C0", alpha=0.25, lw=0)
    axes.plot(sizes, rates, "o-", ms=3, label="measured, with its 95% interval")
    if proved.po is None:
        axes.plot(sizes, counts["po"] / study.runs, "x-", color="C4", label="measured for exact PO")
    axes.axhline(float(_DELTA), color="black", ls="--", lw=0.8, label=f"δ = {_DELTA}")
    for size, colour, label in (
        (need, "C0", "simulated need"),
        (bound, "C2", "proved bound"),
        (plain, "C3", "plain bound"),
    ):
        if size is not None:
            axes.axvline(size, color=colour, ls=":", label=label)
            axes.text(size, 0.5, f" {size:,.0f}", color=colour, rotation=90, ha="right", size=8)
    axes.set(xscale="log", ylim=(-0.03, 1.03), xlabel="samples N", ylabel="share of runs that fail")
    axes.set_title(f"n = {case.dimension}, weights {weights}: {_GOALS[case.goal]}", fontsize=9)

    name = (case.dimension, weights, case.goal)
    points = zip(sizes, counts[case.goal], rates, lower, upper, counts["po"], strict=True)
    summary = (*name, need, bound, round(plain), counts[case.goal][-1], counts["po"][-1])
    return [(*name, *point) for point in points], summary


def _run(study: Study) -> None:
    title = f"Uniform samples: failures in {study.runs:,} runs, beside the sizes proved enough"
    with study.figure("curves", title, 12, 7.5) as figure:
        pairs = zip(_CASES, panels(figure, len(_CASES), 3), strict=True)
        curves, summary = zip(*(_study_case(study, *pair) for pair in pairs), strict=True)
        shared_legend(figure, 6)
    columns = "n weights goal samples failures rate lower upper po_failures"
    study.table("curves", columns, (record for curve in curves for record in curve))
    columns = "n weights goal need bound plain failures po_failures"
    study.table("summary", columns, summary, summary=True)
    study.notes += [
        SAMPLED,
        f"The voters are coordinate axes, delta is {_DELTA} and epsilon is {_EPSILON}. need is the "
        "size at which the measured failure rate falls to delta. bound is from 'bound --voters', "
        "and rests on a written argument. plain uses neither the variance nor the true "
        "curvature. The failures, of the goal and of exact PO, are counted at the bound. A sample "
        "with no minimiser fails.",
    ]


EXPERIMENT = Experiment(
    "samples", "The sizes of 'bound --voters' beside the simulated need", _run, 1000
)
