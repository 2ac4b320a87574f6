"""Which of the paper's hypotheses a loss is proved to meet."""

import sympy
from flint import arb

from verify.kernel.objective import is_proved_convex, make_loss
from verify.kernel.positivity import is_positive
from verify.model.loss_formulas import parse_loss
from verify.model.losses import HINGE, PLACKETT_LUCE, Loss
from verify.model.symbolic import X
from verify.solvers.algebra import to_sympy


def kinds_of(name: str) -> set[str]:
    """Both kinds are smooth, convex and bounded below, and rise at 0.

    Such a loss is not affine. So being analytic, it is strictly convex.
    """
    loss = make_loss(name, {})  # It refuses a formula that does not rise at 0.
    if loss in (HINGE, PLACKETT_LUCE) or not is_proved_convex(loss) or not _is_bounded_below(loss):
        return set()
    rises = is_positive(loss.formula.first, strictly=True) if loss.formula else loss.increasing
    return {"strictly convex", "increasing"} if rises else {"strictly convex"}


def _is_bounded_below(loss: Loss) -> bool:
    """For a convex loss that rises at 0. Unless it falls somewhere, SymPy's limit decides."""
    if loss.formula is None:  # No named loss is ever negative.
        return True
    if any(loss.slope(-(arb(2) ** power)) < 0 for power in range(64)):
        return True
    value = to_sympy(parse_loss(loss.name, ()).evaluate({"x": X}))
    (x,) = value.free_symbols
    try:
        limit = sympy.limit(value, x, -sympy.oo)
    except (NotImplementedError, sympy.PoleError):
        return False
    return limit == sympy.oo or bool(limit.is_number and limit.is_real)
