"""The whole set of minimisers of the hinge loss, by duality (Lemma 5 of docs/soundness.md)."""

from collections.abc import Sequence

from verify.kernel import witness
from verify.kernel.findings import Findings, satisfied
from verify.kernel.problem import Problem
from verify.kernel.profile import dot
from verify.kernel.stationary import exact_minimiser
from verify.kernel.witness import require
from verify.model import fields
from verify.model.losses import HINGE
from verify.model.symbolic import ONE, ZERO, Real, sign, total


def check_face(problem: Problem, given: object) -> Findings:
    """No ridge, and no bound that bites: the minimisers may disagree."""
    keys = fields.record(given, "witness", ["theta", "kinks", "points", "bounds"])
    require(problem.loss is HINGE and problem.ridge == 0, "kind", "needs the hinge and no ridge")
    centre = exact_minimiser(problem, keys, ZERO)
    require(centre.inside, "witness.theta", "is not strictly inside the norm bound")
    sides = [sign(1 + x) for x in centre.arguments]
    kinks = [j for j, side in enumerate(sides) if side == 0]
    strict = all(sign(centre.slopes[j] * (1 - centre.slopes[j])) > 0 for j in kinks)
    require(strict, "witness.kinks", "every slope at the kink must be strictly between 0 and 1")
    fixed = [problem.pairs[j] for j in kinks]

    listed = fields.sequence(keys["points"], "witness.points")
    points = [centre.arguments, *(_point_on_face(problem, sides, entry) for entry in listed)]
    margins = {j: [-arguments[j] for arguments in points] for j in problem.demanded}
    constant = problem.features.spanned(fixed, [problem.pairs[j] for j in problem.demanded])
    ceilings = {j: margins[j][0] for j, same in zip(margins, constant, strict=True) if same}
    least = {j: 0 if j in problem.may_tie else 1 for j in margins}  # The sign that is demanded.
    always_met = {j for j in margins if sides[j] < 0}
    always_met |= {j for j in ceilings if sign(ceilings[j]) >= least[j]}
    always_some_fails = False
    for entry in fields.sequence(keys["bounds"], "witness.bounds"):
        factors, ceiling = _dual_bound(problem, sides, entry)
        (j, factor), *others = factors.items()
        if not others and factor == 1:
            ceilings[j] = ceiling
        if not others and factor == -1 and -sign(ceiling) >= least[j]:
            always_met.add(j)
        if all(sign(c) > 0 for c in factors.values()):
            always_some_fails |= sign(ceiling) < max(least[k] for k in factors)

    met = {j: [sign(margin) >= least[j] for margin in margins[j]] for j in margins}
    violations = {
        j: ceiling
        for j, ceiling in ceilings.items()
        if sign(ceiling) < least[j] and any(sign(ceiling - margin) == 0 for margin in margins[j])
    }
    undecided = [j for j in margins if j not in violations and not any(met[j])]
    all_met = [all(met[j][i] for j in met) for i in range(len(points))]
    if violations or always_some_fails:
        verdict = "violated"
    elif always_met == set(margins):
        verdict = satisfied(problem)
    else:
        verdict = "ambiguous" if any(all_met) and not all(all_met) else "undecided"
    return Findings(verdict, centre.optimum(problem, fixed), violations, undecided)


def _point_on_face(problem: Problem, sides: Sequence[int], given: object) -> list[Real]:
    """Check that a point is a minimiser, and give its a_j . theta."""
    theta = witness.point(problem, given, "witness.points")
    inside = problem.bound is None or sign(problem.bound**2 - dot(theta, theta)) >= 0
    require(inside, "witness.points", "a point is outside the norm bound")
    arguments = problem.exact_arguments(theta)
    on_face = all(sign(1 + x) in (0, side) for x, side in zip(arguments, sides, strict=True))
    require(on_face, "witness.points", "a point is not a minimiser")
    return arguments


def _dual_bound(
    problem: Problem, sides: Sequence[int], given: object
) -> tuple[dict[int, Real], Real]:
    """A weighted sum of demanded margins, and a number that it exceeds at no minimiser."""
    place = "witness.bounds"
    keys = fields.record(given, place, ["margins", "multipliers", "residual"])
    factors = witness.sparse(problem, keys["margins"], place)
    demanded = bool(factors) and factors.keys() <= set(problem.demanded)
    require(demanded, place, "must be about demanded pairs")
    multipliers = witness.sparse(problem, keys["multipliers"], place)
    signed = all(sign(z) * sides[j] >= 0 for j, z in multipliers.items())
    require(signed, place, "a multiplier has the wrong sign")
    terms = [*multipliers.items(), *((j, -ONE * c) for j, c in factors.items())]
    rest = problem.features.combine(problem.combination(terms))
    residual = witness.real(keys["residual"], place)
    covered = sign(residual) >= 0 and sign(residual * residual - dot(rest, rest)) >= 0
    require(covered, place, "the multipliers leave more than the stated residual")
    require(problem.bound is not None or residual == 0, place, "a residual needs a norm bound")
    return factors, total(multipliers.values()) + residual * (problem.bound or ZERO)
