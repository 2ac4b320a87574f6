"""What ``check`` returns for the arithmetic behind a written argument."""

from dataclasses import dataclass, field
from typing import Any

from verify.model.certificate import Certificate
from verify.model.display import display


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
