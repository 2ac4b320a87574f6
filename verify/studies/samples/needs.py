"""Which theorem applies to these voters, and the sizes that it gives."""

from flint import arb, ctx, fmpq

from verify.formats.enclosures import enclosure
from verify.model.fields import FrozenDict
from verify.model.instance import Instance
from verify.model.rationals import to_fraction
from verify.results.uniform_sizes import UniformSizes
from verify.results.verdicts import Enclosure, enclosure_from
from verify.studies.samples.limit import BITS, certified_limit
from verify.studies.samples.room import room_in_cone
from verify.studies.samples.sizes import Bound, Size, sine_at_distance

_DIGITS = 8


def _enclosed(value: arb) -> Enclosure:
    with ctx.workprec(BITS):
        return enclosure_from(enclosure(value, _DIGITS))


def uniform_sizes(instance: Instance, delta: fmpq, epsilon: fmpq | None) -> UniformSizes:
    limit = certified_limit(instance)
    length = limit.length
    sizes: dict[str, Size] = {}
    po_status, room = limit.verdict, None
    near_status = "no-minimiser" if length is None else "no-direction"
    if length is not None and length > 0:
        bound, near_status = Bound(limit, length), "enough"
        if limit.verdict == "holds":
            room = room_in_cone(limit)
            spanning = room.rank == limit.dimension
            po_status = "enough" if spanning else "never"
            sizes["po" if spanning else "po_in_span"] = bound.samples(room.sine, delta)
        if epsilon is not None:
            sizes["near"] = bound.samples(sine_at_distance(epsilon), delta)
    counts = {key: size.samples for key, size in sizes.items()}
    return UniformSizes(
        po=0 if po_status == "vacuous" else counts.get("po"),
        po_status=po_status,
        po_in_span=counts.get("po_in_span"),
        near=counts.get("near"),
        near_status=None if epsilon is None else near_status,
        dimension=limit.dimension,
        rank=None if room is None else room.rank,
        exact_angle=None if room is None else room.exact,
        delta=to_fraction(delta),
        epsilon=None if epsilon is None else to_fraction(epsilon),
        length=None if length is None else _enclosed(length),
        constants=FrozenDict(
            (key, FrozenDict((name, _enclosed(x)) for name, x in size.constants.items()))
            for key, size in sizes.items()
        ),
        certificate=limit.certificate,
    )
