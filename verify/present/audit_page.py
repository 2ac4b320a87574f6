"""An audit as one HTML page. All text passes through ``_tag``, which escapes it."""

from base64 import b64encode
from html import escape

from verify.formats.titles import AXIOM_WORDS
from verify.present.audit_figures import coverage_plot, margin_plot
from verify.present.audit_report import (
    CAUSES,
    REMEDIES,
    coverage_lines,
    evidence,
    margin_text,
    repeated,
    single_voter_note,
    trust,
)
from verify.present.headlines import headline
from verify.present.report import direction_lines, summary
from verify.present.terms import is_given, rule_in_words
from verify.present.text import counted, shown
from verify.results.audits import Audit, AxiomAudit, Explanation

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


class _Markup(str):
    """Text that is already HTML."""


def _tag(name: str, *content: str, style: str = "") -> _Markup:
    inside = "".join(part if isinstance(part, _Markup) else escape(part) for part in content)
    opening = f'{name} class="{escape(style)}"' if style else name
    return _Markup(f"<{opening}>{inside}</{name}>" + "\n" * (name not in ("b", "span")))


def _image(svg: bytes, words: str) -> _Markup:
    return _Markup(
        f'<img alt="{escape(words)}" src="data:image/svg+xml;base64,{b64encode(svg).decode()}">'
    )


def _table(header: list[str], rows: list[list[str]]) -> _Markup:
    body = (_tag("tr", *(_tag("td", cell) for cell in row)) for row in rows)
    return _tag(
        "div", _tag("table", _tag("tr", *(_tag("th", x) for x in header)), *body), style="scroll"
    )


def _violations(entries: tuple[Explanation, ...]) -> _Markup:
    rows = [
        [
            shown(e.winner),
            shown(e.loser),
            _tag("span", margin_text(e), style="number"),
            e.cause,
            _tag("span", evidence(e, _MOST_PAIRS), style="small"),
        ]
        for e in entries
    ]
    return _table(["Preferred", "Over", "Margin", "Cause", "Evidence"], rows)


def _overview(audit: Audit) -> _Markup:
    rows = []
    for name, part in audit.axioms.items():
        result = part.result
        share = (
            f"{result.violation_count or 0:,} of {result.demanded_count:,}"
            if result.demanded_count and result.verdict != "no-minimiser"
            else ""
        )
        causes = ", ".join(f"{cause} {count:,}" for cause, count in part.causes.items())
        rows.append(
            [
                AXIOM_WORDS[name].title,
                _tag("span", result.verdict, style=result.verdict),
                share,
                causes,
            ]
        )
    if audit.space is not None:
        verdict = audit.space.verdict
        rows.append(
            ["Pareto optimality in all directions", _tag("span", verdict, style=verdict), "", ""]
        )
    return _table(["Axiom", "Verdict", "Pairs that fail", "Causes"], rows)


def _axiom(name: str, part: AxiomAudit, top: int, same: str | None) -> list[_Markup]:
    blocks = [_tag("h2", AXIOM_WORDS[name].title), _tag("p", headline(part.result))]
    if same is not None:
        return [
            *blocks,
            _tag("p", f"They are the violations listed under {AXIOM_WORDS[same].title}."),
        ]
    causes = (
        _tag(
            "li",
            _tag("b", f"{cause.capitalize()} ({count:,})"),
            f": {CAUSES[cause]}. {REMEDIES[cause]}",
        )
        for cause, count in part.causes.items()
    )
    blocks += [_tag("ul", *causes)] if part.explanations else []
    if part.margins:
        blocks.append(
            _image(margin_plot(part.margins, AXIOM_WORDS[name].noun), "A histogram of the margins")
        )
    worst, rest = part.explanations[:top], part.explanations[top:]
    blocks += [_violations(worst)] if worst else []
    if rest:
        cut = f" (the first {_MOST_ROWS:,}; --json lists all)" if rest[_MOST_ROWS:] else ""
        title = _tag("summary", f"{counted(len(rest), 'more violation')}{cut}")
        blocks.append(_tag("details", title, _violations(rest[:_MOST_ROWS])))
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
        _tag("h1", title),
        _tag("p", f"{sizes}. {subject}: {rule_in_words(instance)}."),
        _overview(audit),
    ]
    assumed = dict.fromkeys(
        x for p in audit.axioms.values() for r in (p.result, p.optimum) if r for x in r.assumptions
    )
    if notes := [*single_voter_note(audit), *(f"Assumed, not proved: {x}." for x in assumed)]:
        blocks.append(_tag("p", " ".join(notes), style="note"))
    for name, part in audit.axioms.items():
        blocks += _axiom(name, part, top, repeated(audit, name))
    if audit.space is not None:
        words = " ".join([headline(audit.space), *direction_lines(audit.space)])
        blocks += [_tag("h2", "In all directions"), _tag("p", words)]
    if audit.extra is not None:
        blocks += [_tag("h2", "Beyond this data"), *(_tag("p", x) for x in summary(audit.extra))]
    if (coverage := audit.coverage) is not None:
        blocks += [
            _tag("h2", "Distance from uniform data"),
            _tag(
                "p",
                "Comparisons spread evenly over all directions make a linear reward PO. ",
                " ".join(coverage_lines(coverage)),
            ),
            _image(
                coverage_plot(coverage.spectrum, coverage.lengths),
                "The spectrum of directions, and the spread of lengths",
            ),
        ]
    blocks.append(_tag("p", trust(audit), style="small"))
    return f"{_HEAD}\n{_tag('title', title)}</head>\n{_tag('body', *blocks)}</html>\n"
