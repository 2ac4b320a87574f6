"""Axioms that relate the outcomes of several profiles (Lemma 20 of docs/soundness.md)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from flint import ctx

from verify.kernel.axioms import AXIOMS
from verify.kernel.claim import Enclosed, Findings
from verify.kernel.demands import Demands
from verify.kernel.kinds import outcome_of
from verify.kernel.outcome import Judgement, Outcome
from verify.kernel.problem import Problem
from verify.kernel.profile import Pair
from verify.kernel.values import YES
from verify.kernel.variants import Case
from verify.kernel.witness import Proof, read, refusing, require, sized
from verify.model import limits

_BY_PRECEDENCE = ("violated", "undecided", "ambiguous", "holds", "unsure", "vacuous")


class Cases(NamedTuple):
    own: Proof
    cases: Sequence[Sequence[Proof] | None]  # For each case in turn. One that fails is enough.


@dataclass(frozen=True)
class Ruling:
    """The verdict on one case. It is "unsure" where it is either "holds" or "vacuous"."""

    judged: Judgement
    demanded_count: int = 0
    counted: bool = True  # If not, more pairs may be demanded.


@dataclass(frozen=True)
class _Concluded(Demands):
    level: frozenset[Pair] = frozenset()

    def may_tie(self, pair: Pair) -> bool:
        return pair in self.level or super().may_tie(pair)


def cases_of(problem: Problem, own: Outcome) -> Iterator[Case]:
    """One more than the limit, so that it shows whether they are all there."""
    make = AXIOMS[problem.question.axiom or ""].cases
    cases = make(problem.profile, problem.features, own) if make else ()
    return islice(cases, limits.CASES.most + 1)


def judge_case(problem: Problem, case: Case, outcomes: Sequence[Outcome | None]) -> Ruling:
    """Nothing is demanded unless the rule has an outcome on all the profiles."""
    known = [outcome for outcome in outcomes if outcome is not None]
    if len(known) < len(outcomes):
        return Ruling(Judgement("no-minimiser"))
    with ctx.workprec(max([ctx.prec, *(outcome.bits for outcome in known)])):
        conclusion, ties = case.conclude(*known), problem.demands.ties
        judged = conclusion.outcome.judge(_Concluded(conclusion.pairs, ties, conclusion.level))
        if conclusion.perhaps and judged.verdict != "violated":
            doubtful = conclusion.outcome.always(Demands(conclusion.perhaps, ties))
            if any(truth is not YES for truth in doubtful):
                judged = Judgement("undecided")
            elif judged.verdict == "vacuous":
                judged = Judgement("unsure")
    return Ruling(judged, len(conclusion.pairs), not conclusion.perhaps)


@refusing()
def derive_cases(problem: Problem, given: object) -> Findings:
    witness, rulings = read(Cases, given), list[tuple[str, Ruling]]()
    own, listed = outcome_of(problem, witness.own), iter(witness.cases)
    with ctx.workprec(ctx.prec if own is None else max(ctx.prec, own.bits)):
        for number, case in enumerate(() if own is None else cases_of(problem, own)):
            proofs = next(listed, None) if number < limits.CASES.most else None
            rulings.append((case.words, ruling := _ruling(problem, case, proofs)))
            if ruling.judged.verdict == "violated":
                break  # Later entries are not read.
        else:
            require(not list(listed), "witness.cases", "has too many entries")
    found = _summary(problem, rulings)
    return found | Findings(verdict="no-minimiser") if own is None else found


def _summary(problem: Problem, rulings: Sequence[tuple[str, Ruling]]) -> Findings:
    verdicts = [ruling.judged.verdict for _, ruling in rulings]
    verdict = next(word for word in _BY_PRECEDENCE if word in (*verdicts, "vacuous"))
    margins = rulings[-1][1].judged.violations if verdict == "violated" else {}
    counted = verdict not in ("holds", "ambiguous") or all(ruling.counted for _, ruling in rulings)
    found = Findings(
        verdict="undecided" if verdict == "unsure" else verdict,
        demanded_count=sum(ruling.demanded_count for _, ruling in rulings) if counted else None,
        violation_count=len(margins),
        violations=[
            {
                "winner": problem.names[a],
                "loser": problem.names[b],
                "margin": Enclosed(margins[a, b]),
            }
            for a, b in sorted(margins, key=problem.named)
        ],
        undecided_pairs=[],
        assumptions=problem.assumptions,
    )
    if verdict in ("violated", "ambiguous"):
        found["case"] = rulings[verdicts.index(verdict)][0]
    if verdict in ("holds", "vacuous") and "no-minimiser" in verdicts:
        found["no_minimiser_cases"] = verdicts.count("no-minimiser")
    return found


def _ruling(problem: Problem, case: Case, proofs: Sequence[Proof] | None) -> Ruling:
    if proofs is None:
        return Ruling(Judgement("undecided"))
    others = zip(case.others, sized(proofs, len(case.others), "witness.cases"), strict=True)
    outcomes = [outcome_of(Problem(other, problem.question), proof) for other, proof in others]
    return judge_case(problem, case, outcomes)
