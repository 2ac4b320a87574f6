"""The cutting-plane learner: from the region of the comparisons to a model."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from verify.analysis.estimators import estimate, is_sampled
from verify.analysis.prediction import essential_rows
from verify.analysis.tolerance import fewest_to_drop
from verify.formats.models import Model
from verify.prove.regions.analysis import Analysis
from verify.prove.regions.rows import Rows
from verify.solvers.threads import one_thread

_log = logging.getLogger(__name__)


def model_of(region: Analysis, estimator: str, seed: int) -> Model:
    _log.info("Working out the estimate")
    with one_thread():
        direction = estimate(region, estimator, seed)
    return Model(
        estimator,
        is_sampled(region, estimator),
        tuple(map(Fraction, direction)),
        essential_rows(region),
        len(region.rows.floats),
    )


def tolerant_model(
    region: Analysis, estimator: str, seed: int, seconds: float, weights: Sequence[Fraction] | None
) -> Model:
    """The model of an empty region's rows, less as little weight as can be found in the time."""
    with one_thread():
        dropped, bound = fewest_to_drop(region.constraints, seconds, seed, weights)
    system, gone = region.rows.system, set(dropped)
    blank = ((0,) * len(system.features), 1)
    rows = tuple(blank if i in gone else row for i, row in enumerate(system.rows, start=1))
    model = model_of(
        Analysis(Rows.of(replace(system, rows=rows)), region.most.most), estimator, seed
    )
    return replace(model, dropped=tuple(dropped), dropped_at_least=bound)
