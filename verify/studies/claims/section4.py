"""Section 4 of the paper: polynomial rewards violate PO and PMC at every degree."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, pairwise, product

from flint import ctx, fmpq

from verify.formats.bundled import bundled
from verify.formats.reading import read_text
from verify.kernel.door import Door
from verify.kernel.problem import Problem
from verify.kernel.ranges.cover import varying
from verify.kernel.ranges.span import Span
from verify.kernel.rank import rank
from verify.model import fields
from verify.model.certificate import Certificate
from verify.model.errors import AxiomcertError
from verify.model.instance import Instance
from verify.model.question import Question, Range
from verify.model.rationals import to_fmpq
from verify.model.symbolic import ZERO
from verify.prove.answer import submit
from verify.prove.probes import Probes
from verify.studies.claims import identities
from verify.studies.claims.polynomial import Construction, position
from verify.studies.claims.statement import (
    Cases,
    Outcome,
    Statement,
    certified,
    changed,
    for_all,
    insist,
    listed,
    violated_pairs,
)

construction = lru_cache(maxsize=64)(Construction)  # The five statements share their work.
_SHOWN_DEGREE = 2  # That of the paper's figure.


def _grid(cases: Cases) -> Iterator[Construction]:
    return (construction(*case) for case in product(cases.degrees, cases.alphas, cases.losses))


def _shown(cases: Cases) -> Construction:
    """The case whose certificate stands for the rest."""
    degree = _SHOWN_DEGREE if _SHOWN_DEGREE in cases.degrees else cases.degrees[0]
    return construction(degree, cases.alphas[0], cases.losses[0])


def _scope(cases: Cases) -> str:
    return (
        f"degree {listed(cases.degrees)}; alpha {listed(cases.alphas)}; loss {listed(cases.losses)}"
    )


def increasing(optimum: Certificate) -> None:
    rewards = optimum.claim["rewards"].values()
    insist(None not in rewards, "r* is unique")
    insist(
        all(Fraction(a["upper"]) < Fraction(b["lower"]) for a, b in pairwise(rewards)),
        "r* is increasing",
    )


def _claim_1(cases: Cases) -> Outcome:
    steps = identities.prove_zero(
        identities.increasing_rewards() | identities.squared_closed_form()
    )
    for case in _grid(cases):
        increasing(case.optimum)
    return Outcome(_scope(cases), _shown(cases).optimum, {"identities": steps})


def ranks_as_stated(instance: Instance, high: Fraction, tolerance: Fraction) -> None:
    """For all 0 < delta <= high, the voters rank c1 < c0 < c2 < ... and ... < c2 < c1 < c0."""
    free, size = changed(instance, degree="free"), len(instance.candidates)
    asked = Range("delta", ZERO, to_fmpq(high), to_fmpq(tolerance))
    for voter, best_first in zip(
        free.voters, ([*range(size - 1, 1, -1), 0, 1], range(size)), strict=True
    ):
        alone = Instance(**(vars(free) | {"voters": [voter]}))
        problem = varying(alone, Question(None), asked, Span(asked.low, asked.high, True))
        as_stated = problem.objective.pairs == sorted(combinations(best_first, 2))
        insist(as_stated, "the voters rank as stated")


def _claim_2(cases: Cases) -> Outcome:
    steps = identities.prove_zero(identities.positions(position))
    for case in _grid(cases):
        instance = case.exact(Fraction(0))
        ranks_as_stated(
            instance, 1 + Fraction(instance.parameters["r2"]) - 2 * case.tolerance, case.tolerance
        )
    scope = f"{_scope(cases)}; the true r*, and all delta from 0 to within 1e-20 of 1 + r*_2"
    return Outcome(scope, _shown(cases).optimum, {"identities": steps})


def determines_polynomials(rounded: Instance, exact: Instance, tolerance: Fraction) -> None:
    """The candidates' monomials have full rank: exactly, and by an enclosed inverse for r*."""
    problem = Problem(rounded, Question(None))
    degree, width = int(rounded.rule.degree), problem.features.width
    # c1, all candidates of the first line, and one fewer from each further line.
    basis = [(1, 2 + j * (degree + 1) + k) for j in range(degree) for k in range(degree + 1 - j)]
    insist(
        rank(problem.features.vectors(basis), width) == width, "only 0 vanishes on all candidates"
    )
    asked = Range("delta", -fmpq(1), ZERO, to_fmpq(tolerance))
    true = varying(exact, Question(None), asked, Span(ZERO, ZERO, True))
    with ctx.workprec(2 * tolerance.denominator.bit_length()):
        insist(
            all(r.is_finite() for r in true.features.reach(basis)), "the true r* gives full rank"
        )


