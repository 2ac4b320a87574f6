"""Users' formulas: parsed against a whitelist, and evaluated exactly. Nothing is ever run."""

import ast
import re
from collections.abc import Collection, Mapping

from flint import fmpq

from verify.model import functions, limits, symbolic
from verify.model.errors import InputError, quoted
from verify.model.rationals import digit_count, parse_rational
from verify.model.symbolic import (
    FUNCTIONS,
    NAME,
    ONE,
    ZERO,
    Real,
    ball,
    inverse,
    sign,
    terms,
    varies,
)

WORD = rf"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?|{NAME}"
_TOKEN = re.compile(rf"({WORD})|(\*\*|[-+*/^()])|(\S)")


class Formula:
    """A formula in the given names. ``conditions`` fills as ``evaluate`` meets x."""

    def __init__(self, text: str, names: Collection[str]) -> None:
        self._words: list[str] = []
        self.conditions: list[Real] = []  # Where all are positive, the formula is analytic.
        # Python's parser sees only operators and placeholders, never the user's words.
        source: list[str] = []
        for match in _TOKEN.finditer(text):
            word, operator, stray = match.groups()
            limits.FORMULA_TOKENS.enforce(len(source) + 1)
            if stray:
                raise InputError("", f"{quoted(text)} has the stray character {stray!r}")
            if word:
                self._words.append(word)
                if word not in (*names, *FUNCTIONS, "pi") and parse_rational(word) is None:
                    known = ", ".join([*names, *FUNCTIONS, "pi"])
                    raise InputError("", f"unknown name {quoted(word)} (known: {known})")
            source.append(f"_{len(self._words) - 1}" if word else operator.replace("^", "**"))
        try:
            self._tree = ast.parse(" ".join(source), mode="eval").body
            self._validate(self._tree, 0)
        except (SyntaxError, RecursionError, MemoryError):
            limits.FORMULA_NESTING.enforce(source.count("("))
            hint = "check its brackets, and write products with *"
            raise InputError("", f"{quoted(text)} is not a formula; {hint}") from None

    def _word(self, node: ast.Name) -> str:
        return self._words[int(node.id[1:])]

    def _validate(self, node: ast.expr, depth: int) -> None:
        limits.FORMULA_NESTING.enforce(depth)
        match node:
            case ast.Name() if self._word(node) not in FUNCTIONS:
                children = []
            case ast.UnaryOp(_, operand):
                children = [operand]
            case ast.BinOp(left, _, right):
                children = [left, right]
            case ast.Call(ast.Name() as name, [argument], []) if self._word(name) in FUNCTIONS:
                children = [argument]
            case _:
                raise SyntaxError
        for child in children:
            self._validate(child, depth + 1)

    @symbolic.budgeted()
    def evaluate(self, values: Mapping[str, Real]) -> Real:
        return self._value(self._tree, {**values, "pi": symbolic.PI})

    def _value(self, node: ast.expr, values: Mapping[str, Real]) -> Real:
        match node:
            case ast.Name():
                word = self._word(node)
                result = values[word] if word in values else parse_rational(word) or ZERO
            case ast.UnaryOp(operator, operand):
                result = self._value(operand, values) * (-1 if type(operator) is ast.USub else 1)
            case ast.BinOp(left, operation, right):
                a, b = self._value(left, values), self._value(right, values)
                result = self._combine(operation, a, b)
            case ast.Call(ast.Name() as name, [argument]):
                result = self._apply(self._word(name), self._value(argument, values))
        limits.FORMULA_TERMS.enforce(len(terms(result)))
        for monomial, coefficient in terms(result).items():
            limits.DIGITS.enforce(digit_count(coefficient))
            limits.FORMULA_POWER.enforce(sum(power for _, power in monomial))
        return result

    def _combine(self, operation: ast.operator, a: Real, b: Real) -> Real:
        match operation:
            case ast.Add():
                return a + b
            case ast.Sub():
                return a - b
            case ast.Mult():
                return a * b
            case ast.Div():
                return a * self._reciprocal(b)
            case _:
                return self._power(a, b)

    def _reciprocal(self, value: Real) -> Real:
        if varies(value):
            self.conditions.append(value * value)
        elif sign(value) == 0:
            raise InputError("", "division by zero")
        return inverse(value)

    def _power(self, base: Real, exponent: Real) -> Real:
        if not isinstance(exponent, fmpq) or exponent.q > 2:
            if base == 0 and not varies(exponent) and sign(exponent) > 0:
                return ZERO
            return self._apply("exp", exponent * self._apply("log", base))
        power = abs(int(exponent.p))
        limits.EXPONENT.enforce(power)
        limits.DIGITS.enforce(power * max(map(digit_count, terms(base).values())))
        base = self._apply("sqrt", base) if exponent.q == 2 else base
        return (self._reciprocal(base) if exponent < 0 else base) ** power if power else ONE

    def _apply(self, function: str, argument: Real) -> Real:
        if function in ("sin", "cos"):
            return functions.sin(argument) if function == "sin" else functions.cos(argument)
        if function == "exp":
            if not varies(argument) and not abs(ball(argument)) <= limits.EXPONENT.most:
                limits.EXPONENT.enforce(limits.EXPONENT.most + 1)
            return symbolic.exp(argument)
        if varies(argument):
            self.conditions.append(argument)
        elif function == "sqrt" and sign(argument) == 0:
            return ZERO
        elif sign(argument) <= 0:
            raise InputError("", "a root, logarithm or fractional power of a number below zero"
                             if sign(argument) else "the logarithm of zero")  # fmt: skip
        return functions.sqrt(argument) if function == "sqrt" else functions.log(argument)
