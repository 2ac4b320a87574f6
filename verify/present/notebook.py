"""What a notebook shows of the results that are no single verdict. ``views`` shows those."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import islice

from verify.analysis.evaluation import Evaluation
from verify.analysis.prediction import Prediction
from verify.formats.models import Model
from verify.formats.titles import AXIOM_WORDS
from verify.present.blocks import Table
from verify.present.markup import Markup, html_text, preformatted, tag
from verify.present.model_report import estimator_in_words
from verify.present.search_report import effort
from verify.present.text import counted
from verify.present.views import as_html
from verify.results.audits import Audit
from verify.results.repairs import Repair
from verify.results.runs import ExportResult, SearchResult

_ROWS = 20


def listing(caption: str, header: Sequence[str], rows: Sequence[Iterable[str]]) -> Table:
    cells = [[[cell] for cell in row] for row in islice(rows, _ROWS)]
    return Table("", [caption], [[title] for title in header], cells, len(rows) - len(cells))


def card(caption: str, facts: Mapping[str, object], *remarks: str) -> str:
    """A table of the facts that are not None."""
    rows = [(name, str(value)) for name, value in facts.items() if value is not None]
    return html_text([listing(caption, ("", ""), rows)], None, remarks)


def _stacked(*parts: str) -> str:
    return str(tag("div", *map(Markup, parts)))


def report_html(result: object) -> str:
    """The words of the command, with all their caveats."""
    return str(preformatted(str(result)))


def audit_html(audit: Audit) -> str:
    rows = [
        (
            AXIOM_WORDS[name].title,
            part.result.verdict,
            ", ".join(f"{cause} {count:,}" for cause, count in part.causes.items()),
        )
        for name, part in audit.axioms.items()
    ]
    overview = listing("Audit", ("axiom", "verdict", "causes of the violations"), rows)
    return _stacked(html_text([overview], None, ()), report_html(audit))


def repair_html(repair: Repair) -> str:
    facts = {"outcome": repair.outcome, "method": repair.method, "before": repair.before.verdict}
    return _stacked(card("Repair", facts), report_html(repair))


def search_html(found: SearchResult) -> str:
    words = preformatted(effort(found))
    return _stacked(words, *([] if found.result is None else [as_html(found.result)]))


def _estimate(model: Model) -> Table:
    rows = [(name, f"{x:.6g}") for name, x in zip(model.features, model.estimate, strict=True)]
    return listing(f"Estimate ({estimator_in_words(model)})", ("feature", "weight"), rows)


def model_html(model: Model) -> str:
    dropped = f", of which {len(model.dropped):,} were dropped" * bool(model.dropped)
    source = f"Learned from {counted(model.row_count, 'row')}{dropped}. It has no certificate."
    answers = [listing("Answers", ("preferred", "over"), model.answers)] * bool(model.answers)
    return html_text([_estimate(model), *answers], None, [source])


def learner_html(state: str, model: Model | None) -> str:
    return _stacked(html_text([], None, [state]), *([] if model is None else [model_html(model)]))


def evaluation_html(found: Evaluation) -> str:
    rates: dict[str, Fraction | None] = {"accuracy": found.accuracy}
    if found.balanced_accuracy is not None:  # Otherwise one side won every row.
        rates |= {
            "precision, for the second side": found.precision,
            "recall, for the second side": found.recall,
            "balanced accuracy": found.balanced_accuracy,
            "ROC AUC": found.roc_auc,
        }
    rows = [(name, "undefined" if x is None else f"{float(x):.4f}") for name, x in rates.items()]
    counts = [
        ("first won", f"{found.tn:,}", f"{found.fp:,}"),
        ("second won", f"{found.fn:,}", f"{found.tp:,}"),
    ]
    tables = [
        listing("Evaluation", ("rate", "value"), rows),
        listing("Rows", ("", "predicted first", "predicted second"), counts),
    ]
    dropped = f"Dropped: {counted(found.dropped_count, 'row')}."
    return html_text(tables, None, [dropped] * bool(found.dropped_count))


def prediction_html(found: Prediction) -> str:
    winner = ("first", "second")[found.label] + " (a tie)" * found.tie
    agrees = "yes" if found.forced else "no"
    return card("Prediction", {"winner": winner, "the whole region agrees": agrees})


def export_html(done: ExportResult) -> str:
    state = "a verdict or a part is missing" if done.partial else None
    return card("Export", {"written to": done.path, "partial": state}, *done.notes)
