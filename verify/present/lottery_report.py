"""A maximal lottery in words."""

from fractions import Fraction

from verify.formats.titles import AXIOM_WORDS
from verify.model.rationals import to_fmpq
from verify.present.numerals import rounded
from verify.present.text import brief, columns, counted, more
from verify.results.verdicts import Result, Verdict

_LEAST_LISTED = 20
_LONGEST_FRACTION = 40


def lottery_headline(result: Result) -> str:
    if result.verdict is Verdict.FITTED:
        if result.unique:
            return "The maximal lottery is certified, and there is no other."
        return "A maximal lottery is certified, and there are others."
    axiom, noun, unmet = AXIOM_WORDS[result.question["axiom"]]
    subject = "the maximal lottery" if result.unique else "every maximal lottery"
    count = result.demanded_count or 0
    every = f"the one {noun}" if count == 1 else f"each of {counted(count, noun)}"
    if result.verdict is Verdict.VACUOUS:
        return f"{axiom} is vacuous here: {unmet}."
    if result.verdict is Verdict.HOLDS:
        return f"{axiom} holds: {subject} gives probability 0 to the loser of {every}."
    if result.verdict is Verdict.AMBIGUOUS:
        some = f"some maximal lotteries give probability 0 to the loser of {every}"
        return f"{axiom} is ambiguous: {some}, and some do not."
    which = "" if result.violations else ", but not always to the same one"
    return f"{axiom} is violated: {subject} gives a chance to the loser of a {noun}{which}."


def lottery_lines(result: Result, top: int) -> list[str]:
    """The violations, and the candidates that the lottery may draw."""
    if result.lottery is None:
        return []
    lines = []
    if failed := result.violations:
        rows = [
            ("preferred", "over", f"whose probability is{'' if result.unique else ' at least'}")
        ]
        for x in failed[:top]:
            ends = -x.margin.upper, -x.margin.lower
            least = _probability(ends[0]) if ends[0] == ends[1] else f"about {rounded(ends[0], 6)}"
            rows.append((brief(x.winner), brief(x.loser), least))
        lines += [*columns(rows), *more(len(failed), top), ""]
    drawn = sorted(((c, p) for c, p in result.lottery.items() if p), key=lambda entry: -entry[1])
    limit = max(top, _LEAST_LISTED)
    lines.append("Lottery:" if result.unique else "One of the maximal lotteries:")
    lines += columns([(brief(c), _probability(p)) for c, p in drawn[:limit]])
    lines += more(len(drawn), limit)
    if others := len(result.lottery) - len(drawn):
        where = "" if result.unique else " in every maximal lottery"
        lines.append(f"The probability of {counted(others, 'other candidate')} is 0{where}.")
    return lines


def _probability(value: Fraction) -> str:
    exact = str(to_fmpq(value))
    return exact if len(exact) <= _LONGEST_FRACTION else f"about {rounded(value, 6)}"
