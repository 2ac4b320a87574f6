"""A gap certificate for a small instance, as a proof that one can check with a calculator."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from math import ceil, floor
from operator import mul

from flint import arb, ctx

from verify.formats.titles import AXIOM_WORDS
from verify.kernel.gap import heights
from verify.model.instance import Instance
from verify.model.rationals import to_fmpq, to_fraction
from verify.present.blocks import (
    Block,
    Line,
    Math,
    Paragraph,
    Proposition,
    Prose,
    Table,
    joined,
    named,
    prose,
)
from verify.present.gap_terms import GapTerms, Term
from verify.present.instance_tables import OVER, vector
from verify.present.numerals import exact, magnitude
from verify.present.setting import weight_symbol

_MOST_CANDIDATES = 8
_MOST_COMPARISONS = 30
_MOST_COEFFICIENTS = 4
_LONGEST = 12
_LONGEST_SUM = 60  # Characters of TeX on one line.
_LINES = {
    "bradley-terry": (r"-s \ln s - (1 - s) \ln(1 - s)", " for $0 < s < 1$"),
    "exponential": (r"s - s \ln s", " for $s > 0$"),
    "squared": ("s - s^2/4", ""),
    "hinge": ("s", r" for $0 \leq s \leq 1$"),
}


class _TooLongError(Exception):
    """A number would not fit on the page."""


def may_fit(instance: Instance) -> bool:
    return len(instance.candidates) <= _MOST_CANDIDATES and instance.rule.loss in _LINES


def printed_proof(terms: GapTerms) -> list[Block | Paragraph]:
    """A proposition, its proof and a table. There are none if they would not fit on a page."""
    if len(terms.comparisons) > _MOST_COMPARISONS or len(terms.best) > _MOST_COEFFICIENTS:
        return []
    places, objective = 4 - magnitude(terms.gap), terms.problem.objective
    with ctx.workprec(128 + 4 * abs(places)):
        slopes = [_ball(term.slope) for term in terms.comparisons]
        at_best = (sum(map(mul, term.vector, terms.best)) for term in terms.comparisons)
        values = [objective.loss.value(_ball(x)) for x in at_best]
        floors = _column(terms, heights(objective.loss, slopes, (), ""), places, floor)
        ceilings = _column(terms, values, places, ceil)
    rule = terms.problem.profile.instance.rule
    cost = terms.cost + terms.multiplier * (rule.norm_bound or 0) ** 2 / 2
    lower = _to(sum(floors) - cost, places, floor)
    upper = _to(sum(ceilings) + rule.ridge * sum(t * t for t in terms.best) / 2, places, ceil)
    if not upper + terms.gap < lower:
        return []
    try:
        return [
            _proposition(terms),
            Paragraph(
                _argument(terms, _fixed(lower, places), _fixed(upper, places)), is_proof=True
            ),
            _table(terms, floors, ceilings, places),
        ]
    except _TooLongError:
        return []


def _ball(value: Fraction | int) -> arb:
    return arb(to_fmpq(Fraction(value)))


def _to(value: Fraction, places: int, rounding: Callable[[Fraction], int]) -> Fraction:
    return rounding(value * Fraction(10) ** places) / Fraction(10) ** places


def _column(
    terms: GapTerms, values: list[arb], places: int, rounding: Callable[[Fraction], int]
) -> list[Fraction]:
    """Each value times its weight, rounded to the safe side."""
    ends = (x.lower() if rounding is floor else x.upper() for x in values)
    weighted = zip(terms.comparisons, ends, strict=True)
    return [_to(term.weight * to_fraction(x.fmpq()), places, rounding) for term, x in weighted]


def _fixed(value: Fraction, places: int) -> Math:
    return Math.of(f"{Decimal(f'{value * Fraction(10) ** places}e{-places}'):f}")


def _exact(value: Fraction) -> Math:
    if (written := exact(value, _LONGEST)) is None:
        raise _TooLongError
    return written


def _vector(values: list[Fraction]) -> Math:
    return vector(list(map(_exact, values)))


def _proposition(terms: GapTerms) -> Proposition:
    question = terms.problem.question
    title = AXIOM_WORDS[question.axiom or ""].title
    axiom = title if title.startswith("Pareto") else title.lower()
    axiom = axiom if question.demands is None else "the demands"
    inside = " within the norm bound" * (terms.problem.objective.bound is not None)
    text = f"No optimal reward satisfies {axiom}. Every reward{inside} that does, even with ties, "
    return Proposition(
        [text, "exceeds the least loss by more than ", _exact(terms.gap), "."], key=":gap"
    )


def _argument(terms: GapTerms, lower: Math, upper: Math) -> Prose:
    rule = terms.problem.profile.instance.rule
    (height, domain), w = _LINES[rule.loss], weight_symbol(rule)
    stiffness = rule.ridge + terms.multiplier
    demands = (
        [Math.of("r("), named(t.winner), Math.of(r") \geq r("), named(t.loser), Math.of(")")]
        for t in terms.forces
    )
    text = (
        rf"Let $h(s) = {height}${domain}. Then $\ell(x) \geq s x + h(s)$ for all $x$, since $h(s)$ "
        rf"is the least value of $\ell(x) - s x$. For each pair with ${w}(i, j) > 0$, @proof gives "
        r"a slope $s$, and the vector $\Delta$ for which $r(j) - r(i) = \theta \cdot \Delta$. "
        rf"They add up to exactly $$\sum {w}\, s\, \Delta = {_sum_of_pulls(terms)}.$$"
    )
    if not stiffness:
        text += (
            "<demands>"
            rf"$$L(\theta) \geq \sum {w}\, h(s) + \theta \cdot \sum {w}\, s\, \Delta "
            rf"\geq \sum {w}\, h(s) \geq {lower.tex}.$$"
        )
    else:
        text += rf"Here $R = {_vector(terms.residual).tex}$. "
        stiffer, allowance = "the weight of the ridge", ""
        if terms.multiplier and rule.norm_bound:
            room = _exact(rule.norm_bound**2).tex
            text += rf"Put $\nu = {_exact(terms.multiplier).tex}$. Within the norm bound, "
            text += rf"adding $\nu\, (\|\theta\|^2 - {room})/2$ does not raise the loss. "
            stiffer = rf"{stiffer} plus $\nu$" if rule.ridge else r"$\nu$"
            allowance = rf" - \frac{{\nu}}{{2}} \cdot {room}"
        text += (
            rf"With $\sigma$ equal to {stiffer}, every $\theta$ has "
            r"$\theta \cdot R + \sigma \|\theta\|^2/2 \geq -\|R\|^2/(2 \sigma)$. <demands>"
            rf"$$L(\theta) \geq \sum {w}\, h(s) - \frac{{\|R\|^2}}{{2 \sigma}}"
            rf"{allowance} \geq {lower.tex}.$$"
        )
    text += rf"But the last column shows that $\theta_0 = {_vector(terms.best).tex}$"
    text += ", which is within the norm bound," * (rule.norm_bound is not None)
    text += rf" has $L(\theta_0) \leq {upper.tex}$"
    text += ", with the ridge added." if rule.ridge else "."
    vectors = "$, $".join(_vector([-x for x in term.vector]).tex for term in terms.forces)
    these = "each of the vectors" if terms.forces[1:] else "the vector"
    needs = prose(
        rf"A reward that meets the demands has <listed>, so its $\theta$ has a non-negative inner "
        f"product with {these} ${vectors}$. Hence",
        listed=joined(demands, " and "),
    )
    return prose(text, demands=needs)


def _sum_of_pulls(terms: GapTerms) -> str:
    """The comparisons' pull, as a sum of the demands' directions and any residual."""
    parts = [
        rf"{_exact(term.weight).tex} \cdot {_vector([-x for x in term.vector]).tex}"
        for term in terms.forces
    ]
    regularised = terms.problem.objective.ridge != 0 or terms.multiplier
    parts += ["R"] if regularised else []
    if len(line := " + ".join(parts)) <= _LONGEST_SUM:
        return line
    return r"\begin{array}[t]{l}" + r" \\ {} + ".join(parts) + r"\end{array}"


def _table(terms: GapTerms, floors: list[Fraction], ceilings: list[Fraction], places: int) -> Table:
    def row(term: Term, low: Fraction, high: Fraction) -> list[Line]:
        pair = [named(term.winner), OVER, named(term.loser)]
        cells = _exact(term.weight), _vector(term.vector), _exact(term.slope)
        return [pair, *([x] for x in (*cells, _fixed(low, places), _fixed(high, places)))]

    w = weight_symbol(terms.problem.profile.instance.rule)
    titles = r"i \succ j", w, r"\Delta", "s", rf"{w}\, h(s)", rf"{w}\, \ell(\theta_0 \cdot \Delta)"
    sums = ([_fixed(sum(column, Fraction(0)), places)] for column in (floors, ceilings))
    rows: list[list[Line]] = [*map(row, terms.comparisons, floors, ceilings)]
    rows.append([["sum"], [], [], [], *sums])
    caption = "The terms of the proof. The last column is rounded up, and the one before it down"
    return Table("proof", [caption], [[Math(x, "")] for x in titles], rows, has_totals=True)
