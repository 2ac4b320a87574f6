"""The elementary functions and the derivative, on exact symbolic values."""

from math import prod

from flint import fmpq

from verify.model.symbolic import (
    ONE,
    PI,
    ZERO,
    Atom,
    Real,
    atom,
    atoms,
    exp,
    inverse,
    term,
    terms,
    total,
)

_HALF = fmpq(1, 2)
_COSINE_SQUARED = {
    ZERO: ONE,
    fmpq(1, 6): fmpq(3, 4),
    fmpq(1, 4): _HALF,
    fmpq(1, 3): fmpq(1, 4),
    _HALF: ZERO,
}


def sqrt(value: Real) -> Real:
    """The square root. Small factors are split off, so that sqrt(8) meets 2*sqrt(2)."""
    if not isinstance(value, fmpq):
        return atom("sqrt", value)
    rest = value.p * value.q
    root: Real = fmpq(1, value.q)
    for factor in range(2, 200):
        while rest % factor == 0 and not rest.is_square():
            rest //= factor
            root = root * atom("sqrt", fmpq(factor))
    return root * (fmpq(rest.isqrt()) if rest.is_square() else atom("sqrt", fmpq(rest)))


def log(value: Real) -> Real:
    return ZERO if value == 1 else atom("log", value)


def _half_turns(angle: Real) -> fmpq | None:
    """The rational q with angle = q*pi, if the form shows one."""
    multiple = terms(angle).get(next(iter(terms(PI))), ZERO)
    return multiple if angle == PI * multiple else None


def cos(angle: Real) -> Real:
    """The cosine. Rational multiples of pi are folded into the first quadrant."""
    turns = _half_turns(angle)
    if turns is None:
        return atom("cos", angle)
    turns = abs(turns - 2 * ((turns + 1) / 2).floor())
    if turns > _HALF:
        return -cos(PI * (1 - turns))
    return sqrt(_COSINE_SQUARED[turns]) if turns in _COSINE_SQUARED else atom("cos", PI * turns)


def sin(angle: Real) -> Real:
    return atom("sin", angle) if _half_turns(angle) is None else cos(PI * _HALF - angle)


def substitute(value: Real, x: fmpq, variable: Atom | None = None) -> Real:
    """The value at this x, where a ball must have shown it to be finite.

    Of several variables, only the given one is replaced.
    """
    apply = {"sqrt": sqrt, "exp": exp, "log": log, "sin": sin, "cos": cos, "inverse": inverse}

    def replaced(a: Atom) -> Real:
        if a.function in apply:
            return apply[a.function](substitute(a.argument, x, variable))
        return x if variable in (a, None) else term([(a, 1)])

    known = {a: replaced(a) for a in atoms(value) if a.varies}
    return total(
        prod((known[a] ** n if a.varies else term([(a, n)]) for a, n in monomial), start=c)
        for monomial, c in terms(value).items()
    )


def derivative(value: Real, known: dict[Atom, Real] | None = None) -> Real:
    """The derivative in x, valid wherever every sqrt has a positive argument."""
    if isinstance(value, fmpq):
        return ZERO
    known = {} if known is None else known
    for a in atoms(value):
        if a.varies and a not in known:
            inner = derivative(a.argument, known)
            known[a] = ONE if a.function == "x" else _outer_derivative(a) * inner
    return total(
        term([(b, n - (b is a)) for b, n in monomial], coefficient * power) * known[a]
        for monomial, coefficient in terms(value).items()
        for a, power in monomial
        if a.varies
    )


def _outer_derivative(a: Atom) -> Real:
    itself, u = term([(a, 1)]), a.argument
    match a.function:
        case "exp":
            return itself
        case "log":
            return inverse(u)
        case "sqrt":
            return itself * inverse(u) * _HALF
        case "inverse":
            return -itself * itself
        case "sin":
            return cos(u)
        case _:
            return -sin(u)
