"""Certifying many instances at once, and the workers that searches use too."""

import hashlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Unpack

import verify
from verify.api.arguments import require_known
from verify.api.checking import check
from verify.api.files import FilePath, InstanceLike, origin
from verify.api.fitting import (
    FitOptions,
    axiom_option,
    certify,
    prepare,
)
from verify.api.own import AxiomLike, own_parts
from verify.formats.documents import plain, to_dict
from verify.hunting.workers import Workers
from verify.model import fields
from verify.model.certificate import Certificate
from verify.model.errors import CertificateError, InputError
from verify.model.instance import Instance
from verify.model.question import Question
from verify.results.verdicts import Result

_PROOF = ("kind", "question", "claim", "witness")
_MOST_WORKERS = 1_000


def workers_for(
    job: object,
    seconds: float,
    workers: int | None,
    scheduler: str | None,
    progress: FilePath | None,
    patience: float,
) -> Workers:
    if workers and scheduler:
        raise InputError("the option workers", "cannot be combined with a scheduler")
    count = fields.integer(workers or 0, "the option workers", 0, _MOST_WORKERS)
    # A rule with no basis is written as before there were any, so that saved progress matches.
    described = repr((verify.__version__, job)).replace(", basis=None", "")
    name = hashlib.sha256(described.encode()).hexdigest()
    path = None if progress is None else Path(progress)
    return Workers(name, count, scheduler, patience, seconds, path)


def _certified(instance: Instance, axiom: AxiomLike, options: FitOptions) -> dict[str, Any]:
    """The certificate without its input, which the caller has, arrays and all."""
    proof = certify(instance, axiom, **options).certificate
    return {} if proof is None else {key: plain(getattr(proof, key)) for key in _PROOF}


def _accepted(proof: Mapping[str, Any], instance: Instance, question: Question) -> Result | None:
    """What a worker's certificate proves, if it answers just this question on this instance."""
    with suppress(CertificateError, InputError, KeyError):
        result = check(Certificate(input=instance, **{key: proof[key] for key in _PROOF}))
        asked = instance, question.to_dict()
        if isinstance(result, Result) and (result.instance, result.question) == asked:
            return result
    return None


def sweep(
    instances: Iterable[InstanceLike],
    axiom: AxiomLike = "po",
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: FilePath | None = None,
    **options: Unpack[FitOptions],
) -> tuple[Result, ...]:
    """``certify`` for each instance, in order. The workers' certificates are checked again here."""
    require_known(options, FitOptions.__optional_keys__)
    if origin(instances) or isinstance(instances, Instance | Mapping):
        raise InputError("instances", "expected a list of instances, found one; put it in [ ]")
    name, own = own_parts(axiom)
    prepared = [prepare(instance, axiom_option(name), options) for instance in instances]
    asked = [(instance, own.asking(instance, question)) for instance, question in prepared]
    # A function is called here, once, and the workers get its pairs.
    tasks = [(x, name if q.demands is None else q.demands, options) for x, q in asked]
    job = [(to_dict(instance), demanded, options) for instance, demanded, _ in tasks]
    with workers_for(job, 10**9, workers, scheduler, progress, patience=0) as pool:
        proofs = list(pool.results(_certified, tasks))
        pool.finish()
    return tuple(
        _accepted(proof, instance, question) or certify(instance, demanded, **options)
        for proof, (instance, question), (_, demanded, _) in zip(proofs, asked, tasks, strict=True)
    )
