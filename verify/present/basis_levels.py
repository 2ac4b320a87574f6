"""A reward in the plane that combines the user's formulas, sampled for its level curves."""

import ast
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import ClassVar

import numpy as np
from flint import arb, ctx

from verify.kernel.basis import axes_in
from verify.model.formulas import Formula
from verify.model.rationals import parse_rational, to_fmpq, to_fraction
from verify.model.symbolic import ZERO
from verify.present.levels import GRID, Sampled
from verify.present.panels import Exact, Panel

_BITS = 256
_LARGEST = 1e300  # Of a value that is drawn. Its inverse counts as 0.
_MOST_FACTORS = 100


def _power(base: arb, exponent: arb) -> arb:
    """A whole power is a product, since ** gives nan for a ball around 0."""
    if not (exponent.is_integer() and abs(exponent) <= _MOST_FACTORS):
        return base**exponent
    product = prod([base] * abs(round(float(exponent))), start=arb(1))
    return 1 / product if exponent < 0 else product


_OPERATORS: dict[type, Callable[..., arb]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: _power,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_Function = Callable[[tuple[arb, arb]], arb]


class _OnBalls(Formula):
    def function(self, known: Mapping[str, _Function], node: ast.expr | None = None) -> _Function:
        """From a point to the formula's value. It is not finite where that may be undefined."""
        match node or self._tree:
            case ast.UnaryOp(sign, operand):
                apply, inner = _OPERATORS[type(sign)], self.function(known, operand)
            case ast.Call(ast.Name() as name, [argument]):
                apply, inner = getattr(arb, self._word(name)), self.function(known, argument)
            case ast.BinOp(left, operation, right):
                first, second = self.function(known, left), self.function(known, right)
                return lambda at: _OPERATORS[type(operation)](first(at), second(at))
            case ast.Name() as name:
                word = self._word(name)
                return known.get(word) or _constant(arb(parse_rational(word) or ZERO))
        return lambda at: apply(inner(at))


def _constant(value: arb) -> _Function:
    return lambda _: value


@dataclass(frozen=True)
class BasisReward:
    """Each formula as a function of the two axes, with the middle of its coefficient."""

    terms: tuple[tuple[arb, _Function], ...]
    is_linear: ClassVar[bool] = False

    @classmethod
    def read(
        cls,
        coefficients: Mapping[str, Fraction],
        features: tuple[str, ...],
        parameters: Mapping[str, Fraction],
        across: int,
    ) -> "BasisReward":
        """``across`` is the position of the feature that runs from left to right."""
        terms = []
        with ctx.workprec(_BITS):
            known = {name: _constant(arb(to_fmpq(x))) for name, x in parameters.items()}
            known["pi"] = _constant(arb.pi())
            for text, coefficient in coefficients.items():
                axes = axes_in(text, features, parameters).items()
                names = known | {name: operator.itemgetter(int(k != across)) for name, k in axes}
                terms.append((arb(to_fmpq(coefficient)), _OnBalls(text, names).function(names)))
        return cls(tuple(terms))

    def _at(self, x: arb, y: arb) -> arb:
        return sum((c * function((x, y)) for c, function in self.terms), arb(0))

    def __call__(self, point: Exact) -> Fraction:
        """Raises ArithmeticError if the value is undefined in balls, or too large to draw."""
        with ctx.workprec(_BITS):
            value = self._at(*(arb(to_fmpq(x)) for x in point))
        if not abs(value) < _LARGEST:
            raise ArithmeticError
        return _middle(value)

    def sampled(self, panel: Panel) -> Sampled:
        """A point beside a pole, or the edge of the domain, is masked: no curve may cross those."""
        low, high = (panel.data(panel.box.corners[k]) for k in (0, 2))
        steps = [(high[k] - low[k]) / (GRID - 1) for k in (0, 1)]
        values = {}
        with ctx.workprec(_BITS):
            xs, ys = ([arb(to_fmpq(low[k] + steps[k] * i)) for i in range(GRID)] for k in (0, 1))
            dx, dy = (arb(0, to_fmpq(step / 2)) for step in steps)
            for i, j in np.ndindex(GRID, GRID):
                value = self._at(xs[j], ys[i])
                if abs(value) < _LARGEST and self._at(xs[j] + dx, ys[i] + dy).is_finite():
                    values[i, j] = _middle(value)
        base, heights = min(values.values(), key=abs, default=Fraction(0)), np.zeros((GRID, GRID))
        hidden = np.ones((GRID, GRID), dtype=bool)
        for place, height in values.items():
            heights[place], hidden[place] = float(height - base), False
        return Sampled(base, Fraction(1), np.ma.masked_array(heights, hidden))


def _middle(value: arb) -> Fraction:
    return Fraction(0) if abs(value) < 1 / _LARGEST else to_fraction(value.mid().fmpq())
