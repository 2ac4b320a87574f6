"""An audit in words, for the terminal and for the page."""

from collections import Counter
from collections.abc import Callable

from verify.analysis.breakdowns import Breakdown
from verify.analysis.coverage import Coverage
from verify.formats.titles import AXIOM_WORDS
from verify.formats.written import wrapped
from verify.kernel.axioms import AXIOMS
from verify.present.headlines import headline
from verify.present.numerals import approximately
from verify.present.report import TOP, advice, direction_lines, summary, training_errors
from verify.present.terms import is_given, rule_in_words, terms
from verify.present.text import brief, columns, counted, more, shown
from verify.results.audits import Audit, AxiomAudit, Explanation
from verify.results.budgets import violation_range
from verify.results.verdicts import Result

CAUSES = {
    "class": "no reward of this class respects it together with the other demanded pairs",
    "cycle": "the demanded pairs form a cycle, so no reward of any kind respects them all",
    "unseen": "the training data lacks the pair, and its optimum fails it too",
    "loss": "the loss traded it away for other comparisons",
    "model": "the optimum respects it, or if there is none, training raises its margin without end",
    "rule": "the rule puts other aims first",
    "unknown": "the cause could not be proved",
}
REMEDIES = {
    "class": "Add features or raise --degree. No reweighting can help.",
    "cycle": "Look at these labels again. No model and no reweighting can help.",
    "unseen": "More training would not help. More data might.",
    "loss": "'axiomcert repair' looks for weights that restore it.",
    "model": "Train further, or check that the loss and the ridge are the ones used here.",
    "rule": "docs/rules.md shows which rule keeps which axiom.",
    "unknown": "A ridge (--ridge 1/100) gives one optimum to compare with.",
}
_WITH_TRAINING_DATA = {
    "loss": "the training data has the pair, and the loss traded it away for other comparisons. "
    "More weight may restore it: try 'axiomcert repair' on the training data.",
}
_WITHOUT_TRAINING_DATA = {
    "model": "the optimum of the audited data respects it, or if there is none, the loss on that "
    "data raises its margin without end. A model trained on other data need not.",
    "loss": "the optimum of the audited data trades it away too. If that is your training data, "
    "'axiomcert repair' looks for weights that restore it.",
}
_FOR_SCORES = {"unknown": "scores do not show a model's class or training, so no cause is claimed."}
_WITHOUT_REPAIR = "'axiomcert certify --price' says how much loss it would cost to keep it."
_LONG_CONFLICT = 50  # Of so many pairs, a few tell nothing.


def cause_name(entry: Explanation) -> str:
    return "cycle" if entry.on_cycle else entry.cause


def cause_counts(part: AxiomAudit) -> list[tuple[str, int]]:
    return Counter(map(cause_name, part.explanations)).most_common()


def cause_text(audit: Audit, cause: str) -> str:
    """What it means and what to do, assuming no more of the model than the user has said."""
    words: dict[str, str] = {}
    if cause == "loss" and audit.instance and audit.instance.rule.loss == "plackett-luce":
        return f"{CAUSES[cause]}. {_WITHOUT_REPAIR}"
    if not audit.knows_class:
        words = _FOR_SCORES
    elif audit.trained_on is not None:
        words = _WITH_TRAINING_DATA
    elif any(is_given(part.result) for part in audit.axioms.values()):
        words = _WITHOUT_TRAINING_DATA
    return words.get(cause, f"{CAUSES[cause]}. {REMEDIES[cause]}")


def optimum_note(audit: Audit) -> list[str]:
    """What the optimum beside a given model was fitted on."""
    optima = [part.optimum for part in audit.axioms.values() if part.optimum]
    if not optima:
        return []
    data = "the audited data itself" if audit.trained_on is None else shown(audit.trained_on)
    note = f"The optimum for comparison was fitted on {data}: {rule_in_words(optima[0].instance)}."
    if audit.trained_on is None and audit.knows_class:
        note += " If your model was trained on other data, name that with --trained-on."
    return [note]


def optimum_count(part: AxiomAudit) -> list[str]:
    if (optimum := part.optimum) is None:
        return []
    if optimum.verdict == "no-minimiser":
        return ["There is no optimum to compare with, since the loss has no minimiser."]
    if optimum.verdict not in ("holds", "violated") or optimum.checked_by != "kernel":
        return [f"For the optimum, the verdict is {optimum.verdict}."]
    least, most = violation_range(optimum)
    return [f"The optimum fails {'' if least == most else 'at least '}{least:,}."]


def share_rows(breakdown: Breakdown) -> list[tuple[str, str, str]]:
    return [
        (value or "(empty)", f"{failed:,} of {total:,}", f"{failed / total:.0%}")
        for value, failed, total in breakdown.shares
    ]


def margin_text(entry: Explanation) -> str:
    tie = entry.margin.lower == entry.margin.upper == 0
    return "0 (a tie)" if tie else approximately(entry.margin.lower, entry.margin.upper, 4)


