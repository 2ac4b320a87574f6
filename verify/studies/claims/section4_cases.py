"""Claims 1 to 3 of the paper on one case of its construction."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain, combinations, combinations_with_replacement, pairwise
from math import ceil, floor, prod

from flint import arb, arb_mat, ctx, fmpq

from verify.formats.documents import number_form
from verify.kernel.enclosure import Curvature
from verify.kernel.problem import Problem
from verify.kernel.profile import Pair, Profile
from verify.kernel.ranges.cover import varying
from verify.kernel.ranges.span import Span
from verify.kernel.rank import rank
from verify.kernel.vectors import ball_inverse, dot
from verify.model.certificate import Certificate
from verify.model.instance import Instance, Rule, Voter
from verify.model.question import Question, Range
from verify.model.rationals import to_fmpq
from verify.model.symbolic import NAME, ONE, ZERO, ball, sign
from verify.prove import proposal
from verify.results.verdicts import Enclosure, enclosure_from
from verify.studies.claims.polynomial import Construction
from verify.studies.claims.statement import Relation, Run, certified, insist

BEST = (-1, -1)  # The coefficients of x and y in the polynomial that is said to be optimal.
_NEAR = Fraction(1, 10**10)
_SHOWN_DELTA = Fraction(1, 1000)


def stated_rankings(size: int) -> tuple[list[int], list[int], list[int]]:
    """Those of the majority, the minority and -x - y, best first."""
    downward = list(range(size - 1, 1, -1))
    return [*downward, 0, 1], list(range(size)), [*downward, 1, 0]


def _rewards(case: Construction) -> list[Enclosure]:
    """r*_1 to r*_m."""
    rewards = case.optimum.claim["rewards"].values()
    insist(None not in rewards, "r* is unique")
    return list(map(enclosure_from, rewards))


def is_the_free_optimum(case: Construction) -> None:
    """r* was fitted to the two stated rankings, with c0 put on c1, which comes first."""
    fitted = case.optimum.input
    size = case.degree * (case.degree + 1) + 2
    weights: dict[tuple[int, int], fmpq] = {}
    shares = (case.alpha, 1 - case.alpha)
    for share, best_first in zip(shares, stated_rankings(size)[:2], strict=True):
        places = [max(i, 1) - 1 for i in best_first]
        for (winner, loser), count in Counter(combinations(places, 2)).items():
            if winner != loser:
                weights[winner, loser] = weights.get((winner, loser), ZERO) + count * to_fmpq(share)
    insist(
        isinstance(fitted, Instance)
        and fitted.rule == Rule(case.loss, "free")
        and Problem(fitted, Question(None)).profile.weight == weights,
        "r* minimises the loss of the two stated rankings",
    )


def is_increasing(case: Construction) -> None:
    insist(all(a.upper < b.lower for a, b in pairwise(_rewards(case))), "r* is increasing")


def best(width: int) -> list[fmpq]:
    return [*map(fmpq, BEST), *[ZERO] * (width - 2)]


def _placed(instance: Instance, span: Span, tolerance: Fraction) -> Profile:
    """The candidates alone, for delta in the span, and all other values within the tolerance."""
    silent = replace(instance, voters=(Voter(ranking=()),), rule=Rule(degree="free"))
    asked = Range("delta", -ONE, ONE, to_fmpq(tolerance))
    return varying(silent, Question(None), asked, span).profile


def _at_zero(case: Construction) -> Profile:
    return _placed(case.exact(Fraction(0)), Span(ZERO, ZERO, True), case.tolerance)


def _is_within(value: Fraction, distance: Fraction, ends: Enclosure) -> bool:
    return value - distance <= ends.lower and ends.upper <= value + distance


def attains_the_optimum(case: Construction, run: Run) -> None:
    """-x - y is the parameter r_i at c_i, whatever its value, and r*_i is one of its values."""
    run.once(is_the_free_optimum, case)
    profile, rewards = run.once(_at_zero, case), _rewards(case)
    values = [dot(best(2), point) for point in profile.points]
    names = [f"r{i}" for i in range(2, len(rewards) + 1)]
    parameters = [profile.parameters[name] for name in names]
    insist(values == [ZERO, ZERO, *parameters], "-x - y takes the values r*")
    stated = profile.instance.parameters
    for name, ends in zip(names, rewards[1:], strict=True):
        insist(_is_within(Fraction(stated[name]), case.tolerance, ends), f"{name} stands for r*")
    points = list(case.rounded(Fraction(0)).candidates.values())[2:]
    for (x, y), ends in zip(points, rewards[1:], strict=True):
        value = BEST[0] * Fraction(x) + BEST[1] * Fraction(y)
        near = _is_within(value, Fraction(1, 10**case.decimals), ends)
        insist(near, "-x - y takes the rounded values of r*")


def ranks_as_stated(case: Construction) -> None:
    """Both voters and -x - y do, for the true r* and every delta up to nearly 1 + r*_2."""
    instance = case.exact(Fraction(0))
    high = 1 + Fraction(instance.parameters["r2"]) - 2 * case.tolerance
    profile = _placed(instance, Span(ZERO, to_fmpq(high), True), case.tolerance)
    voters = [*instance.voters, Voter(direction=tuple(map(Fraction, BEST)))]
    for voter, best_first in zip(voters, stated_rankings(len(instance.candidates)), strict=True):
        scores = profile.scores(voter, "")
        falling = all(sign(scores[a] - scores[b]) > 0 for a, b in pairwise(best_first))
        insist(falling, "the voters and -x - y rank as stated")


def placement_relations(case: Construction) -> Iterator[Relation]:
    """Claim 2 as arithmetic, with each r*_i at the ends of its enclosure."""
    points = list(case.exact(_SHOWN_DELTA).candidates.values())
    scale = 10**case.decimals
    lower, upper = {"delta": _SHOWN_DELTA}, {"delta": _SHOWN_DELTA}
    for i, ends in enumerate(_rewards(case), start=1):
        lower[f"r{i}"] = Fraction(floor(ends.lower * scale), scale)
        upper[f"r{i}"] = Fraction(ceil(ends.upper * scale), scale)
    forms = ("{0}", "{1}", "-({0}) - ({1})")
    for form, best_first in zip(forms, stated_rankings(len(points)), strict=True):
        for better, worse in pairwise(best_first):
            # These are the ends at which the two candidates are nearest.
            values = {min(better, worse): upper, max(better, worse): lower}
            left, right = (_written(form, points[i], values[i]) for i in (better, worse))
            yield left, ">", right
    for i, point in enumerate(points[2:], start=2):
        for end in (lower, upper):
            yield _written(forms[2], point, end), "=", str(number_form(end[f"r{i}"]))


def _written(form: str, point: Sequence[object], values: Mapping[str, Fraction]) -> str:
    """A formula in the point's coordinates, with numbers for the parameters."""
    return re.sub(NAME, lambda name: str(number_form(values[name[0]])), form.format(*point))


