"""What users need to bring their own axiom or rule."""

from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from typing import Any, TypeAlias

from verify.api.files import InstanceLike, load, origin
from verify.formats.demands import DemandList, read_demands
from verify.formats.own import Function, Own, function_option
from verify.formats.tables import TableOptions
from verify.kernel.profile import Profile
from verify.model.errors import within
from verify.model.instance import Instance

Pairs: TypeAlias = Iterable[Sequence[str]]
AxiomLike: TypeAlias = str | Pairs | Callable[[Instance], Pairs] | PathLike[str] | DemandList
"""A name, pairs of a winner and a loser, a function that gives them, or a table of them."""

STRICT = "po"  # Listed demands need an axiom for its tie rule. Under this one, a tie fails.


def own_parts(
    axiom: Any, trainer: Function | None = None, table: TableOptions | None = None
) -> tuple[str, Own]:
    """The name of the axiom in the question, and what is the user's own."""
    trainer = function_option(trainer, "trainer")
    if isinstance(axiom, str):
        return axiom, Own(None, trainer)
    if not (callable(axiom) or isinstance(axiom, DemandList)):
        axiom = read_demands(axiom, "the option axiom", table)
    return STRICT, Own(axiom, trainer)


def ballots(instance: InstanceLike) -> tuple[frozenset[tuple[str, str]], ...]:
    """For each voter, the pairs (winner, loser) that it holds. Your own axiom can start from them.

    >>> frozenset.intersection(*ballots("four-candidates"))
    frozenset({('b', 'a')})
    """
    loaded = load(instance)
    with within(origin(instance)):
        profile = Profile(loaded)
    held = (profile.held(voter, f"voters[{i}]") for i, voter in enumerate(loaded.voters))
    return tuple(frozenset((profile.names[a], profile.names[b]) for a, b in x) for x in held)
