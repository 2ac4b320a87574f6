"""A verdict in one sentence."""

from verify.formats.documents import number_form
from verify.formats.titles import AXIOM_WORDS
from verify.kernel.axioms import AXIOMS
from verify.present.lottery_report import lottery_headline
from verify.present.terms import class_in_words, is_given
from verify.present.text import counted, shown
from verify.results.verdicts import Piece, Result, Verdict

_AGREEING = {"po": "all voters agree", "pmc": "a majority agrees"}
_OVER_ALL_SPACE = {
    Verdict.HOLDS: "holds: the optimal reward rises in every direction on which {}",
    Verdict.VIOLATED: "is violated: the optimal reward fails in a direction on which {}",
    Verdict.VACUOUS: "is vacuous here: there is no direction on which {}, or no reward fits all",
}


def headline(result: Result) -> str:
    """The verdict in a sentence."""
    verdict, reason = result.verdict, result.info.get("reason", "some margins are unresolved")
    if result.pieces and verdict is not Verdict.UNDECIDED:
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
    axiom, noun, unmet = AXIOM_WORDS[name]
    if "demands" in result.question and "trained_on" not in result.info:
        axiom, noun, unmet = "The list of demands", "listed pair", "it is empty"
    if result.question.get("data") == "uniform" or result.question.get("scope") == "space":
        sentence = f"{axiom} {_OVER_ALL_SPACE[verdict].format(_AGREEING[name])}."
        return sentence.replace("optimal", "given") if is_given(result) else sentence
    subject = "the given reward" if is_given(result) else "every optimal reward"
    subject = "the ranking" if result.ranking else "the rule" if AXIOMS[name].cases else subject
    count, failed = result.demanded_count or 0, result.violation_count
    every = {1: f"the one {noun}", 2: f"both {noun}s"}.get(count, f"all {counted(count, noun)}")
    every = f"every {noun}" if result.demanded_count is None else every
    kept = f"{subject} respects {every}"
    kept = "no copy changes the order of two original candidates" if name == "clones" else kept
    skipped = counted(result.no_minimiser_cases, "case")
    if verdict is Verdict.VACUOUS and result.no_minimiser_cases:
        why = f"there is no minimiser in {skipped}, and no other case demands anything"
        return f"{axiom} is vacuous here: {why}."
    if verdict is Verdict.VACUOUS:
        return f"{axiom} is vacuous here: {unmet}."
    if verdict in (Verdict.ATTAINABLE, Verdict.UNATTAINABLE):
        some = "some" if verdict is Verdict.ATTAINABLE else "no"
        rewards = f"{some} {class_in_words(result.instance)} reward"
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
    name = shown(result.question["for_all"]["parameter"])
    if result.verdict is Verdict.MIXED:
        return f"{axiom} is mixed: the verdict depends on {name}."
    whole = f"for all {interval(result.pieces[0], name)}"
    if result.verdict is Verdict.NO_MINIMISER:
        return f"There is no minimiser, {whole}."
    return f"{axiom} {'' if result.verdict is Verdict.HOLDS else 'is '}{result.verdict} {whole}."


def interval(piece: Piece, name: str) -> str:
    lower, upper = number_form(piece.lower), number_form(piece.upper)
    if lower == upper:
        return f"{name} = {lower}"
    return f"{lower} <{'=' * piece.includes_lower} {name} <{'=' * piece.includes_upper} {upper}"
