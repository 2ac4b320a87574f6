"""The audit: several axioms at once, with a cause for each violation."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from itertools import starmap
from typing import Unpack

from verify.analysis.breakdowns import Breakdown, Excerpt, breakdowns, excerpt
from verify.analysis.causes import Explainer, demanded_margins
from verify.analysis.coverage import coverage
from verify.analysis.training import Training
from verify.api.files import InstanceLike, origin
from verify.api.fitting import (
    FitOptions,
    Number,
    Ranges,
    axiom_option,
    certify,
    precision_option,
    prepare_held_out,
    trained,
    training_for,
)
from verify.api.importing import Columns, TableLike, column_list, table_source
from verify.api.timing import time_limited
from verify.formats.details import Details
from verify.formats.tables import TableOptions
from verify.kernel.axioms import AXIOMS
from verify.kernel.problem import Problem
from verify.kernel.profile import Profile
from verify.kernel.space import require_true_directions
from verify.model import fields
from verify.model.errors import InputError, within
from verify.model.question import Question
from verify.prove.answer import Prover
from verify.prove.decision import Decision
from verify.results.audits import Audit, AxiomAudit, Explanation, Pull
from verify.results.verdicts import result_from

_log = logging.getLogger(__name__)


class _Auditor:
    """It keeps the fits and the conflicts of one axiom for the next."""

    def __init__(
        self, prover: Prover, training: Training | None, details: Details | None, knows_class: bool
    ) -> None:
        self._prover, self._training, self._details = prover, training, details
        self._explainer, self._knows_class = Explainer(prover, training), knows_class
        self.fitter = prover if training is None else training.prover
        self.excerpts: dict[tuple[str, str], Excerpt] = {}

    def _optimum(self, question: Question) -> Decision:
        if self._training is None:
            return self._prover.answer(question)
        return self._training.answer(self._prover.problem(question))

    def axiom(self, question: Question) -> AxiomAudit:
        prover, plain = self._prover, replace(question, rewards=None, coefficients=None)
        judged = fitted = prover.answer(question) if question.gives_model else self._optimum(plain)
        result, optimum = result_from(judged), None
        if question.gives_model and result.violations:
            optimum = result_from(fitted := self._optimum(plain))
        if judged.checked is None or AXIOMS[question.axiom or ""].cases:
            by_rule = (Explanation(v.winner, v.loser, v.margin, "rule") for v in result.violations)
            return AxiomAudit(result, optimum, None, tuple(by_rule), ())
        if self._knows_class:
            proof, causes = self._explainer.explain(plain, judged.checked, fitted.checked)
        else:
            proof, causes = self._explainer.explain_scores(plain, judged.checked)
        conflicts, by_class = None, replace(plain, scope="class")
        if proof is not None:
            conflicts = result_from(Decision(prover.instance, by_class, proof, {}))
        explanations = tuple(
            Explanation(
                v.winner, v.loser, v.margin, c.word, c.conflict, _pulls(c.pulls), c.on_cycle
            )
            for v, c in zip(result.violations, causes, strict=True)
        )
        problem = prover.problem(question)
        judging = problem if question.gives_model else self.fitter.problem(judged.question)
        margins = tuple(demanded_margins(judging, judged.checked.certificate))
        counts = () if result.verdict == "no-minimiser" else self._described(problem, explanations)
        return AxiomAudit(result, optimum, conflicts, explanations, margins, counts)

    def _described(self, problem: Problem, found: Sequence[Explanation]) -> tuple[Breakdown, ...]:
        if (details := self._details) is None:
            return ()
        index = problem.profile.index
        violated = {(index[entry.winner], index[entry.loser]) for entry in found}
        self.excerpts |= {problem.named(pair): excerpt(details, pair) for pair in violated}
        return tuple(breakdowns(details, problem.demands.pairs, violated))


def _pulls(pulls: Sequence[tuple[str, str, float]]) -> tuple[Pull, ...]:
    return tuple(starmap(Pull, pulls))


def _has_directions(profile: Profile) -> bool:
    if not all(voter.direction or voter.kept_direction for voter in profile.instance.voters):
        return False
    try:
        require_true_directions(profile)
    except InputError as error:
        _log.warning("PO over all of space is left out: %s.", error)
        return False
    return True


def _details(
    source: TableLike | None,
    prover: Prover,
    text: Columns | None,
    by: Columns | None,
    table: TableOptions | None,
) -> Details | None:
    columns = column_list(text or ()), column_list(by or ())
    if source is None and any(columns):
        raise InputError("the options text and by", "name columns of a table; give it as --details")
    if source is None:
        return None
    if not any(columns):
        raise InputError("the option details", "needs columns to use; name them in --text or --by")
    profile = prover.problem(Question(None)).profile
    with within(origin(source) or "details"):
        return Details(table_source(source), profile, *columns, table)


@time_limited()
def audit(
    instance: InstanceLike,
    axioms: str | Sequence[str] = ("po", "dominance", "pmc"),
    *,
    for_all: Ranges | None = None,
    tolerance: Number = 0,
    rewards: object = None,
    coefficients: object = None,
    table: TableOptions | None = None,
    trained_on: InstanceLike | None = None,
    details: TableLike | None = None,
    text: Columns | None = None,
    by: Columns | None = None,
    time: Number | None = None,
    **options: Unpack[FitOptions],
) -> Audit:
    """Decide the axioms for the optimal reward or a given one, and explain each violation.

    The arguments are those of ``certify``. A range or uniform data adds that verdict for the
    first axiom, as ``extra``. ``details`` is the table that was imported, or one with a row for
    each candidate. The page shows its ``text`` columns, and violations are counted ``by`` others.
    After ``time`` seconds, it raises UndecidedError.

    >>> report = audit("four-candidates")
    >>> report.axioms["po"].explanations[0].cause, report.space.verdict
    ('loss', 'violated')
    """
    names = list(dict.fromkeys(map(axiom_option, column_list(axioms))))
    if not names:
        raise InputError("the option axiom", "names no axiom")
    loaded, question, data = prepare_held_out(instance, trained_on, names[0], options)
    given, extra, training = trained(loaded, rewards, coefficients, table), None, None
    if data is not None:
        if for_all is not None:
            raise InputError("the option trained-on", "takes no range")
        questions = [replace(question, axiom=name) for name in names]
        training = training_for(loaded, data, trained_on, questions, options)
    listed = options.get("all_rewards", False)
    prover = Prover(loaded, all_rewards=listed, most_bits=precision_option(options))
    with within(origin(instance)):
        base = prover.problem(Question(None))
    # Scores could come from any model, unless the user names its class.
    knows_class = rewards is None or any(options.get(k) is not None for k in ("degree", "basis"))
    auditor = _Auditor(prover, training, _details(details, prover, text, by, table), knows_class)
    with within(origin(instance)):
        if (
            for_all is not None
            or question.data != "finite"
            or fields.rational(tolerance, "tolerance")
        ):
            extra = certify(loaded, names[0], for_all=for_all, tolerance=tolerance, **options)
        question = replace(question, data="finite", **given)
        parts = fields.FrozenDict(
            (name, auditor.axiom(replace(question, axiom=name))) for name in names
        )
        linear = (
            loaded.rule.degree == 1
            and not base.rule.ranks
            and rewards is None
            and not loaded.strengths
            and (training is None or question.gives_model)
        )
        space = None
        if linear and _has_directions(base.profile):
            space = result_from(prover.answer(replace(question, axiom="po", scope="space")))
        in_floats = all(part.result.info.get("lane") == "floats" for part in parts.values())
        fitter = auditor.fitter
        newton = fitter.large.newton if fitter.large and in_floats else None
        spread = coverage(fitter.problem(Question(None)).objective, newton)
    title, excerpts = training.title if training else None, fields.FrozenDict(auditor.excerpts)
    return Audit(parts, spread, space, extra, loaded, title, knows_class, excerpts)
