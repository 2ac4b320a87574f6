"""An audit as one HTML page."""

from collections.abc import Mapping, Sequence

from verify.analysis.breakdowns import Breakdown, Excerpt, Share
from verify.formats.titles import AXIOM_WORDS
from verify.present.audit_figures import coverage_plot, margin_plot
from verify.present.audit_report import (
    assumed,
    axiom_headline,
    cause_counts,
    cause_name,
    cause_text,
    coverage_lines,
    evidence,
    margin_text,
    optimum_count,
    optimum_note,
    repeated,
    share_rows,
    single_voter_note,
    trust,
)
from verify.present.headlines import headline
from verify.present.markup import Markup, image, table, tag
from verify.present.ratings import Ratings
from verify.present.report import direction_lines, summary
from verify.present.terms import is_given, rule_in_words
from verify.present.text import brief, counted, shown
from verify.results.audits import Audit, Explanation
from verify.results.verdicts import Result

_MOST_ROWS, _MOST_PAIRS, _MOST_SHARES, _MOST_LETTERS = 1_000, 8, 10, 10_000
_NO_TEXTS = Excerpt((), {}, {}, {})
_HEAD = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #1c1c1c; background: #fff;
       max-width: 68rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word; }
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
.shares { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(24rem, 100%), 1fr));
          gap: 1.2rem 2.5rem; margin: 1rem 0 2rem; }
