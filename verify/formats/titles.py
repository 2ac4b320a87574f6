"""What the axioms and the rules are called in sentences."""

from typing import NamedTuple


class AxiomWords(NamedTuple):
    title: str
    noun: str  # What a demanded pair is called.
    unmet: str  # Why nothing is demanded, when that is so.


_PO = AxiomWords(
    "Pareto optimality", "unanimous pair", "no pair is held by every voter without dissent"
)
_PMC = AxiomWords(
    "Pairwise majority consistency", "majority pair", "the majority pairs form no total order"
)
AXIOM_WORDS = {
    "po": _PO,
    "po-strict": _PO,
    "po-ranking": _PO._replace(title="Pareto optimality of the ranking"),
    "po-counts": AxiomWords(
        "Pareto optimality on counts",
        "dominant pair",
        "no candidate beats another and has better counts against everyone else",
    ),
    "dominance": AxiomWords(
        "Dominance", "dominant pair", "no pair was judged by every voter without dissent"
    ),
    "pmc": _PMC,
    "pmc-strict": _PMC,
    "pmc-counts": _PMC._replace(title=f"{_PMC.title} on counts"),
    "pmc-feasible": AxiomWords(
        f"{_PMC.title} among feasible rankings",
        _PMC.noun,
        f"{_PMC.unmet} that a reward of this class can give",
    ),
    "majority-consistency": AxiomWords(
        "Majority consistency",
        "favourite's pair",
        "no candidate is first for more than half of the voters",
    ),
    "clones": AxiomWords(
        "Independence of clones",
        "original pair",
        "no two candidates have the same order at every optimum",
    ),
    "monotonicity": AxiomWords(
        "Monotonicity", "lead", "no two candidates are compared under a unique outcome"
    ),
    "winner-monotonicity": AxiomWords(
        "Winner monotonicity",
        "winner's pair",
        "no voter with a full ballot can move the winner up and keep it feasible",
    ),
    "separability-ranking": AxiomWords(
        "Separability of rankings",
        "agreed pair",
        "no two parts of the voters get one and the same ranking",
    ),
    "separability-pair": AxiomWords(
        "Separability of pairs",
        "agreed pair",
        "no two parts of the voters get outcomes that agree on a pair",
    ),
}
RULE_TITLES = {
    "loss": "the loss over all comparisons",
    "majority-loss": "the loss over the majority pairs",
    "maximal-lottery": "the maximal lotteries",
    "kemeny": "linear Kemeny",
    "pareto-kemeny": "Pareto-Kemeny",
    "leximax-copeland": "leximax Copeland",
    "lcpo": "leximax Copeland subject to PO",
    "leximax-plurality": "leximax plurality",
}