def _claim_3(cases: Cases) -> Outcome:
    for case in _grid(cases):
        determines_polynomials(case.rounded(Fraction(0)), case.exact(Fraction(0)), case.tolerance)
    proof = certified(_shown(cases).rounded(Fraction(0)), Question(None), "fitted")
    return Outcome(f"{_scope(cases)}; the true and the rounded r*", proof)


@lru_cache(maxsize=64)
def small_deltas(case: Construction) -> Certificate:
    """For the true r*, c1 is ranked over c0 at every delta up to the one that was found."""
    delta = case.violation[0]
    proof = certified(case.exact(delta), for_all("delta", delta, case.tolerance), "violated")
    insist(violated_pairs(proof) == [("c0", "c1")], "c0 over c1 is the violated pair")
    return proof


@lru_cache(maxsize=64)
def threshold_proof(case: Construction) -> Certificate:
    """For the true r*, a range of delta that passes the end of the violation.

    A bundled proof of the same statement is checked again, which is quicker than finding one.
    """
    high = case.violation[0]
    instance, probes = case.exact(high), Probes(case.rounded(high), Question("po"), "delta")
    with suppress(KeyError, AxiomcertError):
        text = read_text(bundled("proofs")[f"threshold-{case.degree}"])
        stored = Certificate.from_dict(fields.parse_json(text))
        if (
            isinstance(stored.input, Instance)
            and stored.input == instance
            and list(instance.candidates) == list(stored.input.candidates)
        ):
            reach = Fraction(stored.question["for_all"]["high"])
            if Door().check(stored).question == for_all("delta", reach, case.tolerance):
                return stored
    while (probes.least_margin(to_fmpq(high)) or ZERO) < 0 and high < 1:
        high *= 2
    return certified(instance, for_all("delta", high * 5 / 4, case.tolerance), "mixed")


def _claim_4(cases: Cases) -> Outcome:
    for case in _grid(cases):
        small_deltas(case)
    thresholds, alpha, loss = {}, cases.alphas[0], cases.losses[0]
    for degree in cases.degrees:
        claim = threshold_proof(construction(degree, alpha, loss)).claim
        first = claim["pieces"][0]
        ends = first["verdict"] == "violated" and claim["thresholds"][0]["lower"] == first["upper"]
        insist(ends, "the violation lasts from 0 to the first threshold")
        thresholds[str(degree)] = claim["thresholds"][0]
    scope = f"{_scope(cases)}; the true r*. Thresholds are for alpha {alpha} and {loss}"
    return Outcome(scope, small_deltas(_shown(cases)), {"thresholds": thresholds})


def violates_pmc(proof: Certificate) -> None:
    """The witness for PO encloses the same minimiser, so it serves for PMC too."""
    checked = submit(proof.input, Question("pmc").to_dict(), (proof.kind, proof.witness))
    insist(checked.claim["verdict"] == "violated", "PMC is violated")


def _theorem(cases: Cases) -> Outcome:
    for case in _grid(cases):
        small_deltas(case)
        violates_pmc(case.violation[1])
    return Outcome(f"{_scope(cases)}; the true and the rounded r*", _shown(cases).violation[1])


_LOSS = "The loss is strictly convex, differentiable and bounded below, and rises at 0"
_SETTING = f"{_LOSS}. The voters (1, 0) and (0, 1) have weights alpha > 1/2 and 1 - alpha"
STATEMENTS = (
    Statement(
        "axioms.claim-1",
        "When c0 and c1 coincide, the best free rewards r* are unique and strictly increasing.",
        f"{_SETTING}.",
        "confirmed", "instances", "sympy", _claim_1, "strictly convex",
    ),
    Statement(
        "axioms.claim-2",
        "The candidates' positions give both voters' rankings, and -x - y takes the values r*.",
        f"{_SETTING}. The paper's small delta is any 0 < delta < 1 + r*_2.",
        "confirmed", "instances", "sympy", _claim_2, "strictly convex",
    ),
    Statement(
        "axioms.claim-3",
        "At delta = 0, no polynomial but -x - y is optimal.",
        f"{_SETTING}.",
        "confirmed", "instances", "argument", _claim_3, "strictly convex",
    ),
    Statement(
        "axioms.claim-4",
        "For a small delta, every optimal polynomial ranks c1 over c0.",
        f"{_SETTING}.",
        "confirmed", "instances", "kernel", _claim_4, "strictly convex",
    ),
    Statement(
        "axioms.theorem-4.1",
        "Polynomial rewards of any bounded degree can violate PO and PMC.",
        f"{_LOSS}.",
        "confirmed", "instances", "kernel", _theorem, "strictly convex",
    ),
)  # fmt: skip
