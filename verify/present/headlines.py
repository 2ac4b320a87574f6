"""A verdict in one sentence."""

from verify.formats.documents import number_form
from verify.formats.titles import AXIOM_WORDS, LISTED_WORDS
from verify.kernel.axioms import AXIOMS
from verify.present.lottery_report import lottery_headline
from verify.present.numerals import fraction
from verify.present.terms import basis_in_words, class_in_words, is_given, ranges_asked, varied
from verify.present.text import counted, shown
from verify.results.verdicts import Piece, Result, Verdict, axiom_name

_AGREEING = {"po": "all voters agree", "pmc": "a majority agrees"}
_OVER_ALL_SPACE = {
    Verdict.HOLDS: "holds: the {reward} reward rises in every direction on which {who}",
    Verdict.VIOLATED: "is violated: the {reward} reward fails in a direction on which {who}",
    Verdict.VACUOUS: "is vacuous here: there is no direction on which {who}, or no reward fits all",
}


def headline(result: Result) -> str:
    """The verdict in a sentence."""
    verdict, reason = result.verdict, result.info.get("reason", "some margins are unresolved")
    if (result.pieces or result.cells) and verdict is not Verdict.UNDECIDED:
        return _range_headline(result)
    if verdict is Verdict.NO_MINIMISER:
        return "There is no minimiser: every reward is beaten by another with a lower loss."
    if verdict is Verdict.UNDECIDED:
        return f"Undecided: {reason}."
    if result.lottery is not None:
        return lottery_headline(result)
    if verdict is Verdict.FITTED:
        if result.checked_by == "solver":
            return "The solver found this ranking."
        return f"The {'ranking' if result.ranking else 'optimal reward'} is certified."
    name = result.question["axiom"]
    axiom, noun, unmet = AXIOM_WORDS.get(axiom_name(result), LISTED_WORDS)
    if result.question.get("data") == "uniform" or result.question.get("scope") == "space":
        reward = "given" if is_given(result) else "optimal"
        return f"{axiom} {_OVER_ALL_SPACE[verdict].format(reward=reward, who=_AGREEING[name])}."
    subject = "the given reward" if is_given(result) else "every optimal reward"
    subject = "the ranking" if result.ranking else "the rule" if AXIOMS[name].cases else subject
    count, failed = result.demanded_count or 0, result.violation_count
    every = {1: f"the one {noun}", 2: f"both {noun}s"}.get(count, f"all {counted(count, noun)}")
    every = f"every {noun}" if result.demanded_count is None else every
    kept = f"{subject} respects {every}"
    if name == "clones":
        within = " of one group" * (result.instance.groups is not None)
        kept = f"no copy changes the order of two original candidates{within}"
    skipped = counted(result.no_minimiser_cases, "case")
    if verdict is Verdict.VACUOUS and result.no_minimiser_cases:
        why = f"there is no minimiser in {skipped}, and no other case demands anything"
        return f"{axiom} is vacuous here: {why}."
    if verdict is Verdict.VACUOUS:
        return f"{axiom} is vacuous here: {unmet}."
    if verdict in (Verdict.ATTAINABLE, Verdict.UNATTAINABLE):
        some = "some" if verdict is Verdict.ATTAINABLE else "no"
        rewards = (
            f"{some} {class_in_words(result.instance)} reward{basis_in_words(result.instance)}"
        )
        return f"{axiom} is {verdict}: {rewards} respects {every}."
    if result.case is not None:
        return f"{axiom} is {verdict} in this case: {shown(result.case)}."
    if verdict is Verdict.HOLDS and result.no_minimiser_cases:
        rest = f"There is no minimiser in {skipped}, where nothing is demanded."
        return f"{axiom} holds: {kept}. {rest}"
    if verdict is Verdict.HOLDS and result.tied_pairs:
        rule = "if a tie goes by priority, to the candidate listed first"
        return f"{axiom} holds: {subject} respects {every}, {rule}."
    if verdict is Verdict.HOLDS:
        return f"{axiom} holds: {kept}."
    if verdict is Verdict.AMBIGUOUS:
        return f"{axiom} is ambiguous: some optimal rewards respect {every}, and some do not."
    if failed is None and count == 1:
        return f"{axiom} is violated: {subject} fails {every}."
    if not failed:
        which = "" if result.undecided_pairs or failed is None else ", but not the same one"
        return f"{axiom} is violated: {subject} fails some {noun}{which}."
    least = "at least " if result.undecided_pairs else ""
    share = every if failed == count else f"{least}{failed:,} of {counted(count, noun)}"
    return f"{axiom} is violated: {subject} fails {share}."


def _range_headline(result: Result) -> str:
    axiom = AXIOM_WORDS[result.question["axiom"]].title
    axiom = "The list of demands" if "demands" in result.question else axiom
    first, *second = map(shown, varied(result.question))
    if result.verdict is Verdict.MIXED:
        name = f"{first}, on {second[0]}, or on both" if second else first
        return f"{axiom} is mixed: the verdict depends on {name}."
    whole = f"for all {whole_ranges(result)}"
    if result.verdict is Verdict.NO_MINIMISER:
        return f"There is no minimiser, {whole}."
    return f"{axiom} {'' if result.verdict is Verdict.HOLDS else 'is '}{result.verdict} {whole}."


def whole_ranges(result: Result) -> str:
    return " and ".join(
        interval(
            Piece(fraction(x["low"]), fraction(x["high"]), False, True, result.verdict),
            shown(x["parameter"]),
        )
        for x in ranges_asked(result.question)
    )


def interval(piece: Piece, name: str) -> str:
    lower, upper = number_form(piece.lower), number_form(piece.upper)
    if lower == upper:
        return f"{name} = {lower}"
    return f"{lower} <{'=' * piece.includes_lower} {name} <{'=' * piece.includes_upper} {upper}"
