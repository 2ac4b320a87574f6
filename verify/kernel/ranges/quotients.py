"""A formula as one quotient, whose terms cancel exactly and not in balls."""

from contextlib import suppress

from verify.model.errors import LimitError
from verify.model.symbolic import ONE, Real, atoms, budgeted, term, terms, total


def as_quotient(value: Real) -> Real:
    """An equal formula, wherever the given one is defined."""
    with suppress(LimitError), budgeted():
        top: Real = value
        factor: Real = ONE
        while inverses := [a for a in atoms(top) if a.function == "inverse"]:
            outer = max(inverses, key=lambda a: a.serial)
            parts = [(dict(monomial), c) for monomial, c in terms(top).items()]
            most = max(powers.get(outer, 0) for powers, _ in parts)
            top = total(
                outer.argument ** (most - powers.pop(outer, 0)) * term(powers.items(), c)
                for powers, c in parts
            )
            factor = factor * term([(outer, most)])
        return top * factor
    return value
