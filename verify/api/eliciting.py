"""Learning by asking: each answer cuts the region once more."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from verify.analysis.cutting_planes import model_of
from verify.analysis.next_question import best_pair, is_within
from verify.api.arguments import seed_option
from verify.api.files import FilePath, load_model, origin
from verify.api.importing import Columns, optional_list
from verify.api.learning import ModelLike
from verify.api.public import public_methods
from verify.api.regions import Region
from verify.formats.comparisons import difference
from verify.formats.models import Model
from verify.formats.ratings import read_candidates
from verify.formats.tables import TableOptions
from verify.model import fields
from verify.model.errors import InputError, quoted, within
from verify.model.fields import FrozenDict
from verify.model.rationals import to_fraction
from verify.model.system import System, exact_row, scaled
from verify.prove.regions.analysis import Analysis
from verify.prove.regions.rows import Rows


@public_methods
class Elicitation:
    """Questions about candidates, given as a table or as names with their features.

    ``model`` is None until the first answer. ``resume`` takes up the answers of a saved one.

    >>> asking = Elicitation({"tea": [1, 0], "coffee": [0, 1], "both": [1, 1]})
    >>> while pair := asking.question():
    ...     asking.answer(*sorted(pair))
    >>> [x > 0 for x in asking.model.estimate]
    [True, True]
    """

    def __init__(
        self,
        candidates: FilePath | Mapping[str, Sequence[object]],
        *,
        features: Columns | None = None,
        id: str | None = None,  # noqa: A002  (as the command's --id)
        epsilon: float | str | Fraction = "1/10",
        seed: int = 0,
        resume: ModelLike | None = None,
        table: TableOptions | None = None,
    ) -> None:
        self._seed = seed_option(seed)
        self._epsilon = to_fraction(fields.positive(epsilon, "the option epsilon"))
        if self._epsilon**2 >= 2:
            raise InputError("the option epsilon", "must be less than the square root of 2")
        names = optional_list(features)
        with within(origin(candidates)):
            if isinstance(candidates, Mapping):
                names, points = _given_candidates(candidates, names)
            else:
                names, points = read_candidates(Path(candidates), names, id, table)
            if len(set(points.values())) < 2:
                raise InputError("", "needs two candidates whose features differ")
            system = System(True, tuple(names), ())
        self.candidates: Mapping[str, tuple[Fraction, ...]] = FrozenDict(points)
        self.features = system.features
        self.model = None if resume is None else load_model(resume)
        if self.model is not None:
            if self.model.features != self.features:
                reason = (
                    f"its features are {quoted(list(self.model.features))}, and not {quoted(names)}"
                )
                raise InputError(origin(resume), reason)
            system = self.model.constraints
        self._analysis, self._skipped = Analysis(Rows.of(system)), set[tuple[int, int]]()

    def _repr_html_(self) -> str:
        from verify.present.notebook import learner_html

        so_far = " None is answered yet." * (self.model is None)
        return learner_html(
            f"Questions about {len(self.candidates):,} candidates.{so_far}", self.model
        )

    @property
    def region(self) -> Region:
        return Region(self._analysis)

    def is_small(self) -> bool:
        """Whether every unit vector of the region is within epsilon of the estimate."""
        return self.model is not None and is_within(
            self._analysis, scaled(self.model.direction)[0], self._epsilon
        )

    def question(self) -> tuple[str, str] | None:
        """The pair that best halves the region. None if it is small, or no pair splits it.

        After ``skip``, None may also mean that no other such pair was found.
        """
        if self.is_small():
            return None
        names, points = list(self.candidates), list(self.candidates.values())
        pair = best_pair(self._analysis, points, self._skipped, self._seed)
        return None if pair is None else (names[pair[0]], names[pair[1]])

    def _positions(self, *names: str) -> list[int]:
        for name in names:
            if name not in self.candidates:
                raise InputError("", f"unknown candidate {quoted(name)}")
        return sorted(map(list(self.candidates).index, names))

    def skip(self, first: str, second: str) -> None:
        """Never offer this pair again."""
        a, b = self._positions(first, second)
        self._skipped.add((a, b))

    def answer(self, winner: str, loser: str) -> None:
        """Cut the region. An answer that contradicts the earlier ones is an InputError."""
        self._positions(winner, loser)
        row = difference(self.candidates[winner], self.candidates[loser])
        smaller = self._analysis.cut(row, strict=True)
        if smaller.status == "empty" or not any(row[0]):
            raise InputError(
                "", f"no vector of the region prefers {quoted(winner)} to {quoted(loser)}"
            )
        answers = (*(self.model.answers if self.model else ()), (winner, loser))
        model: Model = model_of(smaller, "mean", self._seed)
        self.model = replace(model, constraints=smaller.rows.system, answers=answers)
        self._analysis = smaller


def _given_candidates(
    candidates: Mapping[str, object], names: list[str] | None
) -> tuple[list[str], dict[str, tuple[Fraction, ...]]]:
    points = {}
    for name, point in fields.mapping(candidates, "candidates").items():
        row = exact_row(point, f"candidates[{quoted(name)}]", None if names is None else len(names))
        names = names or [f"x{i + 1}" for i in range(len(row))]
        points[name] = tuple(map(Fraction, row))
    return names or [], points
