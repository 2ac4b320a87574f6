"""What a counterexample is about, so that a reduction does not lose it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

from verify.formats.own import Function, called
from verify.hunting.hunt import MOST_BITS
from verify.kernel.profile import Pair, Profile
from verify.model.errors import InputError
from verify.model.instance import Instance
from verify.model.question import Question
from verify.prove.answer import answer
from verify.results.verdicts import Result, Violation, result_from

Trait: TypeAlias = Callable[[Instance, Question], bool]
TRAITS = ("disagreement", "pair")
PLACE = "the option keep"


def _has_disagreement(instance: Instance) -> bool:
    """Whether two voters hold some pair in opposite ways, and neither holds it both ways."""
    profile, firm = Profile(instance), set[Pair]()
    for i, voter in enumerate(instance.voters):
        held = profile.held(voter, f"voters[{i}]")
        firm.update(pair for pair in held if pair[::-1] not in held)
    return any(pair[::-1] in firm for pair in firm)


def _violations(instance: Instance, question: Question) -> Sequence[Violation]:
    return result_from(answer(instance, question, most_bits=MOST_BITS)).violations


def _fails(pair: tuple[str, str], instance: Instance, question: Question) -> bool:
    present = set(pair) <= instance.candidates.keys()
    return present and any((v.winner, v.loser) == pair for v in _violations(instance, question))


def _reverses(instance: Instance, question: Question) -> bool:
    return any(v.margin.upper < 0 for v in _violations(instance, question))


def traits(keep: Sequence[str | Function], start: Result) -> list[Trait]:
    """Under a user's own demands or rewards, a reversed pair must not become a mere tie.

    Otherwise nearly every such example would end as two equal candidates.
    """
    own = bool({"demands", "rewards"} & start.question.keys())
    strict = own and bool(start.violations) and start.violations[0].margin.upper < 0
    return [_trait(kept, start) for kept in keep] + ([_reverses] if strict else [])


def has(kept: str | Function, instance: Instance) -> bool:
    """Whether the instance has a trait that does not depend on where the reduction began."""
    if callable(kept):
        return bool(called("function to keep", kept, instance))
    return kept != "disagreement" or _has_disagreement(instance)


def _trait(kept: str | Function, start: Result) -> Trait:
    """Raises InputError if the start itself lacks it."""
    if kept != "pair":
        if not has(kept, start.instance):
            lack = "your function is false for it" if callable(kept) else "no two voters disagree"
            raise InputError(PLACE, f"the counterexample itself lacks this: {lack}")
        return lambda instance, _: has(kept, instance)
    if not start.violations:
        raise InputError(PLACE, "there is no one pair that every optimal reward fails")
    return partial(_fails, (start.violations[0].winner, start.violations[0].loser))
