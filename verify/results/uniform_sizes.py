"""What ``bound_voters`` returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from verify.formats.documents import plain, to_dict
from verify.model.certificate import Certificate
from verify.model.display import display
from verify.results.sizes import written_ends
from verify.results.verdicts import Enclosure


@dataclass(frozen=True)
class UniformSizes:
    """Numbers of uniform comparisons that are proved enough for the Bradley-Terry reward.

    ``po_status`` is "enough", "vacuous" (``po`` is 0), or "never" or "no-minimiser" (``po`` is
    None, as no number is enough). ``near_status`` is "enough", "no-minimiser" or "no-direction",
    and None without an epsilon. The ``certificate`` is that of the limit, and not of the sizes.
    """

    po: int | None
    po_status: str
    po_in_span: int | None
    near: int | None
    near_status: str | None
    dimension: int
    rank: int | None
    exact_angle: bool | None
    delta: Fraction
    epsilon: Fraction | None
    length: Enclosure | None = field(repr=False)
    constants: Mapping[str, Mapping[str, Enclosure]] = field(repr=False)
    certificate: Certificate = field(repr=False)
    checked_by: str = "argument"

    def to_dict(self) -> dict[str, Any]:
        """What ``--json`` prints. What was not asked is left out, so that null never means that."""
        texts = {
            "length": self.length and written_ends(self.length),
            "constants": {
                key: {name: written_ends(x) for name, x in named.items()}
                for key, named in self.constants.items()
            },
            "certificate": to_dict(self.certificate),
        }
        left_out = ["near", "near_status", "epsilon"] if self.epsilon is None else []
        if self.po_in_span is None:
            left_out.append("po_in_span")
        whole = plain(vars(self) | texts)
        return {key: value for key, value in whole.items() if key not in left_out}

    def __str__(self) -> str:
        return display(self, "text")
