"""Regions of preference vectors that agree with comparisons."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from time import perf_counter
from typing import Unpack, cast

from verify.api.arguments import digit_option
from verify.api.files import FilePath, InstanceLike, kind_of, load, load_model, origin
from verify.api.importing import (
    Columns,
    PairsOptions,
    TableLike,
    column_list,
    pairs_layout,
    table_source,
)
from verify.api.public import public_methods
from verify.api.timing import time_limited
from verify.formats.comparisons import instance_system, read_samples
from verify.formats.enclosures import steady_enclosure
from verify.formats.ine import read_ine
from verify.formats.preflib import read_preflib
from verify.formats.tables import TableOptions
from verify.kernel.regions.parts import KEYS
from verify.model import fields, limits
from verify.model.certificate import Certificate
from verify.model.display import display
from verify.model.errors import InputError, within
from verify.model.system import System, exact_row, scaled
from verify.prove.regions import centres
from verify.prove.regions.analysis import MOST_VERTICES, Analysis
from verify.prove.regions.certify import certify_region
from verify.prove.regions.rows import Rows, given_rows
from verify.results.region_results import Ball, RegionResult, Vector, ball_from, region_result
from verify.results.verdicts import Enclosure, enclosure_from

_PART_OF = {key: part for part, keys in KEYS.items() for key in keys}
_ALWAYS = ("status", "dimension", "conflict")
_QUICK_FEATURES = 5  # With more, showing a region should not wait for its vertices.


@public_methods
@dataclass(frozen=True, eq=False)
class Region:
    """A region whose parts are computed exactly, each when it is first asked for.

    Rows are numbered from 1. A part that does not exist is None, and one that is too large
    raises LimitError. The kernel runs only in ``certify`` and ``certificate``.
    """

    _analysis: Analysis = field(repr=False)
    _digits: int = field(default=12, repr=False)
    _pairs: Sequence[tuple[str, str]] = field(default=(), repr=False)

    def __reduce__(self) -> tuple[object, ...]:
        """A copy keeps the rows, and works out its parts again."""
        return _restored, (
            self._analysis.rows.system,
            self._digits,
            self._analysis.most.most,
            self._pairs,
        )

    def __repr__(self) -> str:
        return f"<Region of {len(self._analysis.rows.floats)} rows in {self.features}>"

    def _repr_html_(self) -> str:
        quick = len(self.features) <= _QUICK_FEATURES
        return display(self.certify(None if quick else "status"), "html")

    @property
    def features(self) -> tuple[str, ...]:
        return self._analysis.rows.header.features

    @property
    def status(self) -> str:
        """The first that applies: empty, unbounded, lower-dimensional, full-dimensional."""
        return self._analysis.status

    @property
    def dimension(self) -> int:
        return -1 if self.status == "empty" else self._analysis.hull.space.rank - 1

    @property
    def conflict(self) -> tuple[int, ...] | None:
        """If the region is empty: rows that leave nothing, none of which can be spared."""
        return tuple(self._analysis.conflict) if self.status == "empty" else None

    @property
    def facets(self) -> tuple[int, ...]:
        """The lowest row for each facet that is not a side of the box."""
        found = () if self.status == "empty" else self._analysis.outline.facets
        return tuple(sorted(filter(None, found)))

    def _generators(self, key: str) -> tuple[Vector, ...]:
        with within(key):
            return () if self.status == "empty" else tuple(self._analysis.generators[key])

    @property
    def vertices(self) -> tuple[Vector, ...]:
        return self._generators("vertices")

    @property
    def rays(self) -> tuple[Vector, ...]:
        return self._generators("rays")

    @property
    def lines(self) -> tuple[Vector, ...]:
        return self._generators("lines")

    @property
    def points(self) -> tuple[Vector, ...]:
        """A region with a line has no vertex. These are one point of each minimal face."""
        return self._generators("points")

    @property
    def _has_centres(self) -> bool:
        return self.status not in ("empty", "unbounded")

    @property
    def volume(self) -> Fraction | None:
        if self.status != "full-dimensional":
            return None if self.status == "unbounded" else Fraction(0)
        with within("volume"):
            return self._analysis.measures[0]

    @property
    def centroid(self) -> Vector | None:
        with within("centroid"):
            return self._analysis.measures[1] if self._has_centres else None

    @cached_property
    def chebyshev(self) -> Ball | None:
        if not self._has_centres:
            return None
        _, radius, centre = centres.chebyshev(self._analysis.shape, self._digits)
        stated, *others = (steady_enclosure(x, self._digits) for x in (radius, *centre))
        return ball_from({"radius": stated, "centre": others})

    @cached_property
    def analytic(self) -> tuple[Enclosure, ...] | None:
        if not self._has_centres:
            return None
        _, centre = centres.analytic(self._analysis.shape, self._analysis.inside, self._digits)
        return tuple(enclosure_from(steady_enclosure(x, self._digits)) for x in centre)

    def cut(self, row: object, *, strict: bool = False) -> Region:
        """The region with one more row. It goes on from the facets and vertices found so far.

        >>> feasible_region([[1, 0]]).cut([0, 1]).cut([1, -1]).volume
        Fraction(1, 2)
        """
        comparisons = self._analysis.rows.header.comparisons
        if strict and not comparisons:
            raise InputError("the option strict", "applies to comparisons only")
        exact = scaled(exact_row(row, "row", len(self.features) + (not comparisons)))
        return Region(self._analysis.cut(exact, strict), self._digits)

    @time_limited()
    def certify(self, only: Columns | None = None, *, time: float | None = None) -> RegionResult:
        """Have the kernel confirm the status and these parts, or all.

        A part that is too large is left out, and ``info["left_out"]`` says why.
        After ``time`` seconds, it raises UndecidedError.
        """
        started, known = perf_counter(), [*_ALWAYS, *_PART_OF]
        names = known if only is None else column_list(only)
        wanted = {
            _PART_OF.get(fields.choice(name.lower(), "the option only", known), "")
            for name in names
        }
        checked, left_out = certify_region(self._analysis, wanted - {""}, self._digits)
        info: dict[str, object] = {"rows": len(self._analysis.rows.floats)}
        if self._pairs:
            named = checked.claim.get("conflict") or checked.claim.get("facets", ())
            info["pairs"] = {str(number): self._pairs[number - 1] for number in named}
        info |= {"left_out": left_out, "seconds": round(perf_counter() - started, 3)}
        return region_result(checked, info)

    @cached_property
    def certificate(self) -> Certificate:
        return self.certify().certificate


def _region(
    rows: Rows, digits: int, max_vertices: int, pairs: Sequence[tuple[str, str]] = ()
) -> Region:
    most = fields.integer(max_vertices, "the option max-vertices", 1, limits.VERTICES)
    return Region(Analysis(rows, most), digit_option(digits), pairs)


def _restored(system: System, digits: int, most: int, pairs: Sequence[tuple[str, str]]) -> Region:
    return _region(Rows.of(system), digits, most, pairs)


def feasible_region(
    differences: object,
    *,
    strict: bool | Sequence[bool] = False,
    features: Sequence[str] | None = None,
    digits: int = 12,
    max_vertices: int = MOST_VERTICES,
) -> Region:
    """The v in [-1, 1]^n with d . v >= 0 for each row d of a list, an array or a data frame.

    ``strict`` asks for d . v > 0, in all rows or in each row that it flags.

    >>> wedge = feasible_region([[1, -2], [1, 3], [1, 0], [2, -4]])
    >>> wedge.facets, wedge.volume
    ((1, 2), Fraction(5, 12))
    """

    def marked(count: int) -> Collection[int]:
        flags = fields.sequence(strict, "strict", count) if hasattr(strict, "__len__") else None
        if flags is None:
            return range(1, count + 1) if strict else ()
        if any(flag not in (0, 1) for flag in flags):
            raise InputError("strict", "expected true or false for each row")
        return [i for i, flag in enumerate(flags, start=1) if flag]

    rows = given_rows(differences, "differences", features, comparisons=True, marked=marked)
    return _region(rows, digits, max_vertices)


def polyhedron(
    rows: object,
    *,
    equations: Sequence[int] = (),
    features: Sequence[str] | None = None,
    digits: int = 12,
    max_vertices: int = MOST_VERTICES,
) -> Region:
    """The x with b + a . x >= 0 for each row (b, a), and = 0 for those numbered in ``equations``.

    >>> polyhedron([[0, 1], [-2, -1]]).conflict
    (1, 2)
    """

    def marked(count: int) -> Collection[int]:
        return [fields.integer(i, "equations", 1, count) for i in equations]

    given = given_rows(rows, "rows", features, comparisons=False, marked=marked)
    return _region(given, digits, max_vertices)


def load_region(
    source: InstanceLike | TableLike | None = None,
    *,
    strict: bool = False,
    digits: int = 12,
    max_vertices: int = MOST_VERTICES,
    **options: Unpack[PairsOptions],
) -> Region:
    """The region of a pairs table, an instance, a model or an .ine or .ext file.

    In a table, "the second won" is strict, and "the first won" only with ``strict``.
    """
    system, pairs = load_system(source, strict, options)
    return _region(Rows.of(system), digits, max_vertices, pairs)


def load_system(
    source: InstanceLike | TableLike | None, strict: bool, options: PairsOptions
) -> tuple[System, list[tuple[str, str]]]:
    """The rows, and for an instance each row's winner and loser."""
    name, layout, kind = origin(source), pairs_layout(**options), kind_of(source, "table")
    if kind == "table":
        with within(name):
            samples = read_samples(table_source(source), layout, options.get("table"))
            return samples.system(strict), []
    if layout != pairs_layout() or layout.chosen is not None:
        raise InputError(name, "is not a table, so the options for pairs do not apply")
    encoding = (options.get("table") or TableOptions()).encoding
    if kind == "preflib":
        with within(name):
            return instance_system(read_preflib(Path(name), encoding))
    if kind == "model":
        return load_model(cast("FilePath", source)).constraints, []
    if kind == "ine":
        with within(name):
            if strict:
                raise InputError("the option strict", "applies to comparisons only")
            return read_ine(Path(name), encoding), []
    instance = load(cast("InstanceLike", source))
    with within(name):
        return instance_system(instance)
