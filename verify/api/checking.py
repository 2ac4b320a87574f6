"""Checking a certificate. No solver is imported, and NumPy only for a large array of floats."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from verify.api.files import FilePath, locate, origin
from verify.api.timing import time_limited
from verify.formats.bundled import bundled
from verify.formats.documents import plain
from verify.formats.reading import read_json
from verify.kernel.door import Door
from verify.model import fields
from verify.model.certificate import Certificate
from verify.model.errors import within
from verify.model.instance import Instance
from verify.model.question import Question
from verify.prove.decision import Decision
from verify.results.networks import NetworkResult, network_result
from verify.results.region_results import RegionResult, region_result
from verify.results.relation_results import RelationsResult, relations_result
from verify.results.verdicts import Result, result_from
from verify.studies.claims.remarks import REMARKS, Remark, fingerprint

if TYPE_CHECKING:
    from verify.results.leaderboards import Leaderboard


@time_limited()
def check(
    certificate: Certificate | Mapping[str, Any] | FilePath,
    *,
    exact: bool = False,
    time: float | None = None,
) -> Result | Leaderboard | NetworkResult | RegionResult | RelationsResult:
    """Re-derive a certificate's claim, given the certificate, its JSON form or its path.

    Raises CertificateError if the claim does not follow, and InputError if it is unreadable.
    With ``exact``, even a large array of floats is checked with FLINT alone, and without NumPy.
    After ``time`` seconds it raises UndecidedError, which neither accepts nor rejects.

    >>> check("four-candidates").verdict  # One of the bundled proofs.
    'violated'
    """
    with within(origin(certificate)):
        if isinstance(certificate, Mapping):
            certificate = Certificate.from_dict(certificate)
        elif not isinstance(certificate, Certificate):
            path = locate(certificate, "proofs", "a certificate")
            document = read_json(path)
            certificate = Certificate.from_dict(document, path.parent)
        checked = (Door(["exact"]) if exact else Door()).check(certificate)
    subject, question = certificate.input, checked.question
    if isinstance(subject, Instance) and isinstance(question, Question):
        return result_from(Decision(subject, question, checked, {}))
    if certificate.kind == "leaderboard/1":
        from verify.results.leaderboards import leaderboard_from

        return leaderboard_from(checked)
    if certificate.kind == "network/1":
        return network_result(checked)
    return relations_result(checked) if question is None else region_result(checked, {})


def remark_on(file: FilePath) -> Remark | None:
    """What a bundled proof establishes of its statement in the ledger. That is not certified.

    No other file gets a remark, whatever its name. Nor does a bundled one that was overwritten.

    >>> print(remark_on("axioms.claim-8").does_not_establish)
    Other voters, dimensions and losses, which rest on a written argument.
    """
    path = locate(file, "proofs", "a certificate").resolve()
    remark, ours = REMARKS.get(path.stem), bundled("proofs").get(path.stem)
    if remark is None or ours is None or ours.resolve() != path:
        return None
    document = plain(fields.mapping(read_json(path), ""))
    return remark if fingerprint(document) == remark.subject else None
