"""What ``generate_network`` returns, and ``check`` for its certificate."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from verify.formats.documents import plain
from verify.kernel.door import Checked
from verify.model import fields
from verify.model.certificate import Certificate
from verify.model.display import display
from verify.model.instance import Instance
from verify.results.verdicts import Verdict

if TYPE_CHECKING:
    from verify.model.network_question import NetworkQuestion

MOST_CANDIDATES = 200_000


@dataclass(frozen=True)
class NetworkResult:
    """The best networks of one shape violate the axiom on ``copies`` copies of ``base``.

    Copy i is moved by i*step + i^2*bend. A network whose loss is below ``bar`` inverts one of the
    ``pairs`` in some copy. One whose loss is at most ``reached``, as some network's is, does so in
    ``inverted_at_least`` copies. The ``slack`` is the difference of those two losses.
    """

    verdict: Verdict
    question: Mapping[str, Any]
    copies: int
    inverted_at_least: int
    slack: Fraction
    bar: Fraction
    reached: Fraction
    pairs: tuple[tuple[str, str], ...]
    step: tuple[Fraction, ...]
    bend: tuple[Fraction, ...]
    base: Instance = field(repr=False)
    certificate: Certificate = field(repr=False)
    checked_by: str = "kernel"

    @property
    def candidate_count(self) -> int:
        return self.copies * len(self.base.candidates)

    @cached_property
    def instance(self) -> Instance | None:
        """All the copies, or None past 200,000 candidates. Copy i of c is named c#i."""
        from verify.prove.network import copies_of

        if self.candidate_count > MOST_CANDIDATES:
            return None
        return copies_of(self.base, self.copies, self.step, self.bend)

    def to_dict(self) -> dict[str, Any]:
        """What ``--json`` prints."""
        keys = {key: getattr(self, key) for key in self.certificate.claim}
        keys |= {"verdict": self.verdict.value, "pairs": self.certificate.claim["pairs"]}
        extras = {"question": self.question, "checked_by": self.checked_by, "info": {}}
        return dict(plain({**keys, "candidate_count": self.candidate_count, **extras}))

    def __str__(self) -> str:
        return display(self, "text")

    def _repr_html_(self) -> str:
        return display(self, "html")


def network_result(checked: Checked) -> NetworkResult:
    found = checked.findings
    return NetworkResult(
        verdict=Verdict(found["verdict"]),
        question=fields.frozen(cast("NetworkQuestion", checked.question).to_dict(), "question"),
        copies=int(found["copies"]),
        inverted_at_least=int(found["inverted_at_least"]),
        pairs=tuple((pair["winner"], pair["loser"]) for pair in found["pairs"]),
        base=cast(Instance, checked.certificate.input),
        certificate=checked.certificate,
        **{key: found[key] for key in ("slack", "bar", "reached", "step", "bend")},
    )
