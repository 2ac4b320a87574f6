"""Instances on which neural networks of a given shape violate an axiom."""

from collections.abc import Sequence

from verify.api.files import InstanceLike, load, origin
from verify.api.fitting import with_options
from verify.kernel.network import LOSSES
from verify.model import fields
from verify.model.errors import CertificateError, InputError, UndecidedError, within
from verify.model.network_question import NetworkQuestion
from verify.prove.answer import submit
from verify.prove.network import losses_of, network_proof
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
    fewest = losses.fewest_copies(question)
    if copies is not None:
        copies = fields.integer(copies, "the option copies", fewest, _MOST_COPIES)
    try:
        proof = network_proof(losses, question, copies or fewest)
        return network_result(submit(instance, question.to_dict(), proof))
    except CertificateError as error:
        raise UndecidedError(f"the kernel refused the proposal ({error})") from None
