"""The audit: several axioms at once, with a cause for each violation."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import starmap
from typing import Unpack

from verify.analysis.causes import Explainer, demanded_margins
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
from verify.api.timing import time_limited
from verify.formats.tables import TableOptions
from verify.kernel.axioms import AXIOMS
from verify.model import fields
from verify.model.errors import InputError, within
from verify.model.question import Question
from verify.prove.answer import Prover
from verify.prove.decision import Decision
from verify.results.audits import Audit, AxiomAudit, Explanation, Pull
from verify.results.verdicts import result_from


def _axiom(prover: Prover, explainer: Explainer, question: Question) -> AxiomAudit:
    judged = fitted = prover.answer(question)
    result, optimum = result_from(judged), None
    plain = replace(question, rewards=None, coefficients=None)
    if plain != question and result.violations:
        optimum = result_from(fitted := prover.answer(plain))
    if judged.checked is None or AXIOMS[question.axiom or ""].cases:
        by_rule = (Explanation(v.winner, v.loser, v.margin, "rule") for v in result.violations)
        return AxiomAudit(result, optimum, None, tuple(by_rule), ())
    proof, causes = explainer.explain(plain, judged.checked, fitted.checked)
    conflicts = None
    if proof is not None:
        conflicts = result_from(Decision(prover.instance, replace(plain, scope="class"), proof, {}))
    explanations = tuple(
        Explanation(v.winner, v.loser, v.margin, c.word, c.conflict, tuple(starmap(Pull, c.pulls)))
        for v, c in zip(result.violations, causes, strict=True)
    )
    margins = demanded_margins(prover.problem(question), judged.checked.certificate)
    return AxiomAudit(result, optimum, conflicts, explanations, tuple(margins))


@time_limited()
def audit(
    instance: InstanceLike,
    axioms: str | Sequence[str] = ("po", "dominance", "pmc"),
    *,
    for_all: str | tuple[str, Number, Number] | None = None,
    tolerance: Number = 0,
    rewards: object = None,
    coefficients: object = None,
    table: TableOptions | None = None,
    time: Number | None = None,
    **options: Unpack[FitOptions],
) -> Audit:
    """Decide the axioms for the optimal reward or a given one, and explain each violation.

    The arguments are those of ``certify``. A range or uniform data adds that verdict for the
    first axiom, as ``extra``. After ``time`` seconds, it raises UndecidedError.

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
        listed = options.get("all_rewards", False)
        prover = Prover(loaded, all_rewards=listed, most_bits=precision_option(options))
        base, explainer = prover.problem(Question(None)), Explainer(prover)
        parts = fields.FrozenDict(
            (name, _axiom(prover, explainer, replace(question, axiom=name))) for name in names
        )
        linear = (
            loaded.rule.degree == 1
            and not base.rule.ranks
            and rewards is None
            and not loaded.strengths
        )
        space = None
        if linear and all(voter.direction for voter in loaded.voters):
            space = result_from(prover.answer(replace(question, axiom="po", scope="space")))
        in_floats = all(part.result.info.get("lane") == "floats" for part in parts.values())
        newton = prover.large.newton if prover.large and in_floats else None
        return Audit(parts, coverage(base.objective, newton), space, extra)
