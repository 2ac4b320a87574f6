"""With the hinge, the variants of PMC in which a tie may pass get a verdict, and the right one."""

from itertools import combinations, islice, permutations

import pytest

import verify
from support import brute_force, oracle
from support.elections import documents


def demands(document, axiom):
    """Each pair, and whether a tie passes."""
    names = list(document["candidates"])
    if axiom == "pmc-counts":
        counts, orders = brute_force.Tally(document).counts, permutations(names)
        above = {(a, b) for a, b in permutations(names, 2) if counts[a, b] > counts[b, a]}
    else:
        above = oracle.demanded_pairs(document, "pmc")
        orders = brute_force.feasible_rankings(document)
    if above not in (set(combinations(order, 2)) for order in orders):
        return {}
    return {(a, b): axiom == "pmc-counts" or names.index(a) < names.index(b) for a, b in above}


@pytest.mark.parametrize("axiom", ["pmc-counts", "pmc-feasible"])
def test_the_hinge_is_decided(axiom, thorough):
    bundled = verify.to_dict(verify.load("four-candidates"))
    bundled["rule"] |= {"name": "loss", "loss": "hinge"}
    seeded = (d for d in documents(axiom, "hinge") if brute_force.can_solve(d["rule"]))
    for document in [bundled, *islice(seeded, 400 if thorough else 20)]:
        truth, margins = brute_force.Judgement(document), brute_force.least_margins(document)
        truth.begin("the instance itself")
        for (a, b), tie_passes in demands(document, axiom).items():
            truth.demand((a, b), margins[a, b], -margins[b, a], tie_passes)
        # Where no one pair always fails, each minimiser may still fail one.
        right = {"ambiguous", "violated"} if truth.disputed else {"holds"}
        right = {"violated"} if truth.failed else right if truth.demanded else {"vacuous"}
        assert verify.certify(document, axiom).verdict in right, document