progress { width: 5rem; accent-color: #b3261e; }
.pairs { table-layout: fixed; min-width: 40rem; } .pairs th:nth-child(-n+2) { width: 32%; }
.pairs td { padding: .4rem .8rem .7rem .4rem; } .pairs th { padding-left: .4rem; }
.context td { background: #f3f4f6; border: 0; padding-bottom: .4rem; }
.text { white-space: pre-wrap; overflow-y: auto; }
@media screen { .text { max-height: 15em; } .context .text { max-height: 7.5em; } }
</style>"""


def _table(header: list[str], rows: list[list[str]]) -> Markup:
    return tag("div", table(header, rows), class_="scroll")


def _quoted(texts: Mapping[str, str], *, titled: bool) -> list[Markup]:
    return [
        tag("div", *[tag("b", f"{title}: ")] * titled, _cut(text), class_="text", dir="auto")
        for title, text in texts.items()
        if text or not titled
    ]


def _cut(text: str) -> str:
    rest = len(text) - _MOST_LETTERS
    return (
        f"{text[:_MOST_LETTERS]} [and {rest:,} more characters]" if rest > 0 else text or "(empty)"
    )


def _side(name: str, texts: Mapping[str, str]) -> Markup:
    """Without a table of details, the name may itself be the whole text."""
    if not texts:
        return tag("td", *_quoted({"": name}, titled=False))
    label = [] if name in texts.values() else [tag("div", brief(name), class_="small")]
    return tag("td", *_quoted(texts, titled=len(texts) > 1), *label)


def _violation(entry: Explanation, excerpt: Excerpt, ratings: Ratings) -> Markup:
    rows = ", ".join(map(str, excerpt.rows[:_MOST_PAIRS])) + ", ..." * (
        len(excerpt.rows) > _MOST_PAIRS
    )
    notes = [evidence(entry, _MOST_PAIRS), rows and f"row{'s' * bool(excerpt.rows[1:])} {rows}"]
    finding = tag(
        "td",
        tag("div", tag("b", margin_text(entry)), f", {cause_name(entry)}"),
        *(tag("div", note, class_="small") for note in notes if note),
    )
    votes = tag(
        "td", *(tag("div", x, class_="small") for x in ratings.of(entry.winner, entry.loser))
    )
    shared = _quoted(excerpt.shared, titled=True)
    context = [tag("tr", tag("td", *shared, colspan="4"), class_="context")] if shared else []
    sides = _side(entry.winner, excerpt.winner), _side(entry.loser, excerpt.loser)
    return tag("tbody", *context, tag("tr", *sides, votes, finding))


def _violations(audit: Audit, entries: Sequence[Explanation], ratings: Ratings) -> Markup:
    header = ("A: the voters prefer", "B: over", "Voters", "Margin and cause")
    bodies = (
        _violation(e, audit.excerpts.get((e.winner, e.loser), _NO_TEXTS), ratings) for e in entries
    )
    head = tag("thead", tag("tr", *(tag("th", title) for title in header)))
    return tag("div", tag("table", head, *bodies, class_="pairs"), class_="scroll")


def _breakdown(breakdown: Breakdown) -> Markup:
    rows = [
        [brief(value), tag("span", count, class_="number"), _bar(share, percent)]
        for (value, count, percent), share in zip(
            share_rows(breakdown), breakdown.shares, strict=True
        )
    ]
    header = [breakdown.title, "Pairs that fail", "Share"]
    blocks = [_table(header, rows[:_MOST_SHARES])]
    if rest := rows[_MOST_SHARES:]:
        blocks.append(_folded(len(rest), "more value", _table(header, rest[:_MOST_ROWS])))
    return tag("div", *blocks)


def _bar(share: Share, percent: str) -> Markup:
    meter = tag("progress", value=str(share.violation_count), max=str(share.demanded_count))
    return tag("span", meter, percent, class_="number")


def _folded(count: int, noun: str, content: Markup) -> Markup:
    cut = f" (the first {_MOST_ROWS:,}; --json lists all)" if count > _MOST_ROWS else ""
    return tag("details", tag("summary", f"{counted(count, noun)}{cut}"), content)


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
        causes = ", ".join(f"{cause} {count:,}" for cause, count in cause_counts(part))
        rows.append([AXIOM_WORDS[name].title, verdict(part.result), _failing(part.result), causes])
    if audit.space is not None:
        rows.append(["Pareto optimality in all directions", verdict(audit.space), "", ""])
    return _table(["Axiom", "Verdict", "Pairs that fail", "Causes"], rows)


def _axiom(audit: Audit, name: str, top: int, ratings: Ratings) -> list[Markup]:
    part = audit.axioms[name]
    verdict = " ".join([axiom_headline(name, part.result), *optimum_count(part)])
    blocks = [tag("h2", AXIOM_WORDS[name].title), tag("p", verdict)]
    if (same := repeated(audit, name)) is not None:
        return [
            *blocks,
            tag("p", f"They are the violations listed under {AXIOM_WORDS[same].title}."),
        ]
    causes = (
        tag(
            "li",
            tag("b", f"{cause.capitalize()} ({count:,})"),
            f": {cause_text(audit, cause)}",
        )
        for cause, count in cause_counts(part)
    )
    blocks += [tag("ul", *causes)] if part.explanations else []
    if part.margins:
        blocks.append(
            image(margin_plot(part.margins, AXIOM_WORDS[name].noun), "A histogram of the margins")
        )
    if part.breakdowns:
        blocks.append(tag("div", *map(_breakdown, part.breakdowns), class_="shares"))
    worst, rest = part.explanations[:top], part.explanations[top:]
    blocks += [_violations(audit, worst, ratings)] if worst else []
    if rest:
        listed = _violations(audit, rest[:_MOST_ROWS], ratings)
        blocks.append(_folded(len(rest), "more violation", listed))
    return blocks


def page(audit: Audit, top: int) -> str:
    first = next(iter(audit.axioms.values())).result
    instance = audit.instance or first.instance
    title = f"Audit of {shown(instance.name)}" if instance.name else "Audit of a reward model"
    data = "" if audit.trained_on is None else f" of {shown(audit.trained_on)}"
    subject = [f"The optimum{data} is judged: {rule_in_words(first.instance)}."]
    if is_given(first):
        subject = ["The given model is judged.", *optimum_note(audit)]
    sizes = counted(len(instance.candidates), "candidate")
    sizes += f", {counted(len(instance.voters), 'voter')}"
    blocks = [
        tag("h1", title),
        tag("p", " ".join([f"{sizes}.", *subject])),
        _overview(audit),
    ]
    if notes := [*single_voter_note(audit), *assumed(audit)]:
        blocks.append(tag("p", " ".join(notes), class_="note"))
    ratings = Ratings(instance)
    for name in audit.axioms:
        blocks += _axiom(audit, name, top, ratings)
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
                " ".join(coverage_lines(coverage, audit.trained_on)),
            ),
            image(
                coverage_plot(coverage.spectrum, coverage.lengths),
                "The spectrum of directions, and the spread of lengths",
            ),
        ]
    blocks.append(tag("p", trust(audit), class_="small"))
    return f"{_HEAD}\n{tag('title', title)}</head>\n{tag('body', *blocks)}</html>\n"
