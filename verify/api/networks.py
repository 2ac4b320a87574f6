"""Instances on which neural networks of a given shape violate an axiom."""

from collections.abc import Sequence

from verify.api.files import InstanceLike, load, origin
from verify.api.fitting import with_options
from verify.kernel.network import LOSSES
from verify.model import fields
from verify.model.errors import InputError, within
from verify.model.network_question import NetworkQuestion
from verify.prove.network import checked_networks, losses_of
from verify.results.networks import NetworkResult, network_result

_MOST_COPIES = 10**3000


def generate_network(
    widths: int | str | Sequence[int],
    *,
    breakpoints: int = 1,
    loss: str | None = None,
    axiom: str = "po",
    copies: int | None = None,
    base: InstanceLike = "network-base-4",
) -> NetworkResult:
    """Certify that the best networks with these hidden widths fail on copies of a base.

    ``breakpoints`` is 1 for ReLU and leaky ReLU. There are as few ``copies`` as will do, unless
    more are asked for, which forces more inversions.

    >>> result = generate_network([2])
    >>> result.copies, len(result.instance.candidates), result.inverted_at_least
    (6, 24, 1)
    """
    listed = str(widths).split(",") if isinstance(widths, str | int) else widths
    asked = {"axiom": axiom, "widths": listed, "breakpoints": breakpoints}
    try:
        question = NetworkQuestion.from_dict(asked, "")
    except InputError as error:
        raise InputError(f"the option {error.place[1:]}", error.reason) from None
    if loss is not None:
        fields.choice(loss, "the option loss", LOSSES)
    instance = with_options(load(base), {"loss": loss})
    with within(origin(base)):
        losses = losses_of(instance, axiom)
    if copies is not None:
        fewest = losses.fewest_copies(question)
        copies = fields.integer(copies, "the option copies", fewest, _MOST_COPIES)
    return network_result(checked_networks(losses, question, copies))
