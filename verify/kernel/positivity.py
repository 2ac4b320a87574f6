"""Proofs that a function of x is positive on the whole line. False means "not proved"."""

from typing import Any

from flint import fmpq, fmpq_poly

from verify.model.errors import LimitError, UndecidedError
from verify.model.losses import Derivatives
from verify.model.symbolic import (
    ONE,
    ZERO,
    Atom,
    Monomial,
    Real,
    atoms,
    budgeted,
    numerator,
    sign,
    term,
    terms,
    total,
    varies,
)


@budgeted()
def is_convex(formula: Derivatives) -> bool:
    """Whether a loss is proved analytic and convex on all of R."""
    # The conditions come innermost first, so each proof may rely on the ones before it.
    analytic = all(is_positive(value, strictly=True) for value in formula.conditions)
    return analytic and is_positive(formula.second, strictly=False)


@budgeted()
def is_positive(value: Real, *, strictly: bool) -> bool:
    """Whether the value is proved positive (or not negative) wherever its atoms are analytic."""
    try:
        cleared = numerator(value)
        if not varies(cleared):
            return sign(cleared) >= strictly
        return _term_by_term(cleared, strictly) or _by_conjugate(cleared)
    except (UndecidedError, LimitError, RecursionError):
        return False


def _term_by_term(value: Real, strictly: bool) -> bool:
    """Write the value as a sum of polynomials in x times positive factors."""
    polynomials: dict[Monomial, dict[int, fmpq]] = {}
    for monomial, coefficient in terms(value).items():
        factors = tuple(f for f in monomial if f[0].function not in ("x", "sin", "cos"))
        power = sum(n for a, n in monomial if a.function == "x")
        if any(a.function in ("sin", "cos") for a, _ in monomial):
            if power % 2:
                return False
            coefficient = -abs(coefficient)  # noqa: PLW2901  (a wave is at least -1)
        polynomial = polynomials.setdefault(factors, {})
        polynomial[power] = polynomial.get(power, ZERO) + coefficient
    never_zero = False
    for factors, polynomial in polynomials.items():
        dense = fmpq_poly([polynomial.get(n, ZERO) for n in range(max(polynomial) + 1)])
        if not all(_atom_is_positive(a) for a, _ in factors):
            return False
        if dense.is_zero():
            continue
        roots: Any = dense.complex_roots()  # The stubs leave out the multiplicities.
        real_roots = [count for root, count in roots if root.imag.contains(0)]
        if dense.leading_coefficient() < 0 or any(count % 2 for count in real_roots):
            return False
        never_zero = never_zero or not real_roots
    return never_zero or not strictly


def _atom_is_positive(a: Atom) -> bool:
    if a.function == "log":
        return is_positive(a.argument - ONE, strictly=True)
    return a.function in ("exp", "sqrt", "pi")


def _by_conjugate(value: Real) -> bool:
    """A + B*sqrt(u) is positive if B and B^2*u - A^2 are, or if A and A^2 - B^2*u are."""
    roots = [a for a in atoms(value) if a.function == "sqrt" and a.varies]
    if not roots:
        return False
    root = max(roots, key=lambda a: a.serial)
    with_root = {m: c for m, c in terms(value).items() if (root, 1) in m}
    b = total(term([f for f in m if f[0] is not root], c) for m, c in with_root.items())
    a = value - b * term([(root, 1)])
    gap = a * a - b * b * root.argument
    return any(
        is_positive(larger, strictly=True) and is_positive(excess, strictly=True)
        for larger, excess in ((a, gap), (b, -gap))
    )
