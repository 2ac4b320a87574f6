"""What ``to_sympy`` returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class SymbolicForm:
    """A rule's loss on an instance, in SymPy. The certificate does not cover this translation.

    The comparisons are those that the voters hold at the values in ``parameters``.
    """

    coefficients: Mapping[str, Any]  # The symbol of each, in the order of the gradient.
    parameters: Mapping[Any, Any]  # Each one's symbol, to its value.
    rewards: Mapping[str, Any]
    loss: Any  # With any ridge, and divided for a mean.
    gradient: Any  # A column.
    constraint: Any  # The norm bound, or true.
    minimiser: Mapping[Any, Any] | None = None  # One, if the result's witness has it exactly.
    bounds: Mapping[Any, Any] | None = None  # A set for each coefficient that the result encloses.

    def _repr_latex_(self) -> str:
        import sympy

        return f"$L = {sympy.latex(self.loss)}$"
