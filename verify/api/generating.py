"""Instances made to order."""

from pathlib import Path

from verify.api.checking import check
from verify.api.files import FilePath, save
from verify.api.fitting import Number, certify
from verify.api.results import Result
from verify.claims.examples import STORED_PROOFS, named_instances
from verify.claims.polynomial import polynomial_instance
from verify.model import fields, limits
from verify.model.errors import AxiomcertError, InputError, UndecidedError, within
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
    return polynomial_instance(
        fields.integer(degree, "the option degree", 1, limits.DEGREE),
        to_fraction(fields.rational(alpha, "the option alpha")),
        None if delta is None else to_fraction(fields.positive(delta, "the option delta")),
        loss,
    )


def generate_bundled(folder: FilePath) -> tuple[Path, ...]:
    """Write instances/ and proofs/ in the folder, and give the files that changed.

    Witnesses differ between machines, so a proof is replaced only if it is stale.
    """
    changed = []
    for instance in named_instances():
        name = instance.name or ""
        path, proof = (Path(folder, part, f"{name}.json") for part in ("instances", "proofs"))
        try:
            for parent in (path.parent, proof.parent):
                parent.mkdir(parents=True, exist_ok=True)
            before = path.read_bytes() if path.exists() else None
        except OSError as error:
            raise InputError(str(folder), f"cannot be written ({error.strerror})") from None
        save(instance, path)
        changed += [path] if path.read_bytes() != before else []
        if name in STORED_PROOFS and _is_stale(proof, instance, STORED_PROOFS[name]):
            result = certify(instance, STORED_PROOFS[name])
            if result.certificate is None or result.verdict != "violated":
                raise UndecidedError(f"the violation in {name} could not be certified")
            save(result.certificate, proof)
            changed.append(proof)
    return tuple(changed)


def _is_stale(proof: Path, instance: Instance, axiom: str) -> bool:
    try:
        stored = check(proof)
    except AxiomcertError:
        return True
    if not isinstance(stored, Result) or stored.instance != instance:
        return True
    return (stored.question["axiom"], stored.verdict) != (axiom, "violated")
