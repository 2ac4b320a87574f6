"""A user's formula as a SymPy expression. It is built from the parsed tree, so nothing is run."""

import ast
import operator
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

import sympy

from verify.model.formulas import Formula
from verify.model.instance import Quantity
from verify.model.rationals import parse_rational
from verify.model.symbolic import ZERO
from verify.solvers.algebra import to_sympy

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


class _Translated(Formula):
    def expression(self, values: Mapping[str, Any], node: ast.expr | None = None) -> Any:
        match node or self._tree:
            case ast.UnaryOp(sign, operand):
                return _OPERATORS[type(sign)](self.expression(values, operand))
            case ast.BinOp(left, operation, right):
                sides = self.expression(values, left), self.expression(values, right)
                return _OPERATORS[type(operation)](*sides)
            case ast.Call(ast.Name() as name, [argument]):
                return getattr(sympy, self._word(name))(self.expression(values, argument))
            case ast.Name() as name:
                word = self._word(name)
        if word in values:
            return values[word]
        return sympy.pi if word == "pi" else to_sympy(parse_rational(word) or ZERO)


def expression(quantity: Quantity, values: Mapping[str, Any]) -> Any:
    """``values`` has what each name stands for."""
    if isinstance(quantity, Fraction):
        return sympy.Rational(quantity.numerator, quantity.denominator)
    return _Translated(quantity, values).expression(values)


@cache
def float_basis(basis: tuple[str, ...], dimension: int) -> Callable[..., Sequence[Any]]:
    """From an array for each of x1, x2, ... to the value of each formula."""
    axes = {f"x{i + 1}": sympy.Symbol(f"x{i + 1}") for i in range(dimension)}
    columns = [expression(text, axes).evalf() for text in basis]
    function: Callable[..., Sequence[Any]] = sympy.lambdify(list(axes.values()), columns, "numpy")
    return function
