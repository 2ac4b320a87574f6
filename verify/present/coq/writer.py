"""The instance and the witness, as Coq's data. Users' text appears only inside strings."""

import re
from collections.abc import Iterable, Sequence
from decimal import ROUND_CEILING
from fractions import Fraction
from itertools import combinations_with_replacement
from pathlib import Path
from string import Template

from verify.formats.written import Written
from verify.kernel.problem import Problem
from verify.kernel.profile import Profile, real_value
from verify.model.errors import InputError
from verify.model.instance import Instance, Voter
from verify.model.symbolic import ONE
from verify.present.coq import phrases
from verify.present.gap_terms import GapTerms, Term, fractions
from verify.present.numerals import magnitude, nearest

MOST_PAIRS = 2_000
_LINE = 96


def require_within_reach(instance: Instance) -> None:
    """Before any work is spent on a proof."""
    rule, sizes = instance.rule, map(len, instance.groups or [instance.candidates])
    for unfit, what in (
        (rule.name != "loss", f"the rule {rule.name}"),
        (rule.loss not in phrases.LOSSES, f"another loss than {', '.join(phrases.LOSSES)}"),
        (instance.strengths is not None, "strengths"),
        (any(voter.tie_wins for voter in instance.voters), "ties that count as wins"),
        (sum(n * (n - 1) for n in sizes) > MOST_PAIRS, f"over {MOST_PAIRS:,} ordered pairs"),
    ):
        if unfit:
            raise InputError("", f"a Coq proof cannot be written for {what}; use --to bundle")


def coq_text(terms: GapTerms, stem: str) -> Written:
    problem, profile = terms.problem, terms.problem.profile
    instance, rule, question = profile.instance, profile.instance.rule, problem.question
    notes = []
    if question.demands is None and question.axiom in phrases.AXIOMS:
        axiom, demands = phrases.AXIOMS[question.axiom]
    else:
        pairs = (_tuple(*map(_string, problem.named(pair))) for pair in problem.demands.pairs)
        axiom, demands = "meets_demands", phrases.LISTED.format(pairs=_list(pairs))
        notes.append("The demanded pairs are listed as data: Coq does not derive them.")
    if rule.basis is not None:
        notes.append("The values of the basis are listed as data: Coq does not derive them.")
    if instance.parameters:
        notes.append("Each parameter is replaced by its value.")
    if not re.fullmatch(r"[^\W\d]\w*", stem):
        notes.append("coqc needs a file name of letters, digits and _, as in proof.v; rename it.")
    ballots = [_ballot(profile, voter) for voter in instance.voters]
    voters = zip(fractions(profile.weights), ballots, strict=True)
    points = zip(profile.names, map(fractions, profile.points), strict=True)
    groups = (_list(map(_string, group)) for group in instance.groups or ())
    loss, bound = phrases.LOSSES[rule.loss], rule.norm_bound
    inside = "" if bound is None else rf" /\ square theta <= ({bound}) ^ 2"
    text = Template(Path(__file__).with_name("proof.v.in").read_text("utf-8")).substitute(
        candidates=_list(_tuple(_string(c), _numbers(point)) for c, point in points),
        groups=_list(groups) if instance.groups else "[map fst candidates]",
        ballots="\n\n".join(phrases.BALLOTS[kind] for kind in sorted(dict(ballots))),
        voters=_list(f"Voter ({w}) (by_{kind} {data})" for w, (kind, data) in voters),
        weights=phrases.WEIGHTS[rule.reduction],
        demands=demands,
        features=_features(terms.problem),
        loss=loss.loss,
        ridge=rule.ridge,
        allowed=phrases.ALLOWED.format(width=len(terms.best), bound=inside),
        axiom=axiom,
        best=_numbers(terms.best),
        slopes=_list(_entry(term, term.slope) for term in terms.comparisons),
        forces=_list(_entry(term, term.weight) for term in terms.forces),
        multiplier=_literal(terms.multiplier),
        room=_literal((bound or Fraction(0)) ** 2),
        line=phrases.LINE.format(**loss._asdict()),
        cost=_literal(_rounded_up(terms.cost, terms.gap)),
        gap=terms.gap,
        bits=_bits(terms),
        within_bound=phrases.UNBOUNDED if bound is None else phrases.BOUNDED,
    )
    return Written(text, tuple(notes))


def statement_of(text: str) -> str:
    """All that is not the witness, which may differ between machines."""
    return text.partition("(** * Part 4")[0] + text.rpartition("(** * The theorems *)")[2]


def _string(text: str) -> str:
    return '"{}"'.format(text.replace('"', '""'))


def _literal(value: Fraction) -> str:
    """With a slash, Coq's tactics would see a division and not a number."""
    return f"{value.numerator} # {value.denominator}"


def _tuple(*parts: object) -> str:
    return f"({', '.join(map(str, parts))})"


def _list(items: Iterable[str]) -> str:
    listed = list(items)
    on_one_line = len("; ".join(listed)) < _LINE
    return "[" + ("; " if on_one_line else ";\n   ").join(listed) + "]"


def _numbers(values: Sequence[Fraction]) -> str:
    return _list(map(str, values))


def _entry(term: Term, value: Fraction) -> str:
    return _tuple(_string(term.winner), _string(term.loser), value)


def _ballot(profile: Profile, voter: Voter) -> tuple[str, str]:
    """The kind of voter, and its data."""
    if voter.comparisons is not None:
        listed = (_tuple(_string(a), _string(b), count) for a, b, count in voter.comparisons)
        return "comparisons", _list(listed)
    if voter.direction is not None:
        direction = [real_value(x, "direction", profile.parameters) for x in voter.direction]
        return "direction", _numbers(fractions(direction))
    scores = profile.scores(voter, "scores")
    names = (_string(profile.names[c]) for c in scores)
    return "scores", _list(map(_tuple, names, fractions(list(scores.values()))))


def _features(problem: Problem) -> str:
    instance = problem.profile.instance
    if (degree := instance.rule.degree) == "free":
        return phrases.FREE
    if degree is None:
        rows = (fractions(problem.features.combine({c: ONE})) for c in range(len(problem.names)))
        table = map(_tuple, map(_string, problem.names), map(_numbers, rows))
        return phrases.TABLE.format(table=_list(table))
    axes = [f"x{i + 1}" for i in range(len(instance.features))]
    factors = (m for n in range(1, degree + 1) for m in combinations_with_replacement(axes, n))
    return phrases.POLYNOMIAL.format(axes="; ".join(axes), monomials=_list(map("*".join, factors)))


def _rounded_up(value: Fraction, gap: Fraction) -> Fraction:
    """A shorter number, which is greater by far less than the gap."""
    digits = max(1, 5 + magnitude(value) - magnitude(gap))
    return Fraction(nearest(value, digits, ROUND_CEILING))


def _bits(terms: GapTerms) -> int:
    """Enough to see the gap beside the whole loss, and to tell each slope from 0 and 1."""
    whole = sum(term.weight * (1 + abs(term.slope)) ** 2 for term in terms.comparisons)
    nearness = min((abs(1 - term.slope) or 1 for term in terms.comparisons), default=Fraction(1))
    return 40 + 4 * max(magnitude(whole / terms.gap), -magnitude(Fraction(nearness)), 0)
