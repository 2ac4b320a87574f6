"""An audit as one HTML page."""

from verify.formats.titles import AXIOM_WORDS
from verify.present.audit_figures import coverage_plot, margin_plot
from verify.present.audit_report import (
    CAUSES,
    assumed,
    axiom_headline,
    coverage_lines,
    evidence,
    margin_text,
    remedy,
    repeated,
    single_voter_note,
    trust,
)
from verify.present.headlines import headline
from verify.present.markup import Markup, image, table, tag
from verify.present.report import direction_lines, summary
from verify.present.terms import is_given, rule_in_words
from verify.present.text import counted, shown
from verify.results.audits import Audit, AxiomAudit, Explanation
from verify.results.verdicts import Result

_MOST_ROWS, _MOST_PAIRS = 1_000, 8
_HEAD = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #1c1c1c; background: #fff;
       max-width: 56rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word; }
h2 { margin-top: 2.2rem; border-bottom: 1px solid #ccc; }
table { border-collapse: collapse; width: 100%; font-size: 14px; }
th, td { text-align: left; vertical-align: top; padding: .3rem .8rem .3rem 0;
         border-bottom: 1px solid #e4e4e4; max-width: 26rem; }
img { width: 100%; max-width: 46rem; }
summary { cursor: pointer; margin: .6rem 0; }
.scroll { overflow-x: auto; }
.violated { color: #b3261e; font-weight: 600; } .holds { color: #1b6b36; font-weight: 600; }
.note { background: #fff6dd; padding: .6rem .8rem; } .small { color: #555; font-size: 13px; }
.number { white-space: nowrap; }
</style>"""


def _table(header: list[str], rows: list[list[str]]) -> Markup:
    return tag("div", table(header, rows), class_="scroll")


def _violations(entries: tuple[Explanation, ...]) -> Markup:
    rows = [
        [
            shown(e.winner),
            shown(e.loser),
            tag("span", margin_text(e), class_="number"),
            e.cause,
            tag("span", evidence(e, _MOST_PAIRS), class_="small"),
        ]
        for e in entries
    ]
    return _table(["Preferred", "Over", "Margin", "Cause", "Evidence"], rows)


def _failing(result: Result) -> str:
    """Empty unless the count is known, or known to be at least 1."""
    count = result.violation_count
    if not result.demanded_count or not (count or result.verdict == "holds"):
        return ""
    least = "at least " if result.undecided_pairs else ""
    return f"{least}{count or 0:,} of {result.demanded_count:,}"


def _overview(audit: Audit) -> Markup:
    def verdict(result: Result) -> Markup:
        return tag("span", result.verdict, class_=result.verdict)

    rows = []
    for name, part in audit.axioms.items():
        causes = ", ".join(f"{cause} {count:,}" for cause, count in part.causes.items())
        rows.append([AXIOM_WORDS[name].title, verdict(part.result), _failing(part.result), causes])
    if audit.space is not None:
        rows.append(["Pareto optimality in all directions", verdict(audit.space), "", ""])
    return _table(["Axiom", "Verdict", "Pairs that fail", "Causes"], rows)


def _axiom(name: str, part: AxiomAudit, top: int, same: str | None) -> list[Markup]:
    blocks = [tag("h2", AXIOM_WORDS[name].title), tag("p", axiom_headline(name, part.result))]
    if same is not None:
        return [
            *blocks,
            tag("p", f"They are the violations listed under {AXIOM_WORDS[same].title}."),
        ]
    causes = (
        tag(
            "li",
            tag("b", f"{cause.capitalize()} ({count:,})"),
            f": {CAUSES[cause]}. {remedy(cause, part)}",
        )
        for cause, count in part.causes.items()
    )
    blocks += [tag("ul", *causes)] if part.explanations else []
    if part.margins:
        blocks.append(
            image(margin_plot(part.margins, AXIOM_WORDS[name].noun), "A histogram of the margins")
        )
    worst, rest = part.explanations[:top], part.explanations[top:]
    blocks += [_violations(worst)] if worst else []
    if rest:
        cut = f" (the first {_MOST_ROWS:,}; --json lists all)" if rest[_MOST_ROWS:] else ""
        title = tag("summary", f"{counted(len(rest), 'more violation')}{cut}")
        blocks.append(tag("details", title, _violations(rest[:_MOST_ROWS])))
    return blocks


def page(audit: Audit, top: int) -> str:
    first = next(iter(audit.axioms.values())).result
    instance = first.instance
    title = f"Audit of {shown(instance.name)}" if instance.name else "Audit of a reward model"
    subject = (
        "The given model is judged, and compared with the optimum"
        if is_given(first)
        else "The optimum is judged"
    )
    sizes = counted(len(instance.candidates), "candidate")
    sizes += f", {counted(len(instance.voters), 'voter')}"
    blocks = [
        tag("h1", title),
        tag("p", f"{sizes}. {subject}: {rule_in_words(instance)}."),
        _overview(audit),
    ]
    if notes := [*single_voter_note(audit), *assumed(audit)]:
        blocks.append(tag("p", " ".join(notes), class_="note"))
    for name, part in audit.axioms.items():
        blocks += _axiom(name, part, top, repeated(audit, name))
    if audit.space is not None:
        words = " ".join([headline(audit.space), *direction_lines(audit.space)])
        blocks += [tag("h2", "In all directions"), tag("p", words)]
    if audit.extra is not None:
        blocks += [tag("h2", "Beyond this data"), *(tag("p", x) for x in summary(audit.extra))]
    if (coverage := audit.coverage) is not None:
        blocks += [
            tag("h2", "Distance from uniform data"),
            tag(
                "p",
                "By a written argument, comparisons spread evenly over all directions make a "
                "linear reward PO, if the loss is convex and increasing and has a minimiser. ",
                " ".join(coverage_lines(coverage)),
            ),
            image(
                coverage_plot(coverage.spectrum, coverage.lengths),
                "The spectrum of directions, and the spread of lengths",
            ),
        ]
    blocks.append(tag("p", trust(audit), class_="small"))
    return f"{_HEAD}\n{tag('title', title)}</head>\n{tag('body', *blocks)}</html>\n"
