"""The bridge to SymPy. Expressions are built from parsed values, never from users' text."""

from collections.abc import Callable
from typing import Any

import sympy

from verify.model.symbolic import Atom, Real, terms

_X = sympy.Symbol("x", real=True)


def to_sympy(value: Real) -> Any:
    return sympy.Add(
        *(
            sympy.Mul(sympy.Rational(int(c.p), int(c.q)), *(_atom(a) ** n for a, n in monomial))
            for monomial, c in terms(value).items()
        )
    )


def _atom(atom: Atom) -> Any:
    if atom.function in ("x", "pi"):
        return _X if atom.function == "x" else sympy.pi
    argument = to_sympy(atom.argument)
    return 1 / argument if atom.function == "inverse" else getattr(sympy, atom.function)(argument)


def vectorised(value: Real) -> Callable[[Any], Any]:
    """A function of x for NumPy arrays."""
    function: Callable[[Any], Any] = sympy.lambdify(_X, to_sympy(value).evalf(), "numpy", cse=True)
    return function
