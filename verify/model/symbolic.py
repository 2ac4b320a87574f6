"""Exact real numbers and functions of x, as polynomials in atoms such as sqrt(2) or exp(x).

Every rewriting step here is an identity, so equal forms have equal values. The converse
fails, which is why ``sign`` can give up. Callers must keep the arguments of ``sqrt``,
``log`` and ``inverse`` inside their domains.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count
from math import prod
from threading import RLock
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

from flint import acb, arb, ctx, fmpq

from verify.model import limits
from verify.model.errors import UndecidedError

ZERO, ONE = fmpq(0), fmpq(1)
FUNCTIONS = ("sqrt", "exp", "log", "sin", "cos")
NAME = r"[^\W\d]\w*"
_serials = count()
_products: ContextVar[int | None] = ContextVar("products", default=None)
TURN = RLock()  # Threads share FLINT's precision and the atoms, so only its holder may compute.


@contextmanager
def budgeted() -> Iterator[None]:
    """Limit the expansion done in the block. Blocks inside it share its budget."""
    token = _products.set(0) if _products.get() is None else None
    try:
        with TURN:
            yield
    finally:
        if token is not None:
            _products.reset(token)


class Atom:
    """A function applied to an argument. Equal atoms are the same object."""

    def __init__(self, function: str, argument: Real, signs: Signs | None = None) -> None:
        self.function, self.argument = function, argument
        self.signs: Signs | None = signs or _signs_of(argument)
        self.varies = self.signs is not None
        self.serial = next(_serials)  # Greater than that of every atom inside this one.


Monomial: TypeAlias = tuple[tuple[Atom, int], ...]
Terms: TypeAlias = dict[Monomial, fmpq]


class Symbolic:
    """A sum of rational multiples of monomials that is not just a rational."""

    def __init__(self, terms: Terms) -> None:
        self.terms = terms

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Symbolic) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(frozenset(self.terms.items()))

    def __add__(self, other: Real | int) -> Real:
        return total([self, other])

    def __mul__(self, other: Real | int) -> Real:
        theirs = terms(other)
        limits.FORMULA_TERMS.enforce(len(self.terms) * len(theirs))
        if (spent := _products.get()) is not None:
            _products.set(spent + len(self.terms) * len(theirs))
            limits.FORMULA_WORK.enforce(spent)
        return total(_times(m, n, a * b) for m, a in self.terms.items() for n, b in theirs.items())

    def __neg__(self) -> Real:
        return Symbolic({monomial: -c for monomial, c in self.terms.items()})

    def __sub__(self, other: Real | int) -> Real:
        return self + -other

    def __rsub__(self, other: Real | int) -> Real:
        return -self + other

    def __pow__(self, power: int) -> Real:
        limits.FORMULA_POWER.enforce(power)
        return prod([self] * power, start=ONE)

    __radd__, __rmul__ = __add__, __mul__


Real: TypeAlias = fmpq | Symbolic
Signs: TypeAlias = Callable[[Real], int]
"""Gives the one sign that a value has for every x that the variable stands for."""
_atoms: WeakValueDictionary[tuple[str, Real], Atom] = WeakValueDictionary()


def terms(value: Real | int) -> Terms:
    return value.terms if isinstance(value, Symbolic) else {(): fmpq(value)}


def term(monomial: Iterable[tuple[Atom, int]], coefficient: fmpq = ONE) -> Real:
    """One term. Atoms with power zero are left out."""
    kept = tuple(sorted((f for f in monomial if f[1]), key=lambda f: f[0].serial))
    return Symbolic({kept: coefficient}) if kept and coefficient != 0 else coefficient


def total(values: Iterable[Real | int]) -> Real:
    merged: Terms = {}
    for value in values:
        for m, coefficient in terms(value).items():
            merged[m] = merged[m] + coefficient if m in merged else coefficient
    merged = {m: c for m, c in merged.items() if c}
    return Symbolic(merged) if any(merged) else merged.get((), ZERO)


def atoms(value: Real) -> set[Atom]:
    return {a for monomial in terms(value) for a, _ in monomial}


def varies(value: Real) -> bool:
    """Whether the form contains x."""
    return any(a.varies for a in atoms(value))


def _signs_of(value: Real) -> Signs | None:
    return next((a.signs for a in atoms(value) if a.varies), None)


def variable(signs: Signs) -> Real:
    """A new x. Values that contain two different ones must not meet."""
    return term([(Atom("x", ZERO, signs), 1)])


def atom(function: str, argument: Real = ZERO) -> Real:
    return term([(_atoms.setdefault((function, argument), Atom(function, argument)), 1)])


def exp(argument: Real) -> Real:
    return ONE if argument == 0 else atom("exp", argument)


def inverse(value: Real) -> Real:
    if isinstance(value, fmpq):
        return 1 / value
    if len(value.terms) == 1 and isinstance(square := value * value, fmpq):
        return value * (1 / square)
    return atom("inverse", value)


def _times(left: Monomial, right: Monomial, coefficient: fmpq) -> Real:
    """Multiply monomials, using sqrt(u)^2 = u, sin^2 = 1 - cos^2 and e^u e^v = e^(u+v)."""
    if not (left and right):
        return Symbolic({left or right: coefficient}) if left or right else coefficient
    powers = dict(left)
    for a, power in right:
        powers[a] = powers.get(a, 0) + power
    factors: list[Real] = []
    exponentials = [a for a in powers if a.function == "exp"]
    if sum(powers[a] for a in exponentials) > 1:
        factors.append(exp(total(a.argument * powers.pop(a) for a in exponentials)))
    for a in [a for a in powers if powers[a] == 2 and a.function in ("sqrt", "sin")]:
        del powers[a]
        factors.append(a.argument if a.function == "sqrt" else 1 - atom("cos", a.argument) ** 2)
    return prod(factors, start=term(powers.items(), coefficient))


@budgeted()
def numerator(value: Real) -> Real:
    """Clear denominators. Only even powers are multiplied in, so the sign stays."""
    while inverses := [a for a in atoms(value) if a.function == "inverse"]:
        outer = max(inverses, key=lambda a: a.serial)
        parts = [(dict(m), c) for m, c in terms(value).items()]
        most = max(powers.get(outer, 0) for powers, _ in parts)
        value = total(
            outer.argument ** (most + most % 2 - powers.pop(outer, 0)) * term(powers.items(), c)
            for powers, c in parts
        )
    return value


def log_ball(u: Any) -> Any:
    """Not finite on a complex ball that meets the branch cut, as an integral requires."""
    return u.log(analytic=True) if isinstance(u, acb) else u.log()


_ON_BALLS: dict[str, Callable[[Any], Any]] = {
    "pi": lambda _: arb.pi(),
    "unknown": lambda _: arb(0, 1),  # Any number in [-1, 1]. Its argument only names it.
    "inverse": lambda u: 1 / u,
    "sqrt": lambda u: u.sqrt(analytic=True) if isinstance(u, acb) else u.sqrt(),
    "exp": lambda u: u.exp(),
    "log": log_ball,
    "sin": lambda u: u.sin(),
    "cos": lambda u: u.cos(),
}


def ball(value: Real, x: arb | None = None, known: dict[Atom, arb] | None = None) -> arb:
    """Enclose the value at the current precision, for every x in the given ball."""
    if isinstance(value, fmpq):
        return arb(value)
    known = {} if known is None else known
    result = arb(0)
    for monomial, coefficient in value.terms.items():
        product = arb(coefficient)
        for a, power in monomial:
            if a not in known:
                if a.function == "x" and x is not None:
                    known[a] = x
                else:
                    known[a] = _ON_BALLS[a.function](ball(a.argument, x, known))
            # Not **: python-flint gives nan for a power of a ball centred on zero.
            product = prod([known[a]] * power, start=product)
        result += product
    return result


def sign(value: Real) -> int:
    """Raises UndecidedError if the value may be a hidden zero, or may change its sign with x."""
    if isinstance(value, fmpq):
        return (value > 0) - (value < 0)
    if (signs := _signs_of(value)) is not None:
        return signs(value)
    for bits in (64, 512, 4096, limits.PRECISION.most):
        with ctx.workprec(bits):
            enclosure = ball(value)
        if enclosure > 0 or enclosure < 0:
            return 1 if enclosure > 0 else -1
        if bits == 64 and numerator(value) == 0:
            return 0
    raise UndecidedError("an irrational expression cannot be told apart from zero")


def _unknown_sign(_: Real) -> int:
    raise UndecidedError("its sign may change with x")


X, PI = variable(_unknown_sign), atom("pi")
