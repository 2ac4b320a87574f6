"""The cheapest choice of items that meets every given set: an integer program for HiGHS."""

from collections.abc import Collection, Sequence

from verify.solvers.interrupts import interruptible


class Covering:
    def __init__(self, costs: Sequence[int]) -> None:
        self.costs = costs
        self.sets: dict[frozenset[int], None] = {}

    def require(self, items: Collection[int]) -> None:
        self.sets[frozenset(items)] = None

    def solve(self, seconds: float) -> tuple[set[int], float]:
        """The best choice found in the time, and the solver's lower bound on its cost."""
        import pyomo.environ as pyo  # Slow to import.
        from pyomo.contrib.appsi.solvers import Highs

        used = sorted(set().union(*self.sets))
        if not used:
            return set(), 0
        model = pyo.ConcreteModel()
        model.chosen = pyo.Var(used, domain=pyo.Binary)
        model.cost = pyo.Objective(expr=sum(self.costs[i] * model.chosen[i] for i in used))
        model.met = pyo.ConstraintList()
        for items in self.sets:
            model.met.add(sum(model.chosen[i] for i in sorted(items)) >= 1)
        solver = Highs()
        solver.config.time_limit, solver.config.mip_gap = seconds, 0
        solver.config.load_solution = False
        with interruptible():
            result = solver.solve(model)
        bound = max(result.best_objective_bound or 0, 0)
        if result.best_feasible_objective is None:
            return set(), bound
        solver.load_vars()
        return {i for i in used if model.chosen[i].value > 0.5}, bound
