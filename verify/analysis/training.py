"""The optimum of one instance, judged on the demands of another.

Both go into one instance: the training data, and the other's candidates, which nobody compares.
They leave the loss as it is, and the question lists the demands on them.
"""

import logging
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from verify.kernel.axioms import AXIOMS
from verify.kernel.problem import Problem
from verify.kernel.profile import Pair
from verify.kernel.rules import RULES
from verify.model import fields
from verify.model.arrays import Listed, Points
from verify.model.errors import InputError, quoted
from verify.model.instance import Instance, Voter
from verify.model.question import Question
from verify.prove.answer import Prover
from verify.prove.decision import Decision

_log = logging.getLogger(__name__)
_OPTION, _PREFIX = "the option trained-on", "training/"


class Training:
    """``judged`` has the rule of ``training``. ``title`` names the training data for people."""

    def __init__(
        self,
        judged: Instance,
        training: Instance,
        title: str,
        *,
        all_rewards: bool,
        most_bits: int | None,
    ) -> None:
        self.title = title
        self.prover = Prover(
            _joined(judged, training), all_rewards=all_rewards, most_bits=most_bits
        )

    def answer(self, held_out: Problem) -> Decision:
        """The verdict of the training data's optimum on this problem's demands."""
        demands = tuple(map(held_out.named, held_out.demands.pairs))
        decision = self.prover.answer(replace(held_out.question, demands=demands))
        return replace(decision, info={**decision.info, "trained_on": self.title})

    def twin(self, pair: Pair) -> Pair | None:
        """The training comparison that no reward of the class can tell from this judged pair."""
        return self._comparisons.get((self._identities[pair[0]], self._identities[pair[1]]))

    @cached_property
    def _comparisons(self) -> dict[tuple[Hashable, Hashable], Pair]:
        pairs = self.prover.problem(Question(None)).objective.pairs
        return {(self._identities[a], self._identities[b]): (a, b) for a, b in pairs}

    @cached_property
    def _identities(self) -> Sequence[Hashable]:
        """Names such as chosen1 mean nothing in another file, so features decide."""
        instance = self.prover.instance
        points, keys = instance.candidates, list[Hashable]()
        if instance.rule.degree == "free":
            return range(len(points))
        if isinstance(points, Points):
            from verify.formats.sidecars import first_equal_rows, to_numpy

            keys += first_equal_rows(to_numpy(points.array)).tolist()
        else:
            keys += points.values()
        ids = instance.strengths
        return keys if ids is None else list(zip(keys, ids.values(), strict=True))


def require_pairs_to_judge(question: Question, training: Instance) -> None:
    rule = RULES[fields.choice(training.rule.name, "rule.name", RULES)]
    if rule.ranks:
        raise InputError(_OPTION, "needs a rule that minimises a loss, and this one ranks")
    elsewhere = question.for_all or question.data != "finite" or question.scope != "pairs"
    if elsewhere or AXIOMS[question.axiom or ""].cases:
        reason = "needs an axiom on pairs, and takes no range, scope or uniform data"
        raise InputError(_OPTION, reason)


def _joined(judged: Instance, training: Instance) -> Instance:
    """The judged candidates come first, so they keep their names, positions and priority."""
    for name in judged.parameters.keys() & training.parameters.keys():
        if judged.parameters[name] != training.parameters[name]:
            raise InputError(_OPTION, f"has another value of {quoted(name)}; give one with --set")
    keys: dict[str, object]
    if training.rule.degree == "free":
        renamed, keys = _by_name(judged, training)
    else:
        renamed, keys = _side_by_side(judged, training)
    names = tuple(dict.fromkeys([*judged.candidates, *renamed.values()]))
    groups = training.groups
    if groups is None and any(voter.direction is not None for voter in training.voters):
        groups = (tuple(training.candidates),)  # Or they would compare the judged ones too.
    return Instance(
        voters=[_renamed(voter, renamed, names) for voter in training.voters],
        rule=training.rule,
        groups=groups and [[renamed[name] for name in group] for group in groups],
        parameters={**training.parameters, **judged.parameters},
        name=judged.name,
        description="The candidates to judge, which nobody compares, and then the training data.",
        **keys,
    )


