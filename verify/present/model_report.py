"""A learned model in words."""

from verify.formats.models import Model
from verify.present.text import columns, shown


def estimator_in_words(model: Model) -> str:
    return "mean, sampled and so approximate" if model.approximate else model.estimator


def estimate_lines(model: Model) -> list[str]:
    named = zip(model.features, model.estimate, strict=True)
    rows = [(shown(name), f"{x: .6g}") for name, x in named]
    return [f"Estimate ({estimator_in_words(model)}):", *columns(rows)]
