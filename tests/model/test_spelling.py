"""SymPy's objects become text before the model reads them."""

from sympy import Symbol

from verify.model.display import spelt


def test_one_symbol_among_the_keys_is_enough():
    assert spelt({Symbol("s"): 1, "t": 2}, "parameters") == {"s": 1, "t": 2}
