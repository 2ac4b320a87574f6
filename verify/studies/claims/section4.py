"""Section 4 of the paper: polynomial rewards violate PO and PMC at every degree."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import product

from verify.formats.bundled import bundled
from verify.formats.reading import read_text
from verify.kernel.door import Door
from verify.kernel.ranges.cell import CellWitness
from verify.kernel.ranges.cover import Cover, Stretch
from verify.kernel.witness import Proof
from verify.model import fields
from verify.model.certificate import Certificate
from verify.model.errors import AxiomcertError
from verify.model.instance import Instance
from verify.model.question import Question
from verify.model.rationals import to_fmpq
from verify.model.symbolic import ZERO
from verify.prove import proposal
from verify.prove.answer import submit
from verify.prove.probes import Probes
from verify.studies.claims import identities, section4_cases
from verify.studies.claims.polynomial import Construction, position
from verify.studies.claims.statement import (
    ARGUED,
    Cases,
    Outcome,
    Statement,
    certified,
    for_all,
    insist,
    listed,
    proved,
    violated_pairs,
)

construction = lru_cache(maxsize=64)(Construction)  # The five statements share their work.
_SHOWN_DEGREE = 2  # That of the paper's figure.
RADIUS = Fraction(1, 2)  # Claim 4's epsilon: how far each coefficient may be from that of -x - y.
REACH = Fraction(1, 4)  # Up to this delta, all such polynomials rank c1 over c0.


def _grid(cases: Cases) -> Iterator[Construction]:
    for degree, alpha, loss in product(cases.degrees, cases.alphas, cases.losses):
        cases.run.report(f"degree {degree}, alpha {alpha}, loss {loss}")
        yield construction(degree, alpha, loss)


def _shown(cases: Cases) -> Construction:
    """The case whose certificate stands for the rest."""
    degree = _SHOWN_DEGREE if _SHOWN_DEGREE in cases.degrees else cases.degrees[0]
    return construction(degree, cases.alphas[0], cases.losses[0])


def _scope(cases: Cases) -> str:
    grid = f"degree {listed(cases.degrees)}; alpha {listed(cases.alphas)}"
    return f"{ARGUED} {grid}; loss {listed(cases.losses)}"


def _claim_1(cases: Cases) -> Outcome:
    steps = identities.prove_zero(
        identities.increasing_rewards() | identities.squared_closed_form()
    )
    for case in _grid(cases):
        cases.run.once(section4_cases.is_the_free_optimum, case)
        section4_cases.is_increasing(case)
    return Outcome(_scope(cases), _shown(cases).optimum, {"identities": steps})


def _claim_2(cases: Cases) -> Outcome:
    steps = identities.prove_zero(identities.positions(position))
    for case in _grid(cases):
        section4_cases.ranks_as_stated(case)
        cases.run.once(section4_cases.attains_the_optimum, case, cases.run)
    proof = proved(section4_cases.placement_relations(_shown(cases)))
    scope = f"{_scope(cases)}; the true r*, and all delta from 0 to within 1e-20 of 1 + r*_2"
    return Outcome(scope, proof, {"identities": steps})


def _claim_3(cases: Cases) -> Outcome:
    steps = identities.prove_zero(identities.parallel_lines(position))
    for case in _grid(cases):
        section4_cases.determines_polynomials(case, cases.run)
        cases.run.once(section4_cases.optimum_at_zero, case, cases.run)
        cases.run.once(section4_cases.attains_the_optimum, case, cases.run)
    proof = cases.run.once(section4_cases.optimum_at_zero, _shown(cases), cases.run)
    scope = f"{_scope(cases)}; the rank for the true r*, and a fit within 1e-10 of -x - y"
    return Outcome(scope, proof, {"identities": steps})


def _one_cell(case: Construction) -> Proof:
    """As in the written argument, all minimisers for small delta should lie near -x - y."""
    delta, found = case.violation
    theta = section4_cases.best(len(found.claim["coefficients"]))
    witness = CellWitness(list(range(len(theta))), theta, ZERO)
    cell = proposal.proof("cell/1", case.bits, witness)
    return "range/1", proposal.written(Cover([Stretch(to_fmpq(delta), True, *cell)]))


@lru_cache(maxsize=64)
def small_deltas(case: Construction) -> Certificate:
    """For the true r*, c1 is ranked over c0 at every delta up to the one that was found."""
    delta = case.violation[0]
    instance, question = case.exact(delta), for_all("delta", delta, case.tolerance)
    proof = certified(instance, question, "violated", _one_cell(case))
    insist(violated_pairs(proof) == [("c0", "c1")], "c0 over c1 is the violated pair")
    return proof


@lru_cache(maxsize=64)
def threshold_proof(case: Construction) -> Certificate:
    """For the true r*, a range of delta that passes the end of the violation.

    A bundled proof of the same statement is checked again, which is quicker than finding one.
    """
    high = case.violation[0]
    instance, question = case.exact(high), for_all("delta", high)
    probes = Probes(case.rounded(high), question)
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
    steps = identities.prove_zero(identities.near_the_origin())
    steps.append(identities.prove_margin(RADIUS, REACH))
    for case in _grid(cases):
        small_deltas(case)
        cases.run.once(section4_cases.attains_the_optimum, case, cases.run)
    thresholds, alpha, loss = {}, cases.alphas[0], cases.losses[0]
    for degree in cases.degrees:
        cases.run.report(f"the threshold at degree {degree}")
        claim = threshold_proof(construction(degree, alpha, loss)).claim
        first = claim["pieces"][0]
        ends = first["verdict"] == "violated" and claim["thresholds"][0]["lower"] == first["upper"]
        insist(ends, "the violation lasts from 0 to the first threshold")
        thresholds[str(degree)] = claim["thresholds"][0]
    scope = f"{_scope(cases)}; the true r*. Thresholds are for alpha {alpha} and {loss}"
    figures = {"identities": steps, "thresholds": thresholds}
    return Outcome(scope, small_deltas(_shown(cases)), figures)


def violates_pmc(proof: Certificate) -> None:
    """The witness for PO encloses the same minimiser, so it serves for PMC too."""
    checked = submit(proof.input, Question("pmc").to_dict(), (proof.kind, proof.witness))
    insist(checked.claim["verdict"] == "violated", "PMC is violated")


def _theorem(cases: Cases) -> Outcome:
    """The argument is Claims 1 to 4, so it needs all of their algebra."""
    steps = identities.prove_zero(
        identities.increasing_rewards()
        | identities.positions(position)
        | identities.parallel_lines(position)
        | identities.near_the_origin()
    )
    steps.append(identities.prove_margin(RADIUS, REACH))
    for case in _grid(cases):
        small_deltas(case)
        cases.run.once(section4_cases.attains_the_optimum, case, cases.run)
        violates_pmc(case.violation[1])
    scope = f"{_scope(cases)}; PO for the true and the rounded r*, and PMC for the rounded"
    return Outcome(scope, _shown(cases).violation[1], {"identities": steps})


_LOSS = "The loss is strictly convex, differentiable and bounded below, and rises at 0"
_SETTING = f"{_LOSS}. The voters (1, 0) and (0, 1) have weights alpha > 1/2 and 1 - alpha"
_PAGE = "docs/polynomial-proofs.md"
STATEMENTS = (
    Statement(
        "axioms.claim-1",
        "When c0 and c1 coincide, the best free rewards r* are unique and strictly increasing.",
        f"{_SETTING}.",
        "confirmed", "proof", "argument", _claim_1, "strictly convex",
        argument=f"{_PAGE}#claim-1",
    ),
    Statement(
        "axioms.claim-2",
        "The candidates' positions give both voters' rankings, and -x - y takes the values r*.",
        f"{_SETTING}. The paper's small delta is any 0 < delta < 1 + r*_2.",
        "confirmed", "proof", "argument", _claim_2, "strictly convex",
        argument=f"{_PAGE}#claim-2",
    ),
    Statement(
        "axioms.claim-3",
        "At delta = 0, no polynomial but -x - y is optimal.",
        f"{_SETTING}. Polynomials are 0 at the origin.",
        "confirmed", "proof", "argument", _claim_3, "strictly convex",
        argument=f"{_PAGE}#claim-3",
    ),
    Statement(
        "axioms.claim-4",
        "For a small delta, every optimal polynomial ranks c1 over c0.",
        f"{_SETTING}.",
        "confirmed", "proof", "argument", _claim_4, "strictly convex",
        correction="The statement stands, but its proof has a gap: the paper's epsilon depends on "
        "delta, and delta is then chosen from epsilon. Fixing epsilon = 1/2 first closes it.",
        argument=f"{_PAGE}#claim-4",
    ),
    Statement(
        "axioms.theorem-4.1",
        "Polynomial rewards of any bounded degree can violate PO and PMC.",
        f"{_LOSS}.",
        "confirmed", "proof", "argument", _theorem, "strictly convex",
        argument=f"{_PAGE}#theorem-41",
    ),
)  # fmt: skip
