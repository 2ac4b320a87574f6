"""What the kernel has confirmed about a region."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from verify.formats.documents import plain
from verify.kernel.door import Checked
from verify.model import fields
from verify.model.certificate import Certificate
from verify.model.display import display
from verify.model.rationals import to_fraction
from verify.results.verdicts import Enclosure, enclosure_from

if TYPE_CHECKING:
    from verify.model.region_question import RegionQuestion
    from verify.model.system import System

Vector: TypeAlias = tuple[Fraction, ...]


@dataclass(frozen=True, slots=True)
class Ball:
    """The largest ball within a region. Of several, the one whose centre is nearest to 0."""

    radius: Enclosure
    centre: tuple[Enclosure, ...]


@dataclass(frozen=True)
class RegionResult:
    """A certified description of a region. All but ``info`` is what ``certificate`` proves.

    A part is None if it does not exist, or if it is not among ``question["parts"]``.
    """

    status: str
    dimension: int
    features: tuple[str, ...]
    conflict: tuple[int, ...] | None
    dropped_count: int | None
    facets: tuple[int, ...] | None
    # Exact numbers can be too long for Python to print.
    vertices: tuple[Vector, ...] | None = field(repr=False)
    rays: tuple[Vector, ...] | None = field(repr=False)
    lines: tuple[Vector, ...] | None = field(repr=False)
    points: tuple[Vector, ...] | None = field(repr=False)
    volume: Fraction | None = field(repr=False)
    centroid: Vector | None = field(repr=False)
    chebyshev: Ball | None = field(repr=False)
    analytic: tuple[Enclosure, ...] | None = field(repr=False)
    question: Mapping[str, Any]
    info: Mapping[str, Any] = field(compare=False, repr=False)
    certificate: Certificate = field(repr=False)
    checked_by: str = "kernel"

    def to_dict(self) -> dict[str, Any]:
        """What ``--json`` prints."""
        extras = {key: getattr(self, key) for key in ("features", "question", "checked_by", "info")}
        return dict(plain({**self.certificate.claim, **extras}))

    def __str__(self) -> str:
        return display(self, "text")

    def _repr_html_(self) -> str:
        return display(self, "html")


def _number(text: object) -> Fraction:
    return to_fraction(fields.rational(text, ""))


def _each(read: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda items: tuple(map(read, items))


def ball_from(stated: Mapping[str, Any]) -> Ball:
    return Ball(enclosure_from(stated["radius"]), tuple(map(enclosure_from, stated["centre"])))


_READERS: dict[str, Callable[[Any], Any]] = {
    "conflict": tuple,
    "dropped_count": int,
    "facets": tuple,
    **dict.fromkeys(("vertices", "rays", "lines", "points"), _each(_each(_number))),
    "volume": _number,
    "centroid": _each(_number),
    "chebyshev": ball_from,
    "analytic": _each(enclosure_from),
}


def region_result(checked: Checked, info: Mapping[str, object]) -> RegionResult:
    """The result that a checked certificate states."""
    certificate, claim = checked.certificate, checked.claim
    parts: dict[str, Any] = {
        key: None if claim.get(key) is None else read(claim[key]) for key, read in _READERS.items()
    }
    return RegionResult(
        claim["status"],
        claim["dimension"],
        cast("System", certificate.input).features,
        question=fields.frozen(cast("RegionQuestion", checked.question).to_dict(), "question"),
        info=fields.frozen(info, "info"),
        certificate=certificate,
        **parts,
    )
