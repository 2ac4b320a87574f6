"""An instance: candidates, voters and a rule. Constructing one validates it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from re import fullmatch
from typing import TYPE_CHECKING, Literal, TypeAlias

from verify.model import fields, limits
from verify.model.arrays import Listed, Points
from verify.model.display import display
from verify.model.errors import InputError, quoted, within
from verify.model.fields import FrozenDict
from verify.model.losses import NAMED
from verify.model.rationals import to_fraction
from verify.model.symbolic import FUNCTIONS, NAME

if TYPE_CHECKING:
    from verify.model.npy import Array

FORMAT = "axiomcert-instance/1"
VOTER_KINDS = ("direction", "scores", "ranking", "comparisons")
_BESIDE = ("ties", "tie_wins", "kept_direction")
_NEEDED = ("format", "candidates", "voters")
_OPTIONAL = ("name", "description", "rule", "groups", "features", "parameters", "strengths")

Quantity: TypeAlias = Fraction | str
"""An exact number, or the text of a formula."""


@dataclass(frozen=True)
class Rule:
    """How the reward is fitted."""

    loss: str = "bradley-terry"
    degree: int | Literal["free"] = 1
    ridge: Fraction = Fraction(0)
    norm_bound: Fraction | None = None
    reduction: str = "sum"
    name: str = "loss"


@dataclass(frozen=True)
class Voter:
    """One voter. It has exactly one of ``direction``, ``scores``, ``ranking`` and ``comparisons``.

    Three keys go with ``comparisons``. ``ties`` are pairs that the voter saw and found equal.
    ``tie_wins`` are the wins that ties are worth: they count in a loss, but are not held.
    """

    name: str | None = None
    weight: Quantity = Fraction(1)
    direction: tuple[Quantity, ...] | None = None
    scores: Mapping[str, Quantity] | None = None
    ranking: tuple[tuple[str, ...], ...] | None = None
    comparisons: Sequence[tuple[str, str, Fraction]] | None = None
    ties: tuple[tuple[str, str], ...] | None = None
    tie_wins: Sequence[tuple[str, str, Fraction]] | None = None
    kept_direction: tuple[Quantity, ...] | None = None  # Only the scope "space" reads it.


@dataclass(frozen=True, init=False)
class Instance:
    """Candidates, voters and a rule. The arguments are the keys of an instance file.

    >>> Instance({"a": [0], "b": ["1/2"]}, [{"direction": [1]}]).candidates["b"]
    (Fraction(1, 2),)
    """

    candidates: Mapping[str, tuple[Quantity, ...]]
    voters: tuple[Voter, ...]
    rule: Rule
    groups: tuple[tuple[str, ...], ...] | None
    features: tuple[str, ...]
    parameters: Mapping[str, Quantity]
    name: str | None
    description: str | None
    strengths: Mapping[str, str] | None  # For each candidate, the id whose free strength it adds.
    source: str | None = field(compare=False, repr=False)  # The rows of an imported table.

    def __init__(
        self,
        candidates: object,
        voters: object,
        *,
        rule: object = None,
        groups: object = None,
        features: object = None,
        parameters: object = None,
        name: object = None,
        description: object = None,
        strengths: object = None,
        source: object = None,
    ) -> None:
        own = vars(self)  # The class is frozen, so plain assignment is refused.
        own["name"] = None if name is None else fields.text(name, "name")
        own["description"] = (
            None if description is None else fields.text(description, "description")
        )
        own["parameters"] = _parameters({} if parameters is None else parameters)
        own["rule"] = read_rule({} if rule is None else rule, "rule", self.parameters)
        own["candidates"] = self._candidates(candidates)
        own["groups"] = None if groups is None else self._groups(groups)
        group_of = {c: g for g, members in enumerate(self.groups or ()) for c in members}
        own["voters"] = tuple(
            self._voter(voter, f"voters[{i}]", group_of)
            for i, voter in enumerate(fields.sequence(voters, "voters"))
        )
        if not self.voters:
            raise InputError("voters", "at least one voter is needed")
        own["features"] = self._features(features)
        own["strengths"] = None if strengths is None else self._strengths(strengths)
        own["source"] = None if source is None else fields.text(source, "source")

    @classmethod
    def from_dict(cls, document: object, folder: Path | None = None) -> Instance:
        """Read the JSON form of an instance. Arrays that it names are in ``folder``."""
        fields.choice(fields.mapping(document, "").get("format", FORMAT), "format", [FORMAT])
        keys = dict(fields.record(document, "", _NEEDED, (*_OPTIONAL, "source")))
        del keys["format"]
        candidates = fields.mapping(keys["candidates"], "candidates")
        if isinstance(candidates.get("file"), str):
            fields.record(candidates, "candidates", ["file", "sha256", "names"])
            listed = fields.sequence(candidates["names"], "candidates.names")
            names = [fields.text(name, "candidates.names") for name in listed]
            candidates = Points(_array(candidates, "candidates", folder), names)
        voters, everyone, rows = fields.sequence(keys["voters"], "voters"), tuple(candidates), 0
        for i, voter in enumerate(voters):
            if isinstance(voter, Mapping) and isinstance(voter.get("comparisons"), Mapping):
                place = f"voters[{i}].comparisons"
                pin = fields.record(voter["comparisons"], place, ["file", "sha256"])
                array = _array(pin, place, folder)
                limits.COMPARISONS.enforce(rows := rows + array.height, "voters")
                voters[i] = {**voter, "comparisons": Listed(array, everyone, place)}
        return cls(**keys | {"candidates": candidates, "voters": voters})

    def _repr_html_(self) -> str:
        return display(self, "html")

    def _candidates(self, value: object) -> Mapping[str, tuple[Quantity, ...]]:
        if isinstance(value, Points):
            return value
        return FrozenDict(
            (key, self._vector(point, f"candidates[{quoted(key)}]"))
            for key, point in fields.mapping(value, "candidates").items()
        )

    def _vector(self, value: object, place: str) -> tuple[Quantity, ...]:
        entries = enumerate(fields.sequence(value, place))
        return tuple(quantity(entry, f"{place}[{i}]", self.parameters) for i, entry in entries)

    def _names(self, values: Iterable[object], place: str) -> tuple[str, ...]:
        """Distinct names of candidates."""
        names = tuple(fields.text(value, place) for value in values)
        for name in names:
            if name not in self.candidates:
                hint = fields.suggestion(name, self.candidates)
                raise InputError(place, f"unknown candidate {quoted(name)}{hint}")
        return _distinct(names, place)

    def _groups(self, value: object) -> tuple[tuple[str, ...], ...]:
        groups = tuple(
            self._names(fields.sequence(group, f"groups[{i}]"), f"groups[{i}]")
            for i, group in enumerate(fields.sequence(value, "groups"))
        )
        if not _distinct([name for group in groups for name in group], "groups"):
            raise InputError("groups", "no group has a member; leave the key out to compare all")
        return groups

    def _strengths(self, value: object) -> Mapping[str, str]:
        given = fields.mapping(value, "strengths")
        if len(self._names(given, "strengths")) < len(self.candidates):
            raise InputError("strengths", "needs an id for each candidate")
        return FrozenDict((c, fields.text(given[c], "strengths")) for c in self.candidates)

    def _features(self, value: object) -> tuple[str, ...]:
        points: Iterable[tuple[str, Sized]] = self.candidates.items()
        if isinstance(self.candidates, Points):  # Then all have the length of the first.
            points = zip(self.candidates.names[:1], self.candidates.array.rows(), strict=False)
        vectors = [(f"candidates[{quoted(c)}]", x) for c, x in points]
        for i, voter in enumerate(self.voters):
            if (direction := voter.kept_direction or voter.direction) is not None:
                vectors.append((f"voters[{i}].direction", direction))
        size = len(vectors[0][1]) if vectors else 0
        for place, vector in vectors:
            if len(vector) != size:
                raise InputError(
                    place, f"has {len(vector)} entries, but {vectors[0][0]} has {size}"
                )
        if value is None:
            return tuple(f"x{i + 1}" for i in range(size))
        names = fields.sequence(value, "features", size)
        return _distinct([fields.text(name, "features") for name in names], "features")

    def _voter(self, value: object, place: str, group_of: Mapping[str, int]) -> Voter:
        keys = fields.record(_given(value), place, [], ["name", "weight", *_BESIDE, *VOTER_KINDS])
        kinds = [kind for kind in VOTER_KINDS if kind in keys]
        if len(kinds) != 1:
            raise InputError(place, f"needs exactly one of {', '.join(VOTER_KINDS)}")
        name = fields.text(keys["name"], f"{place}.name") if "name" in keys else None
        weight = quantity(keys.get("weight", 1), f"{place}.weight", self.parameters)
        if isinstance(weight, Fraction):
            fields.positive(keys.get("weight", 1), f"{place}.weight")
        if keys.keys() & _BESIDE and "comparisons" not in keys:
            raise InputError(place, "only a voter with comparisons has ties or a kept direction")
        where = f"{place}.ties"
        ties = tuple(
            self._comparison(fields.sequence(tie, where, 2), where, group_of)[:2]
            for tie in fields.sequence(keys.get("ties", ()), where)
        )
        tie_wins = self._comparisons(keys.get("tie_wins", ()), f"{place}.tie_wins", group_of)
        kept = self._vector(keys.get("kept_direction", ()), f"{place}.kept_direction") or None
        body, place = keys[kinds[0]], f"{place}.{kinds[0]}"
        if "comparisons" in keys:
            listed = self._comparisons(body, place, group_of)
            voter = Voter(name, weight, comparisons=listed, kept_direction=kept)
            return replace(voter, ties=ties or None, tie_wins=tuple(tie_wins) or None)
        if "direction" in keys:
            return Voter(name, weight, direction=self._vector(body, place))
        if "scores" in keys:
            given = fields.mapping(body, place)
            scores = FrozenDict(
                (c, quantity(given[c], f"{place}[{quoted(c)}]", self.parameters))
                for c in self._names(given, place)
            )
            return Voter(name, weight, scores=scores)
        tiers = [t if isinstance(t, list | tuple) else [t] for t in fields.sequence(body, place)]
        self._names((c for tier in tiers for c in tier), place)
        return Voter(name, weight, ranking=tuple(tuple(map(str, tier)) for tier in tiers))

    def _comparisons(
        self, value: object, place: str, group_of: Mapping[str, int]
    ) -> Sequence[tuple[str, str, Fraction]]:
        names = self.candidates.names if isinstance(self.candidates, Points) else self.candidates
        if isinstance(value, Listed) and (value.names is names or value.names == tuple(names)):
            if not group_of:
                return value
            groups = [group_of.get(name, -1 - i) for i, name in enumerate(value.names)]
            if all(groups[a] == groups[b] for a, b, _ in value.rows()):
                return value
        entries = enumerate(fields.sequence(value, place))
        return tuple(self._comparison(entry, f"{place}[{i}]", group_of) for i, entry in entries)

    def _comparison(
        self, value: object, place: str, group_of: Mapping[str, int]
    ) -> tuple[str, str, Fraction]:
        entry = fields.sequence(value, place)
        if len(entry) not in (2, 3):
            raise InputError(place, "expected [winner, loser] or [winner, loser, count]")
        winner, loser = self._names(entry[:2], place)
        if self.groups is not None and group_of.get(winner, -1) != group_of.get(loser, -2):
            raise InputError(place, f"{quoted(winner)} and {quoted(loser)} share no group")
        return winner, loser, to_fraction(fields.positive([*entry, 1][2], f"{place}[2]"))


def _array(pin: Mapping[str, object], place: str, folder: Path | None) -> Array:
    from verify.model.npy import Array

    return Array.open(pin, place, folder)


def quantity(value: object, place: str, parameters: Collection[str]) -> Quantity:
    if (number := fields.number_or_none(value, place)) is not None:
        return to_fraction(number)
    if not isinstance(value, str):
        raise fields.expected("a finite number or a formula", value, place)
    from verify.model.formulas import Formula

    with within(place):
        Formula(value, parameters)
    return value


def read_rule(value: object, place: str, parameters: Collection[str]) -> Rule:
    keys = {**vars(Rule()), **fields.record(_given(value), place, [], list(vars(Rule())))}
    loss = fields.text(keys["loss"], f"{place}.loss")
    if loss not in NAMED:
        from verify.model.loss_formulas import parse_loss

        with within(f"{place}.loss"):
            parse_loss(loss, parameters)
    degree, bound = keys["degree"], keys["norm_bound"]
    if (ridge := fields.rational(keys["ridge"], f"{place}.ridge")) < 0:
        raise fields.expected("a number that is not negative", keys["ridge"], f"{place}.ridge")
    if degree != "free" and fields.number_or_none(degree, f"{place}.degree") is None:
        raise fields.expected("a positive whole number or 'free'", degree, f"{place}.degree")
    return Rule(
        loss,
        "free" if degree == "free" else fields.integer(degree, f"{place}.degree", 1, limits.DEGREE),
        to_fraction(ridge),
        None if bound is None else to_fraction(fields.positive(bound, f"{place}.norm_bound")),
        fields.choice(keys["reduction"], f"{place}.reduction", ["sum", "mean"]),
        fields.text(keys["name"], f"{place}.name"),
    )


def _parameters(value: object) -> Mapping[str, Quantity]:
    given = fields.mapping(value, "parameters")
    for name in given:
        if not fullmatch(NAME, name) or name in (*FUNCTIONS, "pi"):
            raise InputError("parameters", f"{quoted(name)} cannot be the name of a parameter")
    return FrozenDict((name, quantity(given[name], f"parameters.{name}", ())) for name in given)


def _given(value: object) -> object:
    """Let a Voter or a Rule stand for its JSON form."""
    if isinstance(value, Voter | Rule):
        return {key: item for key, item in vars(value).items() if item is not None}
    return value


def _distinct(names: Collection[str], place: str) -> tuple[str, ...]:
    seen: set[str] = set()
    for name in names:
        if name in seen:
            raise InputError(place, f"{quoted(name)} appears twice")
        seen.add(name)
    return tuple(names)
