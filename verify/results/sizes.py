"""What ``bound`` returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from verify.formats.documents import plain
from verify.model.display import display
from verify.results.verdicts import Enclosure


@dataclass(frozen=True)
class SampleSizes:
    """The thesis's number of comparisons, and numbers that are proved to be enough.

    ``thesis_status`` is "enough", "enough-for-max-margin", "not-enough" or "open". With discrete
    features there is an ``error_floor``, and only ``prediction`` has a guarantee.
    """

    thesis: int
    any_consistent: int | None
    max_margin: int | None
    thesis_status: str
    isotropic_share: Fraction | None
    error_floor: Enclosure | None
    prediction: int | None
    failure_bounds: Mapping[str, Mapping[int, Enclosure]] = field(repr=False)
    question: Mapping[str, Any] = field(repr=False)
    checked_by: str = "argument"

    def to_dict(self) -> dict[str, Any]:
        """What ``--json`` prints."""
        bounds = {
            name: [{"comparisons": k, **written_ends(x)} for k, x in by_size.items()]
            for name, by_size in self.failure_bounds.items()
        }
        share, floor = self.isotropic_share, self.error_floor
        texts = {
            "isotropic_share": share and str(share),
            "error_floor": floor and written_ends(floor),
        }
        return dict(plain(vars(self) | texts | {"failure_bounds": bounds, "info": {}}))

    def __str__(self) -> str:
        return display(self, "text")


def written_ends(value: Enclosure) -> dict[str, str]:
    return {"lower": str(plain(value.lower)), "upper": str(plain(value.upper))}
