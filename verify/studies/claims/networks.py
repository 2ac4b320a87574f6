"""The paper's conjecture on neural networks, which docs/networks.md proves."""

from fractions import Fraction
from itertools import combinations

from verify.kernel.network import LOSSES
from verify.model.errors import InputError, UndecidedError
from verify.model.network_question import NetworkQuestion
from verify.model.question import Question
from verify.prove.network import checked_networks, losses_of
from verify.studies.claims.examples import example
from verify.studies.claims.statement import (
    ARGUED,
    Cases,
    Outcome,
    Statement,
    certified,
    changed,
    insist,
    listed,
)

_BASE = "network-base-4"
_WIDTHS = ((2,), (64, 64), (4096, 4096))


def _piecewise_linear(_: Cases) -> Outcome:
    try:
        bases = [losses_of(changed(example(_BASE), loss=loss), "po") for loss in LOSSES]
    except InputError as error:
        raise UndecidedError(f"{_BASE} {error.reason}") from None
    found = [checked_networks(base, NetworkQuestion("po", w)) for base in bases for w in _WIDTHS]
    shapes = "; ".join(",".join(map(str, widths)) for widths in _WIDTHS)
    scope = f"{ARGUED} the hidden widths {shapes} under {listed(LOSSES)}"
    return Outcome(scope, found[0].certificate)


def _smooth(_: Cases) -> Outcome:
    """The argument needs three things of its base."""
    base = example(_BASE)
    proof = certified(base, Question("po", price=True), "violated")
    insist(Fraction(proof.claim["price"]["lower"]) > 0, "PO costs linear rewards some loss")
    points = [[Fraction(x) for x in point] for point in base.candidates.values()]
    insist(all(x.denominator == 1 for point in points for x in point), "the base is integral")
    directions = [[Fraction(x) for x in voter.direction or ()] for voter in base.voters]
    parts = list(range(len(points)))
    for i, j in combinations(range(len(points)), 2):
        x, y = (a - b for a, b in zip(points[i], points[j], strict=True))
        gains = [p * x + q * y for p, q in directions]
        if min(gains) < 0 < max(gains):
            parts = [parts[i] if part == parts[j] else part for part in parts]
    insist(len(set(parts)) == 1, "the pairs on which voters disagree connect the base")
    return Outcome(
        "all cases, by the written argument, which gives no instance. Only its hypotheses on "
        f"{_BASE} are checked"
    )


STATEMENTS = (
    Statement(
        "axioms.mlp-conjecture",
        "Rewards from a network of fixed width and depth can violate PO too.",
        "A conjecture in the paper's discussion. Proved for activations that are continuous, "
        "piecewise linear and not constant, with any skip connections, under the Bradley-Terry, "
        "exponential and hinge losses with no penalty.",
        "confirmed", "proof", "argument", _piecewise_linear,
        argument="docs/networks.md#theorem-1",
    ),
    Statement(
        "axioms.smooth-networks",
        "So can networks with a smooth activation, such as tanh, softplus or GELU.",
        "Not in the paper. The activation is definable in an o-minimal structure, and has a "
        "derivative other than 0 somewhere. The loss is Bradley-Terry, with no penalty.",
        "confirmed", "proof", "argument", _smooth, argument="docs/networks.md#theorem-2",
    ),
)  # fmt: skip