def evidence(entry: Explanation, most: int, name: Callable[[str], str] = brief) -> str:
    """The conflict or the pulls, with at most this many pairs."""
    own = entry.winner, entry.loser
    if entry.conflict == (own,):
        return "the two have equal features"
    if len(entry.conflict) > _LONG_CONFLICT:
        return f"a conflict of {len(entry.conflict):,} pairs"
    if entry.conflict:
        lead = "in a cycle with" if entry.on_cycle else "conflicts with"
        pairs = [pair for pair in entry.conflict if pair != own]
    else:
        pairs, lead = [(pull.winner, pull.loser) for pull in entry.pulls], "pulled down by"
    listed = ", ".join(f"{name(a)} > {name(b)}" for a, b in pairs[:most])
    rest = f" and {len(pairs) - most:,} more" if pairs[most:] else ""
    return f"{lead} {listed}{rest}" if pairs else ""


def coverage_lines(coverage: Coverage, trained_on: str | None = None) -> list[str]:
    whose = "" if trained_on is None else f" of {shown(trained_on)}"
    spectrum, lengths = coverage.spectrum, coverage.lengths
    used, least = f"{coverage.effective_dimension:.3g}", round(spectrum[-1], 12)
    return [
        f"The comparisons{whose} use about {used} of {counted(len(spectrum), 'direction')}. Their "
        f"spectrum runs from {least:.3g} to {spectrum[0]:.3g}; uniform data has 1 throughout.",
        f"Their lengths run from {lengths[0]:.3g} to {lengths[-1]:.3g}, and nine in ten lie "
        f"between {lengths[5]:.3g} and {lengths[95]:.3g}; uniform data has one length.",
    ]


def single_voter_note(audit: Audit) -> list[str]:
    if audit.trained_on is not None:
        return []
    return next(filter(None, (training_errors(part.result) for part in audit.axioms.values())), [])


def repeated(audit: Audit, name: str) -> str | None:
    """An earlier axiom with just the same violations and causes."""
    own = audit.axioms[name].explanations
    first = next(other for other, part in audit.axioms.items() if part.explanations == own)
    return first if own and first != name else None


def _axiom_lines(audit: Audit, part: AxiomAudit, top: int) -> list[str]:
    lines = [f"  {line}" for line in optimum_count(part)]
    for cause, count in cause_counts(part):
        lines += wrapped(f"  {cause} ({count:,}): {cause_text(audit, cause)}", 4)
    rows = [
        (brief(e.winner), brief(e.loser), margin_text(e), cause_name(e), evidence(e, 2))
        for e in part.explanations[:top]
    ]
    table = ["", *columns([("preferred", "over", "margin", "cause", ""), *rows])] if rows else []
    lines += [*table, *more(len(part.explanations), top)]
    for breakdown in part.breakdowns:
        shares = [(brief(value), *counts) for value, *counts in share_rows(breakdown)]
        lines += ["", *columns([(shown(breakdown.title), "pairs that fail", ""), *shares[:top]])]
        lines += more(len(shares), top)
    return lines


def axiom_headline(name: str, result: Result) -> str:
    """Without a minimiser, it still says which axiom is meant, and what that demands."""
    if result.verdict != "no-minimiser" or AXIOMS[name].cases:
        return headline(result)
    title, noun, _ = AXIOM_WORDS[name]
    demanded = counted(result.demanded_count or 0, noun)
    return f"{title} demands {demanded}, but the loss has no minimiser to judge."


def describe_audit(audit: Audit, top: int = TOP) -> str:
    blocks = []
    for name, part in audit.axioms.items():
        same = repeated(audit, name)
        details = (
            [f"  They are the violations of {same}."] if same else _axiom_lines(audit, part, top)
        )
        blocks.append([axiom_headline(name, part.result), *details])
    blocks.append([line for note in optimum_note(audit) for line in wrapped(note, 0)])
    blocks.append(single_voter_note(audit))
    blocks.append(next(filter(None, (advice(part.result) for part in audit.axioms.values())), []))
    if audit.space is not None:
        blocks.append(["Over all of space:", headline(audit.space), *direction_lines(audit.space)])
    if audit.extra is not None:
        blocks.append(summary(audit.extra))
    if audit.coverage is not None:
        lines = coverage_lines(audit.coverage, audit.trained_on)
        blocks.append([x for line in lines for x in wrapped(line, 0)])
    stated = dict.fromkeys([*terms(next(iter(audit.axioms.values())).result), *assumed(audit)])
    blocks.append([*stated, *wrapped(trust(audit), 0)])
    return "\n\n".join("\n".join(block) for block in blocks if block)


def assumed(audit: Audit) -> list[str]:
    """The cause of a given model's violation rests on the optimum, and so on its assumptions."""
    results = (r for part in audit.axioms.values() for r in (part.result, part.optimum) if r)
    return list(dict.fromkeys(f"Assumed, not proved: {x}." for r in results for x in r.assumptions))


def trust(audit: Audit) -> str:
    results = {name: part.result for name, part in audit.axioms.items()}
    others = {"all of space": audit.space, "the range or uniform data": audit.extra}
    results |= {name: result for name, result in others.items() if result}
    checked = [name for name, result in results.items() if result.checked_by == "kernel"]
    sentences = ["The kernel checked the verdicts and conflicts."]
    if len(checked) < len(results):
        sentences = [f"Verdicts that the kernel checked: {', '.join(checked) or 'none'}."]
    if any(result.checked_by == "solver" for result in results.values()):
        sentences.append("The ranking rests on the solver alone.")
    rest = "Other causes have no certificate. Pulls, angles, plots and coverage are estimates."
    return " ".join([*sentences, rest])
