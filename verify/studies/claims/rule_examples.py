"""Examples on rules and axioms, most from Ge et al. (2024) and Noothigattu et al. (2020)."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from verify.model.instance import Instance


def _voters(*listed: str) -> list[dict[str, object]]:
    """Each is "WEIGHT: DIRECTION", or a direction alone."""
    parts = (text.rpartition(":") for text in listed)
    return [
        {"direction": direction.split(), "weight": weight or 1} for weight, _, direction in parts
    ]


def _points(**listed: str) -> dict[str, list[str]]:
    return {name: text.split() for name, text in listed.items()}


def _axes(names: Sequence[str], length: int = 1) -> dict[str, list[int]]:
    return {name: [length * (name == other) for other in names] for name in names}


def _cross(dimension: int) -> Mapping[str, object]:
    """The unit vectors, their opposites, and a point s just inside their hull."""
    plus, minus = ([f"{letter}{i + 1}" for i in range(dimension)] for letter in "pn")
    return {**_axes(plus), **_axes(minus, -1), "s": [Fraction(1, dimension + 1)] * dimension}


def _staircase() -> dict[str, list[int]]:
    """Twenty points that walk round seven axes, ten times shorter on each."""
    points = [[2_000_000] + [0] * 6]
    for axis in range(1, 7):
        length, after = 2 * 10 ** (7 - axis), (axis + 1) % 7
        points.append([length * (i == axis) for i in range(7)])
        points.append([length // 10 * (i == axis) for i in range(7)])
        points.append([length // 20 * (i in (axis, after)) for i in range(7)])
    return {str(i + 1): point for i, point in enumerate([*points, [2] + [0] * 6])}


def _counts(*rows: tuple[str, str, int, int]) -> dict[str, object]:
    return {"comparisons": [c for a, b, won, lost in rows for c in ((a, b, won), (b, a, lost))]}


def _ge_et_al() -> list[Instance]:
    six = {"a": "2 1", "a'": "1.99 1", "b": "1 1", "b'": "0.99 1", "c": "0 0", "c'": "-0.01 0.001"}
    same_majorities = [
        _voters("3 10 2 1", "3 2 10 1", "1 3 10 2", "2: 3 2 1 10"),
        _voters("2: 10 3 2 1", "2: 1 3 10 2", "3 2 1 10"),
        _voters("2: 10 3 2 1", "2: 1 10 3 2", "3 2 1 10"),
        _voters("2: 10 3 2 1", "2: 2 10 1 3", "2 1 10 3"),
    ]
    rotations = [" ".join(str((first - i - 1) % 7 + 1) for i in range(7)) for first in range(2, 8)]
    return [
        Instance(
            _points(**six),
            _voters("2: 0.1 2", "-1 0"),
            name="ge-six",
            description="Ge et al., Theorem 3.1: Bradley-Terry reverses the one unanimous pair.",
        ),
        Instance(
            _cross(3),
            _voters("10 2 1", "2 10 1", "2 1 10"),
            rule={"name": "lcpo"},
            name="ge-infeasible-majority",
            description="Ge et al., Appendix B: no linear reward gives the majority ranking.",
        ),
        *(
            Instance(
                _cross(4),
                voters,
                rule={"name": "majority-loss"},
                name=f"ge-c1-{i}" if i > 1 else "ge-c1",
                description=f"Ge et al., Theorem 3.7: profile {i} of 4 with equal majorities.",
            )
            for i, voters in enumerate(same_majorities, start=1)
        ),
        Instance(
            _axes("abcdefg"),
            _voters("7 2 1 5 4 3 6", "6 7 5 3 4 1 2", "6 7 1 4 5 3 2", "2 3 7 1 6 5 4")
            + _voters("1 3 6 7 2 5 4", "7 5 3 6 1 4 2", "6 7 3 4 5 1 2", "6 4 7 1 5 3 2"),
            rule={"name": "lcpo"},
            name="ge-copeland-separability",
            description="Ge et al., Theorem C.2: voters 1-5 and 6-8 agree, but not their union.",
        ),
        Instance(
            _staircase(),
            _voters(*rotations),
            rule={"name": "kemeny"},
            name="ge-kemeny",
            description="Ge et al., Theorem C.4: all voters put 1 first, and Kemeny puts 2 first.",
        ),
        Instance(
            _staircase(),
            _voters(*rotations, f"2: {rotations[-1]}", "1 7 6 5 4 3 2"),
            rule={"name": "pareto-kemeny"},
            name="ge-kemeny-pooled",
            description="Ge et al., Theorem C.5: voters 1-6 and 7-8 agree, but not their union.",
        ),
    ]


def _on_counts() -> list[Instance]:
    free = _points(a="1 0", b="0 1", c="0 0")
    return [
        Instance(
            free,
            [_counts(("a", "b", 6, 5), ("a", "c", 6, 5), ("b", "c", 100, 1))],
            name="npp-pmc",
            description="Noothigattu et al., Theorem 5.3: a beats b and c, yet b is fitted first.",
        ),
        Instance(
            free,
            [_counts(("a", "c", 6, 4), (*pair, 100, 1)) for pair in (("c", "b"), ("b", "a"))],
            name="npp-separability",
            description="Noothigattu et al., Theorem 6.3: a is above c in each part, not in both.",
        ),
    ]


def _without_ties() -> list[Instance]:
    return [
        Instance(
            _points(a="-1 -1", b="1 0", c="-1 -2", d="0 2"),
            _voters("3 1", "-5 1", "3 -2"),
            rule={"name": "lcpo"},
            name="small-agree",
            description="The majority ranking is infeasible, and LCPO and Kemeny choose alike.",
        ),
        Instance(
            _points(a="-1 2", b="0 3", c="2 -3", d="1 -1"),
            _voters("2: 2 -1", "2: -10 -3", "8 5"),
            rule={"name": "lcpo"},
            name="small-differ",
            description="In the plane, LCPO and Kemeny give different rankings.",
        ),
        Instance(
            _points(a="2 2 2", b="3 -1 -1", c="2 -3 -3", d="0 0 -1", e="0 -1 0"),
            _voters("9 7 -3", "-8 28 -29", "-13 -34 33"),
            rule={"name": "leximax-copeland"},
            name="small-po-binds",
            description="Leximax Copeland reverses a unanimous pair, and LCPO does not.",
        ),
    ]


def rule_examples() -> list[Instance]:
    return [*_ge_et_al(), *_on_counts(), *_without_ties()]
