"""Proposals for networks: a base's three least losses, and where its copies go."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, pairwise
from math import cos, log10, sin, tau

from flint import arb, ctx, fmpq

from verify.kernel.door import Checked
from verify.kernel.gap import Side, least_loss
from verify.kernel.network import Base, Bounds, Network, bent_copies
from verify.kernel.objective import Objective
from verify.kernel.profile import Pair
from verify.kernel.witness import Proof
from verify.model.errors import CertificateError, InputError, UndecidedError
from verify.model.instance import Instance
from verify.model.network_question import NetworkQuestion
from verify.model.rationals import to_fraction
from verify.prove.answer import submit
from verify.prove.gap import estimates
from verify.prove.gap_sides import side_of
from verify.prove.proposal import proof

_BITS = 320
_DIGITS = 10  # Of the bounds.
_MOST_ROUNDS = 30
_Plane = tuple[fmpq, fmpq]


@dataclass(frozen=True)
class Losses:
    """What is proposed about one copy. It serves for every shape of network."""

    instance: Instance
    base: Base
    sides: tuple[Side, Side, Side]  # Linear, complying and free.
    bounds: Bounds

    def fewest_copies(self, question: NetworkQuestion) -> int:
        above, _, complying, free = self.bounds
        needed = bent_copies(question) * (complying - free) / (complying - above)
        return max(3, int(needed.floor()) + 1)


def losses_of(instance: Instance, axiom: str) -> Losses:
    base = Base(instance, axiom)
    objective, demands = base.problem.objective, base.problem.demands.pairs
    with ctx.workprec(_BITS):
        linear, least = _enclosed(objective, ())
        complying, least_complying = _enclosed(objective, demands)
        free, least_free = _enclosed(base.free, ())
        unit = fmpq(10) ** (int(log10(max(float(least_complying), 1e-300))) + 1 - _DIGITS)
        above = (least.upper() / unit + 0.01).upper().ceil()  # With room for other platforms.
        lows = (x.lower() / unit - 0.01 for x in (least, least_complying, least_free))
        bounds = Bounds(above.fmpz() * unit, *(x.lower().floor().fmpz() * unit for x in lows))
    if bounds.complying_below <= bounds.linear_above:
        raise InputError("", f"is no base, as {axiom} is not seen to cost linear rewards any loss")
    return Losses(instance, base, (linear, complying, free), bounds)


def _enclosed(objective: Objective, demands: Sequence[Pair]) -> tuple[Side, arb]:
    reason = "a least loss could not be enclosed tightly"
    for estimate in islice(estimates(objective, demands), _MOST_ROUNDS):
        try:
            side = side_of(objective, estimate, _DIGITS + 2)
            least = least_loss(objective, demands, side, "witness")
        except CertificateError as error:
            reason = f"the kernel refused the proposal ({error})"
            continue
        if least.rad() * 10 ** (_DIGITS + 1) < least.abs_lower().max(1):
            return side, least
    raise UndecidedError(reason)


def checked_networks(
    losses: Losses, question: NetworkQuestion, copies: int | None = None
) -> Checked:
    """The kernel's answer for this many copies, or else for the fewest."""
    attempt = network_proof(losses, question, copies or losses.fewest_copies(question))
    try:
        return submit(losses.instance, question.to_dict(), attempt)
    except CertificateError as error:
        raise UndecidedError(f"the kernel refused the proposal ({error})") from None


def network_proof(losses: Losses, question: NetworkQuestion, copies: int) -> Proof:
    """``copies`` is at least the fewest."""
    base, (above, _, complying, free) = losses.base, losses.bounds
    room = copies * (complying - above) - bent_copies(question) * (complying - free)
    room = min(room, complying - above)  # So that the spill costs no inverted copy.
    spill = fmpq(10) ** (len(str(room.p)) - len(str(room.q)) - 3)  # About a thousandth of it.
    clearance = (base.spill(fmpq(copies), 1) / spill).ceil().bit_length() + 1
    step, bend = layout(base, losses.sides[0].theta, copies, clearance)
    witness = Network(*losses.sides, losses.bounds, fmpq(copies), step, bend, clearance, spill)
    return proof("network/1", _BITS, witness)


def layout(base: Base, theta: Sequence[fmpq], copies: int, clearance: int) -> tuple[_Plane, _Plane]:
    """The step and the bend. The step is the least whole multiple of a direction that will do."""
    x, y = _common_ascent([*base.directions, theta])
    side = (fmpq(0), fmpq(1)) if abs(x) >= abs(y) else (fmpq(1), fmpq(0))
    area = abs(x * side[1] - y * side[0])
    along, across = base.spread([side[1], -side[0]]) / area, base.spread([y, -x]) / area
    height = (2 * across).floor() + 1
    needs = [2 * along * height * max(copies - 2, 1) / (height - across)]
    for (p, q), room in [*((v, 0) for v in base.directions), (theta, clearance)]:
        aside = height * (p * side[0] + q * side[1])
        shortfall = base.spread([p, q]) + room - min(aside, (2 * copies - 3) * aside)
        needs.append(shortfall / (p * x + q * y))
    length = max(needs).floor() + 1
    return (length * x, length * y), (height * side[0], height * side[1])


def _common_ascent(directions: Sequence[Sequence[fmpq]]) -> _Plane:
    """A short vector of whole numbers, along which all of them rise."""
    angles = sorted(float(arb.atan2(arb(y), arb(x))) for x, y in directions if x or y)
    start, end = max(pairwise([*angles, angles[0] + tau]), key=lambda gap: gap[1] - gap[0])
    middle = (start + end + tau) / 2
    for size in (round(1.3**k) for k in range(140)):
        x, y = fmpq(round(size * cos(middle))), fmpq(round(size * sin(middle)))
        if all(p * x + q * y > 0 for p, q in directions):
            return x, y
    raise InputError("", "is no base, as no direction suits all voters and the best linear reward")


def copies_of(
    base: Instance, copies: int, step: Sequence[Fraction], bend: Sequence[Fraction]
) -> Instance:
    """Copy i of the candidate c is named c#i."""
    points = Base(base, "po").points
    candidates = {
        f"{name}#{i}": [
            to_fraction(x) + i * s + i * i * b for x, s, b in zip(point, step, bend, strict=True)
        ]
        for i in range(copies)
        for name, point in zip(base.candidates, points, strict=True)
    }
    text = f"{copies:,} copies of {base.name or 'a base'}, along a parabola."
    return Instance(**vars(base) | {"candidates": candidates, "name": None, "description": text})
