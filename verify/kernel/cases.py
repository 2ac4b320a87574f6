"""Axioms that relate the outcomes of several profiles (Lemma 20 of docs/soundness.md)."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice

from flint import ctx, fmpq

from verify.kernel.axioms import AXIOMS
from verify.kernel.kinds import derive
from verify.kernel.outcome import Case, Outcome, Value, is_met
from verify.kernel.problem import Problem
from verify.kernel.profile import Pair
from verify.kernel.statement import Enclosed
from verify.kernel.witness import refusing, require
from verify.model import fields, limits

KIND = "cases/1"


def outcome_of(problem: Problem, proof: object) -> Outcome | None:
    """What a kind and a witness prove that the rule gives. None means no minimiser."""
    kind, witness = fields.sequence(proof, "witness", 2)
    alone = problem.asking(replace(problem.question, axiom=None))
    findings = derive(alone, kind, fields.mapping(witness, "witness"))
    if findings.ranking is not None:
        place = {c: i for i, c in enumerate(findings.ranking)}
        return Outcome([fmpq(-place[c]) for c in range(len(place))])
    return None if findings.optimum is None else Outcome(findings.optimum.rewards)


def cases_of(problem: Problem, own: Outcome) -> Iterator[Case]:
    """One more than the limit, so that it shows whether they are all there."""
    make = AXIOMS[problem.question.axiom or ""].cases
    return islice(
        make(problem.profile, problem.features, own) if make else (), limits.CASES.most + 1
    )


def demanded_margins(problem: Problem, case: Case, proofs: object) -> Mapping[Pair, Value] | None:
    listed = fields.sequence(proofs, "witness.cases", len(case.others))
    outcomes = [
        outcome_of(Problem(other, problem.question), proof)
        for other, proof in zip(case.others, listed, strict=True)
    ]
    return case.margins(*outcomes) if all(outcomes) else {}


def derive_cases(problem: Problem, witness: object) -> dict[str, object]:
    """``cases`` has the proofs for each case in turn, or null. One that fails is enough."""
    axiom, names = AXIOMS[problem.question.axiom or ""], problem.names
    verdict, count, violations, extra = "vacuous", 0, list[tuple[str, str, Value]](), {}
    with refusing(), ctx.workprec(4 * problem.question.digits + 128):
        keys = fields.record(witness, "witness", ["own", "cases"])
        listed = iter(fields.sequence(keys["cases"], "witness.cases"))
        own = outcome_of(problem, keys["own"])
        for number, case in enumerate(cases_of(problem, own) if own else ()):
            proofs = next(listed, None) if number < limits.CASES.most else None
            margins = None if proofs is None else demanded_margins(problem, case, proofs)
            met = {pair: is_met(m, axiom.allows_tie(pair)) for pair, m in (margins or {}).items()}
            count += sum(known is not None for known in met.values())
            if margins and False in met.values():
                failed = (pair for pair in met if met[pair] is False)
                violations = [(names[a], names[b], margins[a, b]) for a, b in failed]
                verdict, extra = "violated", {"case": case.words}
                break
            if margins is None or None in met.values():
                verdict = "undecided"
            elif met and verdict == "vacuous":
                verdict = "holds"
        require(not list(listed), "witness.cases", "has too many entries")
    return {
        "verdict": verdict if own else "no-minimiser",
        "demanded_count": count,
        "violation_count": len(violations),
        "violations": [
            {"winner": winner, "loser": loser, "margin": Enclosed(margin)}
            for winner, loser, margin in sorted(violations, key=lambda entry: entry[:2])
        ],
        "undecided_pairs": [],
        "assumptions": problem.assumptions,
        **extra,
    }
