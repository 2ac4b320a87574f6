"""How many comparisons are enough."""

import os
from pathlib import Path

from flint import fmpq

from verify.api.arguments import chance_option
from verify.api.files import InstanceLike, load, origin
from verify.api.fitting import Number
from verify.formats.matrices import exact_matrix, read_square_matrix
from verify.model import fields, limits
from verify.model.errors import InputError, within
from verify.results.sizes import SampleSizes
from verify.results.uniform_sizes import UniformSizes
from verify.studies.claims.sample_sizes import sample_sizes

_MOST_FEATURES = 10**6


def _share(n: int, mean: object, covariance: object) -> fmpq:
    if mean is None and covariance is None:
        return fmpq(1)
    from verify.studies.claims.domination import isotropic_share  # SciPy is slow to import.

    limits.REGION_FEATURES.enforce(n, "the option dimension")
    entries = mean.strip("[]() ").split(",") if isinstance(mean, str) else mean
    listed = [0] * n if entries is None else fields.sequence(entries, "the option mean", n)
    centre = [fields.rational(x, "the option mean") for x in listed]
    with within(origin(covariance) or "covariance"):
        if isinstance(covariance, str | os.PathLike):
            matrix = read_square_matrix(Path(covariance), n)
        else:
            unit = [[int(i == j) for j in range(n)] for i in range(n)]
            matrix = exact_matrix(unit if covariance is None else covariance, n)
        return isotropic_share(centre, matrix)


def _distance(epsilon: Number) -> fmpq:
    if (error := fields.positive(epsilon, "the option epsilon")) ** 2 >= 2:
        raise InputError("the option epsilon", "must be below sqrt(2), the distance at 90 degrees")
    return error


def bound(
    dimension: int,
    epsilon: Number,
    delta: Number,
    *,
    mean: object = None,
    covariance: object = None,
    levels: int | None = None,
    mislabel_rate: Number | None = None,
) -> SampleSizes:
    """How many noiseless comparisons bring the error below epsilon, with confidence 1 - delta.

    The differences c1 - c2 are isotropic, or Gaussian with this ``mean`` and ``covariance`` (a
    matrix or a file), or come from whole features between 0 and ``levels``. ``mislabel_rate``
    also asks for a size at which at most that share of new pairs is mislabelled.

    >>> sizes = bound(7, "1/10", "1/20")
    >>> sizes.thesis, sizes.any_consistent, sizes.max_margin, sizes.thesis_status
    (1276, 587, 369, 'enough')
    """
    n = fields.integer(dimension, "the option dimension", 2, _MOST_FEATURES)
    error, risk = _distance(epsilon), chance_option(delta, "delta")
    if levels is not None and (mean is not None or covariance is not None):
        raise InputError("the option levels", "cannot be combined with a Gaussian's parameters")
    if levels is not None:
        levels = fields.integer(levels, "the option levels", 1, 10**18)
        mislabel_rate = "1/20" if mislabel_rate is None else mislabel_rate
    share = _share(n, mean, covariance)
    rate = None if mislabel_rate is None else chance_option(mislabel_rate, "mislabel-rate")
    return sample_sizes(n, error, risk, share, levels, rate)


def bound_voters(
    instance: InstanceLike, delta: Number, epsilon: Number | None = None
) -> UniformSizes:
    """How many uniform comparisons make the Bradley-Terry reward PO, with confidence 1 - delta.

    With ``epsilon``, also how many bring the unit estimate that near to the limit's. Only the
    instance's voters and rule are used. What cannot be decided raises UndecidedError.

    >>> bound_voters("uniform-3-to-1", "1/20").po_status
    'enough'
    >>> bound_voters("uniform-parallel", "1/20").po is None
    True
    """
    from verify.studies.samples.needs import uniform_sizes  # SciPy is slow to import.

    error = None if epsilon is None else _distance(epsilon)
    risk, loaded = chance_option(delta, "delta"), load(instance)
    with within(origin(instance)):
        return uniform_sizes(loaded, risk, error)
