"""What ``check`` returns for the arithmetic behind a written argument."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, cast

from verify.kernel.door import Checked
from verify.model.certificate import Certificate
from verify.model.display import display

if TYPE_CHECKING:
    from verify.model.relations import Relations


@dataclass(frozen=True)
class RelationsResult:
    """Relations between constants, all of which the kernel has proved."""

    relations: tuple[tuple[str, str, str], ...]
    certificate: Certificate = field(repr=False)
    verdict: str = "holds"
    checked_by: str = "kernel"

    def to_dict(self) -> dict[str, Any]:
        """What ``--json`` prints."""
        return {**self.certificate.claim, "question": {}, "checked_by": self.checked_by, "info": {}}

    def __str__(self) -> str:
        return display(self, "text")

    def _repr_html_(self) -> str:
        return display(self, "html")


def relations_result(checked: Checked) -> RelationsResult:
    subject = cast("Relations", checked.certificate.input)
    return RelationsResult(subject.relations, checked.certificate)
