"""The definitions behind instances/: small examples, one for each kind of answer."""

from fractions import Fraction

from verify.model.instance import Instance
from verify.studies.claims.polynomial import Construction
from verify.studies.claims.rule_examples import rule_examples


def _counterexamples() -> list[Instance]:
    triple = {"a": [2, 1], "b": [1, 1], "c": [0, 0]}
    opposed = [{"direction": [1, 1], "weight": 2}, {"direction": [-1, 0]}]
    return [
        Instance(
            {"a": [0, 0], "b": [0, 1], "c": [1, 3], "d": [4, 0]},
            [{"direction": [-4, 1], "weight": 2}, {"direction": [2, 1]}],
            name="four-candidates",
            description="Small integers: both voters prefer b to a, and the reward prefers a.",
        ),
        Instance(
            {"a": [0, 0], "b": [0, 1], "c": [3, 0], "d": [1, 3]},
            [{"direction": [-4, 1], "weight": 3}, {"direction": [2, 1]}],
            name="smallest-grid",
            description="With up to four voters, no violation of PO fits a smaller grid than 0..3.",
        ),
        Instance(
            triple
            | {"a2": ["2 + epsilon", 1], "b2": ["1 + epsilon", 1], "c2": ["-epsilon", "2*epsilon"]},
            opposed,
            parameters={"epsilon": "1/100"},
            name="six-candidates",
            description="Section 3: a triple and a near copy of it violate PO.",
        ),
        Instance(
            triple | {"c2": ["-epsilon", "11/10*epsilon"]},
            opposed,
            parameters={"epsilon": "1/100"},
            name="one-copy",
            description="Section 3: copying one member of the triple is enough.",
        ),
        Instance(
            {"a": [0, 0], "b": ["1 + t", 1], "c": ["3 + t", -1]},
            [{"direction": [1, 0], "weight": 2}, {"direction": [0, 1]}],
            parameters={"t": 1},
            name="three-candidates",
            description="Section 3: three candidates that are not on a line keep PO.",
        ),
        Instance(
            {"a": [1, 0], "b": [0, 0], "c": ["-delta", "delta"]},
            [{"direction": ["epsilon", 1]}],
            rule={"norm_bound": 1},
            parameters={"epsilon": "1/2", "delta": "1/10"},
            name="one-voter",
            description="Section 3: under a norm bound, the reward contradicts its only voter.",
        ),
    ]


def _edge_cases() -> list[Instance]:
    three = dict.fromkeys("abc", ())
    return [
        Instance(
            three,
            [{"comparisons": [["a", "b"], ["b", "c"]]}],
            rule={"degree": "free"},
            name="chain",
            description="No comparison is contradicted, so the loss has no minimiser.",
        ),
        Instance(
            three,
            [{"ranking": ["a", "b", "c"], "weight": 2}, {"ranking": ["b", "c", "a"]}],
            rule={"degree": "free"},
            name="majority-tie",
            description="A majority prefers a to b, and their rewards tie exactly: PMC fails.",
        ),
        Instance(
            {"a": [0], "b": [1], "c": [5], "d": [6]},
            [{"comparisons": [["b", "a"], ["c", "d"]]}, {"comparisons": [["b", "a"], ["c", "d"]]}],
            rule={"loss": "hinge"},
            name="hinge-trade-off",
            description="Each minimiser of the hinge fails a unanimous pair, but not the same one.",
        ),
        Instance(
            {"a": [0], "b": [1], "c": [5], "d": [7]},
            [{"comparisons": [["b", "a"], ["c", "d"]], "weight": 1}, {"comparisons": [["b", "a"]]}],
            rule={"loss": "hinge"},
            name="hinge-ambiguous",
            description="Some minimisers of the hinge keep the unanimous pair, and some do not.",
        ),
    ]


def _uniform_panels() -> list[Instance]:
    return [
        Instance(
            {},
            [{"direction": [1, 0], "weight": 3}, {"direction": [0, 1]}],
            name="uniform-3-to-1",
            description="Theorem 5.2: with --data uniform, PO holds and PMC fails.",
        ),
        Instance(
            {},
            [{"direction": [1, 0]}, {"direction": [2, 0]}],
            name="uniform-parallel",
            description="Claim 6: with --data uniform, these distinct voters have no minimiser.",
        ),
    ]


def example(name: str) -> Instance:
    return next(i for i in (*_counterexamples(), *_uniform_panels()) if i.name == name)


def named_instances() -> list[Instance]:
    polynomials = [Construction(d, Fraction(2, 3), "bradley-terry").instance() for d in range(1, 7)]
    return [*_counterexamples(), *polynomials, *_uniform_panels(), *_edge_cases(), *rule_examples()]
