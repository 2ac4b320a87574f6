"""Thousands of small instances at once, fitted in floats to see which may violate an axiom."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from itertools import combinations_with_replacement
from string import ascii_lowercase
from typing import Any

import numpy as np
from scipy.special import expit

from verify.kernel.objective import make_loss
from verify.model.instance import Instance, Rule
from verify.solvers.floats import Elementwise, float_derivatives

_STEPS = 16
_HINGE_SHARPNESS = 12
PARETO = ("po", "po-strict", "po-ranking")
MAJORITY = ("pmc", "pmc-strict", "pmc-counts", "pmc-feasible")


def can_screen(rule: Rule, axiom: str) -> bool:
    return rule.name in ("loss", "majority-loss") and axiom in (*PARETO, *MAJORITY, "dominance")


def takes_ties(rule: Rule) -> bool:
    """Whether the rule is defined for voters who tie. If not, it reads whole rankings."""
    return (rule.name, rule.loss) != ("loss", "plackett-luce")


def unpenalised(rule: Rule) -> bool:
    return rule.ridge == 0 and rule.norm_bound is None


@dataclass(frozen=True)
class Batch:
    """Integer arrays whose first axis is the instance. Coordinates are ``points / unit``."""

    points: Any
    unit: Any
    directions: Any
    weights: Any

    def take(self, chosen: Any) -> Batch:
        return Batch(*(array[chosen] for array in vars(self).values()))

    def joined(self, other: Batch) -> Batch:
        arrays = zip(vars(self).values(), vars(other).values(), strict=True)
        return Batch(*map(np.concatenate, arrays))

    def instance(self, k: int, rule: Rule) -> Instance:
        unit = int(self.unit[k])
        points = [[Fraction(x, unit) for x in point] for point in self.points[k].tolist()]
        return direction_instance(
            points, self.directions[k].tolist(), self.weights[k].tolist(), rule
        )


def candidate_names(count: int) -> list[str]:
    return list(ascii_lowercase[:count]) if count <= 26 else [f"c{i}" for i in range(count)]


def direction_instance(points: Any, directions: Any, weights: Any, rule: Rule) -> Instance:
    voters = [{"direction": v, "weight": w} for v, w in zip(directions, weights, strict=True)]
    return Instance(dict(zip(candidate_names(len(points)), points, strict=True)), voters, rule=rule)


@cache
def _derivatives(loss: str) -> tuple[Elementwise, Elementwise]:
    if loss != "hinge":
        return float_derivatives(make_loss(loss, {}))

    def slope(x: Any) -> Any:
        return expit(_HINGE_SHARPNESS * (1 + x))

    return slope, lambda x: _HINGE_SHARPNESS * slope(x) * (1 - slope(x)) + 0.02


def _features(points: Any, rule: Rule) -> Any:
    """Without a penalty only the span matters, so it is given an orthonormal basis."""
    count, size, dimension = points.shape
    if rule.degree == "free":
        return np.broadcast_to(np.eye(size), (count, size, size))
    if unpenalised(rule):
        points = points - points.mean(axis=1, keepdims=True)
        points = points / np.maximum(abs(points).max(axis=1, keepdims=True), 1e-300)
    degrees = range(1, rule.degree + 1)
    powers = (f for d in degrees for f in combinations_with_replacement(range(dimension), d))
    table = np.stack([points[:, :, factors].prod(axis=2) for factors in powers], axis=2)
    table -= table.mean(axis=1, keepdims=True)
    if not unpenalised(rule):
        return table
    left, values, _ = np.linalg.svd(table, full_matrices=False)
    return left * (values > 1e-11 * values[:, :1])[:, None, :]


def _on_pairs(held: Any, loss: str, x: Any) -> tuple[Any, Any]:
    slope, curvature = _derivatives(loss)
    springs = held * curvature(x)
    return held * slope(x), springs + springs.transpose(0, 2, 1)


def _on_rankings(prefers: Any, weights: Any, x: Any) -> tuple[Any, Any]:
    """For Plackett-Luce. The axes of ``chances`` are instance, voter, winner and candidate."""
    count, size, _ = x.shape
    odds = (prefers | np.eye(size, dtype=bool)) * np.exp(x.clip(-300, 300))[:, None]
    chances = odds / odds.sum(axis=3, keepdims=True)
    forces = weights[:, :, None, None] * chances * (prefers.any(axis=3, keepdims=True))
    springs = forces.reshape(count, -1, size).transpose(0, 2, 1) @ chances.reshape(count, -1, size)
    return forces.sum(axis=1), springs


def _rewards(table: Any, held: Any, rule: Rule, pulls: Callable[[Any], tuple[Any, Any]]) -> Any:
    """Damped Newton steps for all at once. Where they do not settle, the rewards are nan.

    ``pulls`` gives each pair's force and curvature, from the differences of the rewards.
    """
    count, size, width = table.shape
    ridge = float(rule.ridge) * (held.sum(axis=(1, 2)) if rule.reduction == "mean" else 1)
    multiplier = np.full(count, 0.0 if rule.norm_bound is None else 1.0)
    theta, across = np.zeros((count, width, 1)), table.transpose(0, 2, 1)
    for _ in range(_STEPS * (1 if rule.norm_bound is None and rule.loss != "hinge" else 2)):
        rewards = table @ theta
        forces, springs = pulls(rewards.transpose(0, 2, 1) - rewards)
        stiffness = (ridge + multiplier)[:, None, None]
        net = forces.sum(axis=1) - forces.sum(axis=2)
        gradient = across @ net[:, :, None] + stiffness * theta
        hessian = across @ (springs.sum(axis=2)[:, :, None] * table - springs @ table)
        hessian = np.nan_to_num(hessian, posinf=0, neginf=0) + stiffness * np.eye(width)
        hessian += np.eye(width) * (1e-12 + 1e-13 * abs(hessian).max(axis=(1, 2), keepdims=True))
        solved = np.linalg.solve(hessian, np.nan_to_num(np.concatenate([gradient, theta], axis=2)))
        change = abs(table @ solved[:, :, :1]).max(axis=1, keepdims=True)
        theta = theta - solved[:, :, :1] / np.maximum(1, change / 1.5)
        if rule.norm_bound is not None:
            squared = (theta**2).sum(axis=(1, 2))
            softness = abs((theta * solved[:, :, 1:]).sum(axis=(1, 2)))
            excess = np.sqrt(squared) / float(rule.norm_bound) - 1
            wanted = multiplier + excess * squared / softness
            multiplier = np.clip(np.nan_to_num(wanted), multiplier / 4, multiplier * 4 + 1e-6)
    return np.where(change < 1e-4, table @ theta, np.nan).reshape(count, size)


@np.errstate(all="ignore")
def margins(batch: Batch, rule: Rule, axiom: str) -> Any:
    """Each instance's least demanded margin for its distance; infinite if it has none.

    As in the paper, no voter may tie two candidates, unless the axiom is dominance.
    """
    size = batch.points.shape[1]
    scores = batch.directions.astype(float) @ batch.points.transpose(0, 2, 1)
    prefers = scores[:, :, :, None] > scores[:, :, None, :]
    held = np.einsum("bk,bkij->bij", batch.weights.astype(float), prefers)
    whole = batch.weights.sum(axis=1)[:, None, None]
    strict = (prefers.sum(axis=(2, 3)) == size * (size - 1) // 2).all(axis=1)
    if axiom == "dominance":
        demanded = (held > 0) & (held.transpose(0, 2, 1) == 0)
        usable = demanded.any(axis=(1, 2)) & (strict | takes_ties(rule))
    else:
        demanded = held == whole if axiom in PARETO else 2 * held > whole
        usable = strict & demanded.any(axis=(1, 2))
    if axiom in MAJORITY:
        usable &= (np.sort(demanded.sum(axis=2)) == np.arange(size)).all(axis=1)
    if rule.name == "majority-loss":
        held = (2 * held > whole).astype(float)
        usable &= (held >= demanded).all(axis=(1, 2))  # Or the kernel cannot decide it.
    found = np.full(len(usable), np.inf)
    if usable.any():
        points = batch.points[usable] / batch.unit[usable, None, None]
        pulls = partial(_on_pairs, held[usable], rule.loss)
        if rule.loss == "plackett-luce":
            pulls = partial(_on_rankings, prefers[usable], batch.weights[usable].astype(float))
        rewards = _rewards(_features(points, rule), held[usable], rule, pulls)
        distances = np.linalg.norm(points[:, :, None] - points[:, None, :], axis=3)
        gaps = rewards[:, :, None] - rewards[:, None, :]
        rates = gaps / distances * distances.max(axis=(1, 2), keepdims=True)
        found[usable] = np.where(demanded[usable], rates, np.inf).min(axis=(1, 2))
    return np.nan_to_num(found, nan=np.inf, posinf=np.inf)
