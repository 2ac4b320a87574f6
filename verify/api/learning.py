"""Learning a preference vector from comparisons, and using it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, TypeAlias, Unpack

from verify.analysis.cutting_planes import model_of, tolerant_model
from verify.analysis.evaluation import Evaluation, evaluation
from verify.analysis.prediction import Prediction, predictions
from verify.api.arguments import require_known, seconds_option, seed_option
from verify.api.files import FilePath, InstanceLike, load_model, origin
from verify.api.importing import PairsOptions, TableLike, pairs_layout, table_source
from verify.api.regions import Region, load_region
from verify.formats.comparisons import Samples, read_samples
from verify.formats.frames import is_frame
from verify.formats.layout import PairsLayout
from verify.formats.models import ESTIMATORS, Model
from verify.formats.tables import TableOptions
from verify.model import fields
from verify.model.errors import InputError, LimitError, UndecidedError, within
from verify.model.system import scaled
from verify.present.region_report import rows_named
from verify.prove.regions.analysis import Analysis
from verify.prove.regions.rows import Rows

ModelLike: TypeAlias = Model | Mapping[str, Any] | FilePath


def learn(
    data: Region | InstanceLike | TableLike | None = None,
    *,
    estimator: str = "mean",
    tolerate: bool = False,
    time: float = 20,
    seed: int = 0,
    strict: bool = False,
    **options: Unpack[PairsOptions],
) -> Model:
    """Pick a vector from the region of a pairs table or an instance, or from a Region.

    Rows that contradict each other are an InputError. With ``tolerate``, as few are dropped
    as can be found in ``time`` seconds.

    >>> from verify import feasible_region
    >>> [round(x, 4) for x in learn(feasible_region([[0, 1], [1, -1]])).estimate]
    [0.9239, 0.3827]
    """
    require_known(options, PairsOptions.__optional_keys__)
    settings = learning_options(estimator, time, seed)
    region = data if isinstance(data, Region) else load_region(data, strict=strict, **options)
    return learned(region, origin(data), settings, tolerate)


def learning_options(estimator: str, time: float, seed: int) -> tuple[str, float, int]:
    fields.choice(estimator, "the option estimator", ESTIMATORS)
    return estimator, seconds_option(time), seed_option(seed)


def learned(
    region: Region,
    place: str,
    settings: tuple[str, float, int],
    tolerate: bool,
    weights: Sequence[Fraction] | None = None,
) -> Model:
    (estimator, seconds, seed), analysis = settings, region._analysis
    if not analysis.constraints.comparisons:
        raise InputError(place, "learning needs comparisons, and these are inequalities")
    conflict = region.certify("status").conflict
    if conflict is not None and not tolerate:
        remedy = "--tolerate drops as few rows as it can, and 'axiomcert region' shows the conflict"
        raise InputError(place, f"{rows_named(conflict)} contradict each other; {remedy}")
    try:
        if conflict is None:
            return model_of(analysis, estimator, seed)
        return tolerant_model(analysis, estimator, seed, seconds, weights)
    except LimitError as error:
        raise UndecidedError(f"the {estimator} is {error.reason}; try another estimator") from None


def _samples(
    model: Model, pairs: TableLike, layout: PairsLayout, table: TableOptions | None
) -> Samples:
    if hasattr(pairs, "__array__") and not is_frame(pairs):
        raise InputError("pairs", "expected a table; CuttingPlaneLearner takes arrays")
    with within(origin(pairs)):
        return read_samples(table_source(pairs), replace(layout, features=model.features), table)


def tie_option(tie_label: object) -> int:
    return fields.integer(tie_label, "the option tie-label", 0, 1)


def predict_samples(model: Model, samples: Samples, tie_label: int) -> tuple[Prediction, ...]:
    region, rows = Analysis(Rows.of(model.constraints)), [x for x, _ in samples.differences]
    return tuple(predictions(region, scaled(model.direction)[0], rows, tie_option(tie_label)))


def predict(
    model: ModelLike,
    pairs: TableLike | None = None,
    *,
    tie_label: int = 0,
    chosen: object = None,
    rejected: object = None,
    table: TableOptions | None = None,
) -> tuple[Prediction, ...]:
    """A label for each row of a pairs table. Its columns are matched to the features by name."""
    model = load_model(model)
    samples = _samples(
        model, pairs, PairsLayout(labels=(), weight="", chosen=chosen, rejected=rejected), table
    )
    return predict_samples(model, samples, tie_label)


def evaluate(
    model: ModelLike,
    pairs: TableLike | None = None,
    *,
    tie_label: int = 0,
    **options: Unpack[PairsOptions],
) -> Evaluation:
    """Compare the model's labels with those of a pairs table."""
    model, tie_label = load_model(model), tie_option(tie_label)
    layout = pairs_layout(**options)
    if layout.features not in (None, list(model.features)):
        raise InputError("the option features", f"the model has {', '.join(model.features)}")
    samples = _samples(model, pairs, layout, options.get("table"))
    if any(count.denominator != 1 for count in samples.counts or ()):
        reason = 'an evaluation counts rows, so it needs whole counts; or pass --weight ""'
        raise InputError(origin(pairs), reason)
    direction, counts = scaled(model.direction)[0], list(map(int, samples.counts or ()))
    return evaluation(direction, samples.differences, samples.labels, tie_label, counts)
