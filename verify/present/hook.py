"""Which function shows which class. ``model.display`` leads here."""

from pkgutil import resolve_name
from typing import Any

_NOTEBOOK = "views:as_html"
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
    "RelationsResult": {"text": "report:describe_relations"},
    "Audit": {"text": "audit_report:describe_audit", "html": "audit_page:page"},
    "Repair": {"text": "repair_report:describe_repair"},
    "ModelComparison": {"text": "comparison_report:describe_comparison"},
    "SampleSizes": {"text": "bound_report:describe_sizes"},
    "UniformSizes": {"text": "uniform_report:describe_uniform_sizes"},
    "ExperimentResult": {"text": "experiment_report:describe_experiment"},
}


def display(value: object, form: str, **options: Any) -> str:
    name = next(kind.__name__ for kind in type(value).__mro__ if kind.__name__ in _SHOWN_BY)
    return str(resolve_name(f"verify.present.{_SHOWN_BY[name][form]}")(value, **options))
