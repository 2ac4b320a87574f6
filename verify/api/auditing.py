"""The audit: several axioms at once, with a cause for each violation."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Unpack

from verify.analysis.causes import demanded_margins, respected_by_training, wrong_pulls
from verify.analysis.coverage import coverage
from verify.api.files import InstanceLike, origin
from verify.api.fitting import (
    FitOptions,
    Number,
    axiom_option,
    certify,
    precision_option,
    prepare,
    trained,
)
from verify.api.importing import column_list
from verify.formats.tables import TableOptions
from verify.kernel import attainment
from verify.kernel.axioms import AXIOMS
from verify.kernel.check import special_kind
from verify.kernel.claim import named_pair
from verify.kernel.problem import Problem
from verify.kernel.profile import Pair
from verify.model import fields
from verify.model.certificate import Certificate
from verify.model.errors import InputError, UndecidedError, within
from verify.model.instance import Instance
from verify.model.question import Question
from verify.prove.attainment import conflicts_with
from verify.prove.decide import settle, special_certificate
from verify.prove.feasible import Conflict
from verify.results.audits import Audit, AxiomAudit, Explanation, Pull
from verify.results.verdicts import Result, result_from


class _Auditor:
    """The comparisons are derived once, and one fit serves every axiom."""

    def __init__(self, instance: Instance, question: Question, options: FitOptions) -> None:
        self.instance, self._options = instance, options
        self.base = Problem(instance, Question(None, question.digits, question.assume_convex))
        self._fit: Certificate | None = None
        self._found: dict[object, dict[Pair, Conflict]] = {}  # Axioms often demand the same.

    def answer(self, question: Question) -> Result:
        special_kind(question)
        try:
            problem = self.base.asking(question)
        except UndecidedError as error:
            return result_from(self.instance, question, None, {"reason": str(error)})
        fitted = not question.gives_model
        decision = settle(
            problem,
            all_rewards=self._options.get("all_rewards", False),
            most_bits=precision_option(self._options),
            earlier=self._fit if fitted else None,
        )
        if fitted and special_kind(question) is None:
            self._fit = decision.certificate or self._fit
        return result_from(
            self.instance, question, decision.certificate, decision.info, decision.solver_claim
        )

    def axiom(self, question: Question) -> AxiomAudit:
        result, plain = self.answer(question), replace(question, rewards=None, coefficients=None)
        optimum = self.answer(plain) if plain != question and result.violations else None
        if result.certificate is None or AXIOMS[question.axiom or ""].cases:
            causes = (Explanation(v.winner, v.loser, v.margin, "rule") for v in result.violations)
            return AxiomAudit(result, optimum, None, tuple(causes), ())
        problem = self.base.asking(question)
        margins = tuple(demanded_margins(problem, result.certificate))
        proof, explanations = self._explain(problem, result, optimum or result)
        return AxiomAudit(result, optimum, proof, explanations, margins)

    def _explain(
        self, problem: Problem, result: Result, optimum: Result
    ) -> tuple[Result | None, tuple[Explanation, ...]]:
        position = {named_pair(problem, j): j for j in problem.demanded}
        suspects = [position[v.winner, v.loser] for v in result.violations]
        causes = dict.fromkeys(suspects, "unknown")
        traded = [position[v.winner, v.loser] for v in optimum.violations]
        causes |= dict.fromkeys(traded, "rule" if problem.rule.rank else "loss")
        if optimum is not result and optimum.certificate is not None:
            causes |= dict.fromkeys(
                respected_by_training(problem, optimum.certificate, suspects), "model"
            )
        proof, conflicts = self._conflicts(problem, [j for j in suspects if causes[j] != "model"])
        if conflicts is None:  # Then the loss cannot be told from the class.
            causes = {j: cause if cause == "model" else "unknown" for j, cause in causes.items()}
        pulls = {}
        if optimum.certificate is not None and optimum.violations and not problem.rule.rank:
            fitted = self.base.asking(replace(problem.question, rewards=None, coefficients=None))
            known = set(traded)
            wanted = sorted(
                (j for j in suspects if j in known), key=lambda j: j in (conflicts or ())
            )
            pulls = dict(wrong_pulls(fitted, optimum.certificate, wanted))
        return proof, tuple(
            Explanation(
                v.winner,
                v.loser,
                v.margin,
                "class" if conflicts and j in conflicts else causes[j],
                (conflicts or {}).get(j, ()),
                tuple(Pull(*named_pair(problem, k), effect) for k, effect in pulls.get(j, ())),
            )
            for j, v in zip(suspects, result.violations, strict=True)
        )

    def _conflicts(
        self, problem: Problem, suspects: list[int]
    ) -> tuple[Result | None, dict[int, tuple[tuple[str, str], ...]] | None]:
        """The certified conflict of each suspect that has one, or None if that is undecided."""
        question = replace(problem.question, rewards=None, coefficients=None, scope="class")
        with suppress(UndecidedError):
            demanded = tuple(problem.pairs[j] for j in problem.demanded)
            key = demanded, tuple(problem.pairs[j] for j in suspects)
            found = self._found[key] = self._found.get(key) or conflicts_with(
                problem.features, *key
            )
            distinct = {tuple(conflict.pairs): conflict for conflict in found.values()}
            if not distinct:
                return None, {}
            witness = {"conflicts": [conflict.written() for conflict in distinct.values()]}
            certificate = special_certificate(self.base.asking(question), attainment.KIND, witness)
            proof = result_from(self.instance, question, certificate, {})
            named = dict(zip(distinct, proof.conflicts, strict=True))
            pairs = ((j, problem.pairs[j]) for j in suspects)
            return proof, {j: named[tuple(found[pair].pairs)] for j, pair in pairs if pair in found}
        return None, None


def audit(
    instance: InstanceLike,
    axioms: str | Sequence[str] = ("po", "dominance", "pmc"),
    *,
    for_all: str | tuple[str, Number, Number] | None = None,
    tolerance: Number = 0,
    rewards: object = None,
    coefficients: object = None,
    table: TableOptions | None = None,
    **options: Unpack[FitOptions],
) -> Audit:
    """Decide the axioms for the optimal reward or a given one, and explain each violation.

    The arguments are those of ``certify``. A range or uniform data adds that verdict for the
    first axiom, as ``extra``.

    >>> report = audit("four-candidates")
    >>> report.axioms["po"].explanations[0].cause, report.space.verdict
    ('loss', 'violated')
    """
    names = list(dict.fromkeys(map(axiom_option, column_list(axioms))))
    if not names:
        raise InputError("the option axiom", "names no axiom")
    loaded, question = prepare(instance, names[0], options)
    given, extra = trained(loaded, rewards, coefficients, table), None
    with within(origin(instance)):
        if (
            for_all is not None
            or question.data != "finite"
            or fields.rational(tolerance, "tolerance")
        ):
            extra = certify(loaded, names[0], for_all=for_all, tolerance=tolerance, **options)
        question = replace(question, data="finite", **given)
        auditor = _Auditor(loaded, question, options)
        parts = fields.FrozenDict(
            (name, auditor.axiom(replace(question, axiom=name))) for name in names
        )
        linear = loaded.rule.degree == 1 and auditor.base.rule.rank is None and rewards is None
        space = None
        if linear and all(voter.direction for voter in loaded.voters):
            space = auditor.answer(replace(question, axiom="po", scope="space"))
        return Audit(parts, coverage(auditor.base), space, extra)
