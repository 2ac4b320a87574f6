"""From a region to a certificate that the kernel has accepted, leaving out what is too large."""

import logging
from collections.abc import Callable, Collection
from dataclasses import asdict

from verify.formats.enclosures import written_findings
from verify.kernel.regions.check import KEYS, derive
from verify.kernel.statement import confirm_found
from verify.model.certificate import Certificate
from verify.model.errors import LimitError, UndecidedError
from verify.model.question import RegionQuestion
from verify.prove.regions import centres
from verify.prove.regions.analysis import Analysis

_log = logging.getLogger(__name__)
_ON_VERTICES = ("vertices", "volume", "centroid")


def certify_region(
    region: Analysis, wanted: Collection[str], digits: int
) -> tuple[Certificate, dict[str, str]]:
    """The certificate, and for each part that had to be left out the reason."""
    left_out: dict[str, str] = {}
    kind = "empty-region/1" if region.status == "empty" else "region/1"
    witness = (
        region.conflict_witness()
        if region.status == "empty"
        else _witness(region, wanted, digits, left_out)
    )

    def attempt() -> tuple[RegionQuestion, dict[str, object]]:
        parts = tuple(part for part in KEYS if part in wanted and part not in left_out)
        question = RegionQuestion(parts, digits)
        _log.info("Checking the region in the kernel")
        return question, derive(region.rows.system, question, kind, witness)

    try:
        question, found = attempt()
    except LimitError as error:  # The volume is worked out by the kernel alone.
        left_out |= {part: error.reason for part in ("volume", "centroid") if part in wanted}
        question, found = attempt()
    claim = written_findings(found, digits)
    certificate = Certificate(kind, region.rows.system, asdict(question), claim, witness)
    confirm_found(found, certificate.claim, digits)
    return certificate, left_out


def _witness(
    region: Analysis, wanted: Collection[str], digits: int, left_out: dict[str, str]
) -> dict[str, object]:
    needed = {p for p in wanted if region.status != "unbounded" or p in ("facets", "vertices")}
    witness = region.witness(needed)
    steps: dict[tuple[str, ...], Callable[[], object]] = {
        _ON_VERTICES: lambda: region.cone,
        ("chebyshev",): lambda: witness.update(
            chebyshev=centres.chebyshev(region.shape, digits)[0]
        ),
        ("analytic",): lambda: witness.update(
            analytic=centres.analytic(region.shape, region.inside, digits)[0]
        ),
    }
    for parts, step in steps.items():
        if asked := [part for part in parts if part in needed]:
            _log.info("Working out: %s", ", ".join(asked))
            try:
                step()
            except (LimitError, UndecidedError) as error:
                left_out |= dict.fromkeys(asked, str(error))
    return witness
