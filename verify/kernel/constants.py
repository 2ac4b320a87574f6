"""Relations between constants, each decided by the sign of a difference."""

from verify.kernel.witness import real, refusing, require
from verify.model.relations import SIGNS, Relations
from verify.model.symbolic import sign


def derive_relations(subject: Relations, *_: object) -> dict[str, object]:
    for i, (left, relation, right) in enumerate(subject.relations):
        place = f"input.relations[{i}]"
        with refusing():
            order = sign(real(left, place) - real(right, place))
        require(order in SIGNS[relation], place, "is false")
    return {"verdict": "holds", "relation_count": len(subject.relations)}
