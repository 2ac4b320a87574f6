"""Keeping BLAS on one thread. Its threads cost more than they save on many small products."""

from contextlib import AbstractContextManager

from scipy import linalg  # noqa: F401  (SciPy has a BLAS of its own, which must be loaded by now.)
from threadpoolctl import ThreadpoolController

_pools = ThreadpoolController()


def one_thread() -> AbstractContextManager[object]:
    limit: AbstractContextManager[object] = _pools.limit(limits=1, user_api="blas")
    return limit
