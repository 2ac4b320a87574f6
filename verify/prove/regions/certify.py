"""From a region to a certificate that the kernel has accepted, leaving out what is too large."""

import logging
from collections.abc import Callable, Collection

from verify.kernel.door import Checked
from verify.model.errors import CertificateError, LimitError, UndecidedError
from verify.model.region_question import PARTS, RegionQuestion
from verify.prove.answer import submit
from verify.prove.regions import centres
from verify.prove.regions.analysis import Analysis

_log = logging.getLogger(__name__)
_ON_VERTICES = ("vertices", "volume", "centroid")


def certify_region(
    region: Analysis, wanted: Collection[str], digits: int
) -> tuple[Checked, dict[str, str]]:
    """The checked certificate, and for each part that had to be left out the reason."""
    left_out: dict[str, str] = {}
    kind = "empty-region/1" if region.status == "empty" else "region/1"
    witness = (
        region.conflict_witness()
        if region.status == "empty"
        else _witness(region, wanted, digits, left_out)
    )

    def attempt() -> Checked:
        parts = tuple(part for part in PARTS if part in wanted and part not in left_out)
        _log.info("Checking the region in the kernel")
        try:
            return submit(
                region.rows.system, RegionQuestion(parts, digits).to_dict(), (kind, witness)
            )
        except CertificateError as error:
            raise UndecidedError(f"the kernel refused the proposal ({error})") from None

    try:
        return attempt(), left_out
    except LimitError as error:  # The volume is worked out by the kernel alone.
        left_out |= {part: error.reason for part in ("volume", "centroid") if part in wanted}
        return attempt(), left_out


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
