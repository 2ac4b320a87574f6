"""Which function shows which class. ``model.display`` leads here."""

import sys
from pkgutil import resolve_name
from typing import Any

from verify.model import fields
from verify.model.symbolic import TURN

_NOTEBOOK = "views:as_html"
_REPORT = "notebook:report_html"
_SHOWN_BY = {
    "Instance": {"html": _NOTEBOOK},
    "Result": {"text": "report:describe", "html": _NOTEBOOK},
    "RegionResult": {"text": "region_report:describe_region", "html": _NOTEBOOK},
    "NetworkResult": {"text": "network_report:describe_network", "html": _NOTEBOOK},
    "Leaderboard": {
        "text": "leaderboard_report:describe_leaderboard",
        "csv": "leaderboard_report:leaderboard_csv",
        "html": _NOTEBOOK,
    },
    "RelationsResult": {"text": "report:describe_relations", "html": _NOTEBOOK},
    "Audit": {
        "text": "audit_report:describe_audit",
        "html": "audit_page:page",
        "notebook": "notebook:audit_html",
    },
    "Repair": {"text": "repair_report:describe_repair", "html": "notebook:repair_html"},
    "SampleSizes": {"text": "bound_report:describe_sizes", "html": _REPORT},
    "ExperimentResult": {"text": "experiment_report:describe_experiment", "html": _REPORT},
    "SearchResult": {"html": "notebook:search_html"},
    "ExportResult": {"html": "notebook:export_html"},
    "Model": {"html": "notebook:model_html"},
    "Evaluation": {"html": "notebook:evaluation_html"},
    "Prediction": {"html": "notebook:prediction_html"},
    "ModelComparison": {"text": "comparison_report:describe_comparison", "html": _REPORT},
    "UniformSizes": {"text": "uniform_report:describe_uniform_sizes", "html": _REPORT},
}


def display(value: object, form: str, **options: Any) -> str:
    name = next(kind.__name__ for kind in type(value).__mro__ if kind.__name__ in _SHOWN_BY)
    if options.get("top") is not None:
        options["top"] = fields.integer(options["top"], "the argument top", 0, sys.maxsize)
    with TURN:
        return str(resolve_name(f"verify.present.{_SHOWN_BY[name][form]}")(value, **options))
