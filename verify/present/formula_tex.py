"""A formula that the model has accepted, set as mathematics."""

import ast
import re
from collections.abc import Sequence
from itertools import count

from verify.model.formulas import WORD
from verify.model.symbolic import NAME
from verify.present.blocks import Math
from verify.present.tex import GREEK, escaped

_WORD = re.compile(WORD)
_SUM, _PRODUCT, _POWER, _ATOM = range(4)  # How tightly a part holds together.


def formula(text: str) -> Math:
    r"""Brackets are kept only where they are needed.

    >>> print(formula("2*delta^(n + 1) - (sqrt(r_1) - log(x))/3").tex)
    2\,\delta ^{n + 1} - (\sqrt{\mathit{r\_1}} - \ln (x))/3
    """
    words, numbers = _WORD.findall(text), count()
    source = " ".join(_WORD.sub(lambda _: f"_{next(numbers)}", text).replace("^", "**").split())
    plain = re.sub(NAME, lambda word: GREEK.get(word[0], word[0]), text)
    return Math(_set(ast.parse(source, mode="eval").body, words, _SUM), plain)


def _set(node: ast.expr, words: Sequence[str], needed: int) -> str:
    tex, holds = _parts(node, words)
    return tex if holds >= needed else f"({tex})"


def _parts(node: ast.expr, words: Sequence[str]) -> tuple[str, int]:
    match node:
        case ast.Call(ast.Name(name), [argument]):
            function, inside = words[int(name[1:])], _set(argument, words, _SUM)
            if function == "sqrt":
                return rf"\sqrt{{{inside}}}", _POWER
            return rf"\{function.replace('log', 'ln')} ({inside})", _POWER
        case ast.UnaryOp(sign, operand):
            return ("-" if isinstance(sign, ast.USub) else "+") + _set(
                operand, words, _PRODUCT
            ), _SUM
        case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
            between = " + " if isinstance(sign, ast.Add) else " - "
            return _set(left, words, _SUM) + between + _set(right, words, _PRODUCT), _SUM
        case ast.BinOp(left, ast.Pow(), right):
            return f"{_set(left, words, _ATOM)}^{{{_set(right, words, _SUM)}}}", _POWER
        case ast.BinOp(ast.UnaryOp(sign, left), operation, right):  # -a*b is -(a*b).
            return _parts(ast.UnaryOp(sign, ast.BinOp(left, operation, right)), words)
        case ast.BinOp(left, operation, right):
            first, second = _set(left, words, _PRODUCT), _set(right, words, _POWER)
            if isinstance(operation, ast.Div):
                return f"{first}/{second}", _PRODUCT
            needs_dot = "/" in first or second[0] in ".0123456789"
            return first + (r" \cdot " if needs_dot else r"\,") + second, _PRODUCT
    return _word(words[int(ast.unparse(node)[1:])])


def _word(word: str) -> tuple[str, int]:
    if word[0] in ".0123456789":
        mantissa, _, power = word.lower().partition("e")
        return (rf"{mantissa} \cdot 10^{{{int(power)}}}", _PRODUCT) if power else (word, _ATOM)
    if word in GREEK:
        return f"\\{word} ", _ATOM
    if re.fullmatch(r"x[0-9]+", word):
        return f"x_{{{word[1:]}}}", _ATOM
    if not word.isascii():
        return rf"\mbox{{\itshape {escaped(word)}}}", _ATOM
    if len(word) == 1 and word.isalpha():
        return word, _ATOM
    return r"\mathit{" + word.replace("_", r"\_") + "}", _ATOM