def _by_name(judged: Instance, training: Instance) -> tuple[dict[str, str], dict[str, object]]:
    """A free reward belongs to a name."""
    shared = [name for name in judged.candidates if name in training.candidates]
    for name in shared if judged.features == training.features else ():
        if judged.candidates[name] != training.candidates[name]:
            reason = f"free rewards go by name, and {quoted(name)} has other features there"
            raise InputError(_OPTION, f"{reason}; import both tables with --ids")
    if unknown := len(judged.candidates) - len(shared):
        note = (
            "The training data lacks %s of the candidates, and says nothing of their free rewards."
        )
        _log.warning(note, f"{unknown:,}")
    candidates: dict[str, object] = dict.fromkeys([*judged.candidates, *training.candidates], ())
    if any(voter.direction or voter.kept_direction for voter in training.voters):
        anywhere = (0,) * len(training.features)  # Only those voters read coordinates.
        candidates = {name: training.candidates.get(name, anywhere) for name in candidates}
    return {name: name for name in training.candidates}, {"candidates": candidates}


def _side_by_side(judged: Instance, training: Instance) -> tuple[dict[str, str], dict[str, object]]:
    if sorted(judged.features) != sorted(training.features):
        odd = quoted(min(set(judged.features) ^ set(training.features)))
        sizes = f"{len(training.features):,}, against {len(judged.features):,} to judge"
        raise InputError(_OPTION, f"needs the same features, but only one has {odd} ({sizes})")
    if (judged.strengths is None) != (training.strengths is None):
        raise InputError(_OPTION, "only one of the two has strengths; import both in one way")
    prefix = _PREFIX
    while any(name.startswith(prefix) for name in judged.candidates):
        prefix += _PREFIX
    renamed = {name: prefix + name for name in training.candidates}
    ids = {renamed[name]: own for name, own in (training.strengths or {}).items()}
    return renamed, {
        "candidates": _stacked(judged, training, renamed),
        "features": training.features,
        "strengths": judged.strengths and {**judged.strengths, **ids},
    }


def _stacked(judged: Instance, training: Instance, renamed: Mapping[str, str]) -> object:
    position = {name: k for k, name in enumerate(judged.features)}
    order = [position[name] for name in training.features]
    upper, lower = judged.candidates, training.candidates
    if isinstance(upper, Points) and isinstance(lower, Points):
        import numpy as np

        from verify.formats.sidecars import to_array, to_numpy

        first, second = to_numpy(upper.array), to_numpy(lower.array)
        if first.dtype.kind == second.dtype.kind:  # A float cannot hold every integer.
            rows = np.concatenate([first[:, order], second])
            return Points(to_array(rows), [*upper, *renamed.values()])
    reordered = {name: [point[k] for k in order] for name, point in upper.items()}
    return reordered | {renamed[name]: point for name, point in lower.items()}


def _renamed(voter: Voter, new: Mapping[str, str], names: tuple[str, ...]) -> Voter:
    comparisons = voter.comparisons
    if isinstance(comparisons, Listed):
        from verify.formats.sidecars import to_array

        position = {name: k for k, name in enumerate(names)}
        moved = [position[new[name]] for name in comparisons.names]
        rows = [(moved[a], moved[b], count) for a, b, count in comparisons.rows()]
        comparisons = Listed(to_array(rows), names, "comparisons") if rows else []
    elif comparisons is not None:
        comparisons = [(new[a], new[b], count) for a, b, count in comparisons]
    return replace(
        voter,
        comparisons=comparisons,
        scores=voter.scores and {new[name]: score for name, score in voter.scores.items()},
        ranking=voter.ranking and tuple(tuple(new[c] for c in tier) for tier in voter.ranking),
        ties=voter.ties and tuple((new[a], new[b]) for a, b in voter.ties),
        tie_wins=voter.tie_wins and [(new[a], new[b], count) for a, b, count in voter.tie_wins],
    )
