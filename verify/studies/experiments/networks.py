"""Trained ReLU networks beside the bar that is proved for them (docs/networks.md)."""

from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from verify.model.errors import CertificateError
from verify.model.instance import Instance
from verify.model.network_question import NetworkQuestion
from verify.prove.network import Losses, checked_networks, copies_of, losses_of
from verify.results.networks import NetworkResult, network_result
from verify.solvers import relu
from verify.studies.claims.examples import example
from verify.studies.experiments.charts import panels, shared_legend
from verify.studies.experiments.study import SAMPLED, Array, Experiment, Study

_BASE = "network-base-5"
_SHAPES = (((1,), None), ((2,), None), ((2,), 12), ((4,), None), ((1, 1), None))
_CONTROL_WIDTHS, _CONTROL_COPIES = (4,), 1
_CONTROL_STARTS = 20  # At least. About half of them find a network that keeps PO.
_ROUNDING = 1e-6  # Of a loss in floats.


class Trial(NamedTuple):
    loss: float
    inverted: int  # Copies in which a certified pair has the wrong order.
    keeps_po: bool


@dataclass(frozen=True)
class Setting:
    """Without a bar, it is the control. An inverted copy can save a network at most ``saving``."""

    widths: tuple[int, ...]
    copies: int
    instance: Instance
    pairs: tuple[tuple[str, str], ...]
    bar: float | None
    saving: float

    @property
    def name(self) -> str:
        return f"widths {','.join(map(str, self.widths))} on {self.copies} copies"


def _setting(losses: Losses, result: NetworkResult, copies: int) -> Setting:
    instance = copies_of(result.base, copies, result.step, result.bend)
    bar = float(result.bar) if copies == result.copies else None
    saving = float(losses.bounds.complying_below - losses.bounds.linear_below)
    return Setting(tuple(result.question["widths"]), copies, instance, result.pairs, bar, saving)


def _points(instance: Instance) -> Array:
    return np.array(list(instance.candidates.values()), dtype=float)


def _trials(study: Study, setting: Setting) -> list[Trial]:
    points, voters = _points(setting.instance), setting.instance.voters
    scores = np.array([voter.direction for voter in voters], dtype=float) @ points.T
    prefers = scores[:, :, None] > scores[:, None]
    wins = np.tensordot([float(voter.weight) for voter in voters], prefers, 1)
    place = {name: i for i, name in enumerate(setting.instance.candidates)}
    winners, losers = np.transpose(
        [
            [[place[f"{c}#{i}"] for c in pair] for pair in setting.pairs]
            for i in range(setting.copies)
        ]
    )
    trials, more = [], _CONTROL_STARTS - study.runs if setting.bar is None else 0
    for random in chain(study.repetitions(setting.name), [study.random("control")] * more):
        rewards = relu.trained(points, wins, setting.widths, random)
        inverted = int((rewards[winners] < rewards[losers]).any(axis=0).sum())
        keeps_po = bool((rewards[:, None] > rewards)[prefers.all(axis=0)].all())
        trials.append(Trial(relu.loss(rewards, wins), inverted, keeps_po))
        _require_consistent(setting, trials[-1], f"seed {study.seed}, run {len(trials)}")
    return trials


def _require_consistent(setting: Setting, trial: Trial, run: str) -> None:
    if setting.bar is None:
        return
    if trial.loss < setting.bar - trial.inverted * setting.saving - _ROUNDING:
        raise CertificateError(
            f"{setting.name}, {run}",
            f"a trained network contradicts the theorem: its loss is {trial.loss:.9g}, the bar is "
            f"{setting.bar:.9g}, and it inverts only {trial.inverted} copies",
        )