def _rounded_at_zero(case: Construction) -> Problem:
    return Problem(case.rounded(Fraction(0)), Question(None))


def _basis(degree: int) -> list[Pair]:
    """c1 with all candidates of the first line, and with one fewer from each further line."""
    return [(1, 2 + j * (degree + 1) + k) for j in range(degree) for k in range(degree + 1 - j)]


def _monomials(*point: arb, degree: int) -> list[arb]:
    powers = (combinations_with_replacement(point, n) for n in range(1, degree + 1))
    return [prod(factors, start=arb(1)) for factors in chain(*powers)]


def determines_polynomials(case: Construction, run: Run) -> None:
    """The candidates' monomials have full rank: exactly, and by an enclosed inverse for r*."""
    rounded = run.once(_rounded_at_zero, case).features
    basis, width = _basis(case.degree), rounded.width
    insist(rank(rounded.vectors(basis), width) == width, "only 0 vanishes on all candidates")
    points = run.once(_at_zero, case).points
    with ctx.workprec(case.bits):
        table = [_monomials(*map(ball, point), degree=case.degree) for point in points]
        rows = arb_mat([table[b] for _, b in basis]) - arb_mat([table[a] for a, _ in basis])
        invertible = all(x.is_finite() for x in ball_inverse(rows).entries())
    insist(invertible, "the true r* gives full rank")


def optimum_at_zero(case: Construction, run: Run) -> Certificate:
    """A fit that does not use Claims 1 and 2. It must find -x - y, but for the error in r*."""
    objective = run.once(_rounded_at_zero, case).objective
    basis = [objective.position[p] for p in _basis(case.degree) if p in objective.position]
    witness = Curvature(best(objective.features.width), basis, [])
    guess = proposal.proof("curvature/1", case.bits, witness)
    proof = certified(case.exact(Fraction(0)), Question(None), "fitted", guess)
    found = list(proof.claim["coefficients"].values())
    insist(None not in found, "only one polynomial is optimal")
    stated = [*BEST, *[0] * (len(found) - 2)]
    for coefficient, ends in zip(stated, found, strict=True):
        near = _is_within(Fraction(coefficient), _NEAR, enclosure_from(ends))
        insist(near, "the optimal polynomial is -x - y")
    return proof
