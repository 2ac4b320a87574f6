"""A question's answer, before it becomes a public result."""

from collections.abc import Mapping
from dataclasses import dataclass

from verify.kernel.door import Checked
from verify.model.certificate import Certificate
from verify.model.instance import Instance
from verify.model.question import Question


@dataclass(frozen=True)
class Decision:
    """What the kernel has checked, if anything, and remarks that are not certified."""

    instance: Instance
    question: Question
    checked: Checked | None
    info: Mapping[str, object]
    solver_claim: Mapping[str, object] | None = None  # An answer that rests on a solver alone.

    @property
    def certificate(self) -> Certificate | None:
        return None if self.checked is None else self.checked.certificate

    @property
    def verdict(self) -> str:
        return "undecided" if self.checked is None else str(self.checked.claim["verdict"])