def _draw_trials(axes: Axes, setting: Setting, trials: list[Trial]) -> None:
    least = min(trial.loss for trial in trials)
    span = (setting.copies + 1) * setting.saving
    near = [trial for trial in trials if trial.loss < least + 2 * span]
    for keeps, style in (True, "o"), (False, "x"):
        shown = [trial[:2] for trial in near if trial.keeps_po == keeps]
        colour, label = ("tab:green", "keeps PO") if keeps else ("tab:blue", "fails PO")
        axes.plot(*np.reshape(shown, (-1, 2)).T, style, color=colour, alpha=0.6, label=label)
    title = setting.name.capitalize()
    if setting.bar is None:
        title = f"Control: widths {setting.widths[0]} on only one copy, {len(trials)} starts"
    else:
        counts = np.arange(setting.copies + 1)
        edge = setting.bar - counts * setting.saving
        left = edge[-1] - setting.saving
        axes.fill_betweenx(counts, left, edge, color="mistyrose", label="proved impossible")
        axes.axvline(setting.bar, color="crimson", label="the bar")
    axes.set_title(f"{title}\nRuns further right: {len(trials) - len(near)}", fontsize=9)
    axes.set(xlabel="loss", ylabel="inverted pairs", ylim=(-0.5, setting.copies + 0.5))
    axes.yaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]


def _draw_construction(study: Study, result: NetworkResult) -> None:
    base, names = _points(result.base), list(result.base.candidates)
    frame = np.array([result.step, result.bend], dtype=float)
    everything = _points(copies_of(result.base, result.copies, result.step, result.bend))
    places = (everything @ np.linalg.inv(frame)).reshape(result.copies, -1, 2)
    with study.figure(
        "construction", "A base, and the copies that defeat width 2", 10, 4.6
    ) as figure:
        one, many = figure.subplots(1, 2)
        one.plot(*base.T, "o", color="tab:blue")
        for name, point in zip(names, base, strict=True):
            one.annotate(name, point, xytext=(6, 0), textcoords="offset points", va="center")
        for voter in result.base.voters:
            direction = np.array(voter.direction, dtype=float)
            arrow = 6 * direction / np.linalg.norm(direction)
            one.arrow(*base.mean(axis=0), *arrow, width=0.05, head_width=0.4, color="grey")
            one.annotate(f"weight {voter.weight}", base.mean(axis=0) + 1.15 * arrow)
        ((winner, loser),) = result.pairs
        one.set(aspect="equal", xlabel="x1", ylabel="x2")
        one.set_title(f"Both voters prefer {winner} to {loser}", fontsize=9)
        for i, copy in enumerate(places):
            many.plot(*copy.T, ".", color="tab:blue")
            many.annotate(f"copy {i}", copy[0], xytext=(6, -12), textcoords="offset points")
        many.axline(places[1].mean(axis=0), places[4].mean(axis=0), color="crimson", lw=1)
        many.set(xlabel="steps", ylabel="bends", xlim=(-0.5, result.copies - 0.2))
        many.set_title("A neuron bends along a line, which meets two copies at most", fontsize=9)


def _run(study: Study) -> None:
    losses = losses_of(example(_BASE), "po")

    def certified(widths: tuple[int, ...], copies: int | None = None) -> NetworkResult:
        return network_result(checked_networks(losses, NetworkQuestion("po", widths), copies))

    results = [certified(*shape) for shape in _SHAPES]
    settings = [_setting(losses, result, result.copies) for result in results]
    settings.append(_setting(losses, certified(_CONTROL_WIDTHS), _CONTROL_COPIES))
    found = [(setting, _trials(study, setting)) for setting in settings]
    with study.figure("losses", f"ReLU networks from {study.runs:,} starts", 12, 7.5) as figure:
        for axes, (setting, trials) in zip(panels(figure, len(found), 3), found, strict=True):
            _draw_trials(axes, setting, trials)
        shared_legend(figure)
    _draw_construction(study, certified((2,)))
    runs, summary = [], []
    for setting, trials in found:
        shape, best = (",".join(map(str, setting.widths)), setting.copies, setting.bar), min(trials)
        runs += [(*shape, *trial) for trial in trials]
        below = setting.bar and sum(trial.loss < setting.bar for trial in trials)
        summary.append((*shape, *best, below))
    study.table("runs", "widths copies bar loss inverted keeps_po", runs)
    columns = "widths copies bar best_loss best_inverted best_keeps_po runs_below_bar"
    study.table("summary", columns, summary, summary=True)
    study.notes += [SAMPLED, "The bars are certified. No run contradicts the theorem."]


EXPERIMENT = Experiment("networks", "Trained ReLU networks beside the proved bar", _run, runs=100)
