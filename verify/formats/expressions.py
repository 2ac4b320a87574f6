"""A SymPy expression, written as a formula. The text is then parsed like any user's."""

import re
from typing import Any

import sympy
from sympy.printing.str import StrPrinter

from verify.model.errors import InputError, quoted, within
from verify.model.symbolic import FUNCTIONS, NAME

_OPERATIONS = (sympy.Add, sympy.Mul, sympy.Pow, sympy.exp, sympy.log, sympy.sin, sympy.cos)
_CONSTANTS = (sympy.pi, sympy.E)


class _Printer(StrPrinter):  # type: ignore[misc]
    def _print_Exp1(self, _: object) -> str:  # noqa: N802  (SymPy finds it by this name)
        return "exp(1)"

    def _print_Dummy(self, symbol: Any) -> str:  # noqa: N802
        return str(symbol.name)


def as_text(value: object, place: str) -> object:
    """What ``model.display.spelt`` gives."""
    with within(place):
        if not isinstance(value, dict):
            return formula_text(value)
        named = {k if isinstance(k, str) else formula_text(k): x for k, x in value.items()}
        if len(named) < len(value):
            raise InputError("", "a name appears twice")
        return named


def formula_text(expression: Any) -> str:
    """A float stands for its exact binary value, as everywhere in Python's arguments.

    >>> x = sympy.Symbol("x")
    >>> formula_text(sympy.E * sympy.sqrt(x) + 0.25)
    'exp(1)*sqrt(x) + 1/4'
    """
    if not isinstance(expression, sympy.Expr) or expression.is_Matrix:
        raise InputError("", f"expected one expression, found SymPy's {type(expression).__name__}")
    for part in sympy.preorder_traversal(expression):
        _require_writable(part)
    symbols = expression.free_symbols
    if len({symbol.name for symbol in symbols}) < len(symbols):
        raise InputError("", f"{quoted(expression)} has two different symbols with one name")
    exact = {number: sympy.Rational(number) for number in expression.atoms(sympy.Float)}
    return str(_Printer().doprint(expression.xreplace(exact)))


def _require_writable(part: Any) -> None:
    """Text could pass for something else: a symbol may be called "pi", or "a + b"."""
    if isinstance(part, sympy.Symbol):
        if not re.fullmatch(NAME, part.name) or part.name in (*FUNCTIONS, "pi"):
            raise InputError("", f"a symbol cannot be called {quoted(part.name)}")
    elif not (type(part) in _OPERATIONS or part in _CONSTANTS or part.is_Rational or part.is_Float):
        known = f"+ - * / **, {', '.join(FUNCTIONS)}, pi and E"
        raise InputError("", f"{quoted(part)} cannot be used; write it with {known}")
