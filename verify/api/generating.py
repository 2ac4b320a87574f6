"""Instances made to order."""

from pathlib import Path

from verify.api.checking import check
from verify.api.files import FilePath, save
from verify.api.fitting import Number
from verify.claims.examples import named_instances
from verify.claims.polynomial import Construction
from verify.model import fields, limits
from verify.model.certificate import Certificate
from verify.model.errors import AxiomcertError, InputError, within
from verify.model.instance import Instance
from verify.model.losses import make_loss
from verify.model.rationals import to_fraction


def generate_polynomial(
    degree: int, *, alpha: Number = "2/3", delta: Number | None = None, loss: str = "bradley-terry"
) -> Instance:
    """The paper's instance on which polynomial rewards of this degree violate PO and PMC.

    Without a ``delta``, one is chosen and the violation is certified for it.

    >>> generate_polynomial(2).parameters["delta"]
    Fraction(1, 1000)
    """
    with within("the option loss"):
        make_loss(fields.text(loss, ""), {})
    construction = Construction(
        fields.integer(degree, "the option degree", 1, limits.DEGREE),
        to_fraction(fields.rational(alpha, "the option alpha")),
        loss,
    )
    return construction.instance(
        None if delta is None else to_fraction(fields.positive(delta, "the option delta"))
    )


def generate_bundled(folder: FilePath) -> tuple[Path, ...]:
    """Write instances/ and proofs/ in the folder, and give the files that changed.

    Witnesses differ between machines, so a proof is replaced only if it is stale.
    """
    from verify.claims.stored import stored_proofs  # The ledger loads SymPy.

    instances, proofs, changed = Path(folder, "instances"), Path(folder, "proofs"), []
    try:
        for parent in (instances, proofs):
            parent.mkdir(parents=True, exist_ok=True)
        for instance in named_instances():
            path = instances / f"{instance.name}.json"
            before = path.read_bytes() if path.exists() else None
            save(instance, path)
            changed += [path] if path.read_bytes() != before else []
    except OSError as error:
        raise InputError(str(folder), f"cannot be written ({error.strerror})") from None
    for name, fresh in stored_proofs():
        if _is_stale(path := proofs / f"{name}.json", fresh):
            save(fresh, path)
            changed.append(path)
    return tuple(changed)


def _is_stale(path: Path, fresh: Certificate) -> bool:
    try:
        stored = check(path).certificate
    except AxiomcertError:
        return True
    return stored is None or _subject(stored) != _subject(fresh)


def _subject(certificate: Certificate) -> tuple[object, ...]:
    return certificate.input, certificate.question, certificate.claim["verdict"]
