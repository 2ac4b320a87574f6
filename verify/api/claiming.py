"""The ledger of published statements."""

from verify.api.fitting import Number
from verify.model import fields, limits
from verify.model.display import spelt
from verify.model.rationals import to_fraction
from verify.studies.claims.ledger import LedgerEntry, run_ledger


def check_claims(
    *ids: str, degree: int | None = None, alpha: Number | None = None, loss: str | None = None
) -> tuple[LedgerEntry, ...]:
    """Check the statements with these ids or prefixes, or all. The options replace the usual cases.

    >>> [entry.status for entry in check_claims("axioms.claim-6", loss="probit")]
    ['corrected']
    """
    return run_ledger(
        [fields.text(prefix, "ids") for prefix in ids],
        None if degree is None else fields.integer(degree, "the option degree", 1, limits.DEGREE),
        None if alpha is None else to_fraction(fields.rational(alpha, "the option alpha")),
        None if loss is None else fields.text(spelt(loss, "the option loss"), "the option loss"),
    )
