"""An audit in words, for the terminal and for the page."""

from collections.abc import Callable

from verify.analysis.coverage import Coverage
from verify.formats.titles import AXIOM_WORDS
from verify.formats.written import wrapped
from verify.kernel.axioms import AXIOMS
from verify.present.headlines import headline
from verify.present.numerals import approximately
from verify.present.report import TOP, advice, direction_lines, summary, training_errors
from verify.present.terms import terms
from verify.present.text import brief, columns, counted, more
from verify.results.audits import Audit, AxiomAudit, Explanation
from verify.results.verdicts import Result

CAUSES = {
    "class": "no reward of this class respects it together with the other demanded pairs",
    "loss": "the loss traded it away for other comparisons",
    "model": "the optimum respects it, or if there is none, training raises its margin without end",
    "rule": "the rule puts other aims first",
    "unknown": "the cause could not be proved",
}
REMEDIES = {
    "class": "Add features or raise --degree. No reweighting can help.",
    "loss": "'axiomcert repair' looks for weights that restore it.",
    "model": "Train further, or check that the loss and the ridge are the ones used here.",
    "rule": "docs/rules.md shows which rule keeps which axiom.",
    "unknown": "A ridge (--ridge 1/100) gives one optimum to compare with.",
}


def remedy(cause: str, part: AxiomAudit) -> str:
    if cause == "loss" and part.result.instance.rule.loss == "plackett-luce":
        return "'axiomcert certify --price' says how much loss it would cost to keep it."
    return REMEDIES[cause]


def margin_text(entry: Explanation) -> str:
    tie = entry.margin.lower == entry.margin.upper == 0
    return "0 (a tie)" if tie else approximately(entry.margin.lower, entry.margin.upper, 4)


def evidence(entry: Explanation, most: int, name: Callable[[str], str] = brief) -> str:
    """The conflict or the pulls, with at most this many pairs."""
    own = entry.winner, entry.loser
    if entry.conflict == (own,):
        return "the two have equal features"
    if entry.conflict:
        pairs, lead = [pair for pair in entry.conflict if pair != own], "conflicts with"
    else:
        pairs, lead = [(pull.winner, pull.loser) for pull in entry.pulls], "pulled down by"
    listed = ", ".join(f"{name(a)} > {name(b)}" for a, b in pairs[:most])
    rest = f" and {len(pairs) - most:,} more" if pairs[most:] else ""
    return f"{lead} {listed}{rest}" if pairs else ""


def coverage_lines(coverage: Coverage) -> list[str]:
    spectrum, lengths = coverage.spectrum, coverage.lengths
    used, least = f"{coverage.effective_dimension:.3g}", round(spectrum[-1], 12)
    return [
        f"The comparisons use about {used} of {counted(len(spectrum), 'direction')}. Their "
        f"spectrum runs from {least:.3g} to {spectrum[0]:.3g}; uniform data has 1 throughout.",
        f"Their lengths run from {lengths[0]:.3g} to {lengths[-1]:.3g}, and nine in ten lie "
        f"between {lengths[5]:.3g} and {lengths[95]:.3g}; uniform data has one length.",
    ]


def single_voter_note(audit: Audit) -> list[str]:
    return next(filter(None, (training_errors(part.result) for part in audit.axioms.values())), [])


def repeated(audit: Audit, name: str) -> str | None:
    """An earlier axiom with just the same violations and causes."""
    own = audit.axioms[name].explanations
    first = next(other for other, part in audit.axioms.items() if part.explanations == own)
    return first if own and first != name else None


def _axiom_lines(part: AxiomAudit, top: int) -> list[str]:
    lines = []
    for cause, count in part.causes.items():
        lines += wrapped(f"  {cause} ({count:,}): {CAUSES[cause]}. {remedy(cause, part)}", 4)
    rows = [
        (brief(e.winner), brief(e.loser), margin_text(e), e.cause, evidence(e, 2))
        for e in part.explanations[:top]
    ]
    table = ["", *columns([("preferred", "over", "margin", "cause", ""), *rows])] if rows else []
    return [*lines, *table, *more(len(part.explanations), top)]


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
        details = [f"  They are the violations of {same}."] if same else _axiom_lines(part, top)
        blocks.append([axiom_headline(name, part.result), *details])
    blocks.append(single_voter_note(audit))
    blocks.append(next(filter(None, (advice(part.result) for part in audit.axioms.values())), []))
    if audit.space is not None:
        blocks.append(["Over all of space:", headline(audit.space), *direction_lines(audit.space)])
    if audit.extra is not None:
        blocks.append(summary(audit.extra))
    if audit.coverage is not None:
        blocks.append([x for line in coverage_lines(audit.coverage) for x in wrapped(line, 0)])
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
