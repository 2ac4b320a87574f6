"""Theorem 5.1 at finite size: how far the fitted reward is from the voters' cone."""

import numpy as np
from scipy.optimize import minimize, nnls
from scipy.spatial import KDTree
from scipy.special import expit

from verify.studies.experiments.charts import shared_legend
from verify.studies.experiments.curves import Curve
from verify.studies.experiments.patches import unit
from verify.studies.experiments.study import SAMPLED, Array, Experiment, Study

_VOTERS, _WEIGHTS = np.eye(3)[:2], np.array([3, 1]) / 4
_SIZES = (30, 100, 300, 1000, 3000, 10_000)
_CLUSTER, _CLUSTER_SHARE = np.array([2, -2, 2]), 3 / 4
_MIXING = np.array([[1, 0, 1], [0, 1, -1], [0, 0, 0.5]])
_NEIGHBOURS = 8
_CASES = {  # The name in the tables, and the one in the legend.
    "uniform": "uniform on the sphere",
    "correlated": "correlated Gaussian",
    "skewed": "skewed",
    "normalised": "skewed, lengths normalised",
    "balanced": "skewed, lengths normalised and directions balanced",
}


def fitted_reward(samples: Array, weights: Array) -> Array | None:
    """The Bradley-Terry minimiser when every voter labels every sample.

    It is None unless the disputed samples span the space, which ensures that there is one.
    """
    votes = samples @ _VOTERS.T > 0
    disputed = samples[votes.any(axis=1) & ~votes.all(axis=1)]
    if not len(disputed) or np.linalg.matrix_rank(disputed) < samples.shape[1]:
        return None
    wins, shares = votes @ _WEIGHTS, weights / weights.sum()

    def loss(theta: Array) -> tuple[float, Array]:
        margins = samples @ theta
        value = shares @ (np.logaddexp(0, margins) - wins * margins)
        return value, (shares * (expit(margins) - wins)) @ samples

    start = np.zeros(samples.shape[1])
    return np.asarray(minimize(loss, start, jac=True, method="BFGS", tol=1e-7).x)


def angle_to_cone(reward: Array, voters: Array) -> float:
    """In degrees, up to 90. It is 0 exactly where the reward is PO over all of space."""
    return float(np.degrees(np.arcsin(min(1, nnls(voters.T, unit(reward))[1]))))


def balancing_weights(directions: Array) -> Array:
    """Inverse to the density of the directions, as the nearest neighbours estimate it.

    A comparison along -x is the same as one along x, so both count as neighbours.
    """
    tree = KDTree(np.vstack([directions, -directions]))
    reach = tree.query(directions, [_NEIGHBOURS + 1])[0][:, 0]  # The nearest is the point itself.
    return np.asarray(reach ** (directions.shape[1] - 1))


def _angles(random: np.random.Generator, size: int) -> list[float]:
    """One angle for each of the _CASES."""
    uniform, correlated, skewed = random.standard_normal((3, size, _VOTERS.shape[1]))
    skewed += _CLUSTER * (random.random((size, 1)) < _CLUSTER_SHARE)
    equal, directions = np.ones(size), unit(skewed)
    rewards = (
        fitted_reward(unit(uniform), equal),
        fitted_reward(correlated @ _MIXING, equal),
        fitted_reward(skewed, equal),
        fitted_reward(directions, equal),
        fitted_reward(directions, balancing_weights(directions)),
    )
    return [np.nan if reward is None else angle_to_cone(reward, _VOTERS) for reward in rewards]


def _run(study: Study) -> None:
    runs = [[_angles(random, size) for size in _SIZES] for random in study.repetitions("fits")]
    records, summary = [], []
    title = (
        f"The reward's angle to the voters' cone: mean and standard deviation over {study.runs:,} "
        "runs\nSampled in floating point, not certified"
    )
    with study.figure("curves", title, 8, 5.4) as figure:
        axes, curves = figure.add_subplot(), {}
        for (name, label), angles in zip(_CASES.items(), np.transpose(runs), strict=True):
            curves[name] = curve = Curve.of(_SIZES, angles)
            curve.draw(axes, label, "angle to the cone (degrees)", "o-")
            fitted = np.isfinite(angles).sum(axis=1)
            records += [(name, size, fitted[i], *curve.at(i)) for i, size in enumerate(_SIZES)]
            slope = np.polyfit(np.log(_SIZES[-3:]), np.log(curve.mean[-3:]), 1)[0]
            summary.append((name, _SIZES[-1], *curve.at(-1), slope))
        guide = curves["uniform"].mean[-1] * np.sqrt(np.divide(_SIZES[-1], _SIZES))
        axes.plot(_SIZES, guide, ":", color="black", label="proportional to 1/√N")
        axes.set_xlabel("samples N")
        shared_legend(figure, 2)
    study.table("curves", "data samples fitted_runs degrees degrees_sd", records)
    study.table("summary", "data samples degrees degrees_sd slope", summary, summary=True)
    study.notes += [
        SAMPLED,
        "Two voters, (1, 0, 0) and (0, 1, 0) with weights 3 and 1, label every sample, and the "
        "loss is Bradley-Terry. The reward is PO over all of space only at the angle 0. The slope "
        f"is that of log(angle) against log(N), from N = {_SIZES[-3]:,}.",
    ]


EXPERIMENT = Experiment(
    "coverage", "Uniform, skewed and rebalanced samples (the paper's Theorem 5.1)", _run, 100
)
