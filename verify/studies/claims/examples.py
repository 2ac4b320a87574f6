"""The named instances. Their files in instances/ define them, but for those of Theorem 4.1."""

from fractions import Fraction
from functools import cache

from verify.formats.bundled import bundled
from verify.model import fields
from verify.model.instance import Instance
from verify.studies.claims.polynomial import Construction


@cache
def example(name: str) -> Instance:
    return Instance.from_dict(fields.parse_json(fields.read_text(bundled("instances")[name])))


def named_instances() -> list[Instance]:
    written = [example(name) for name in bundled("instances") if not name.startswith("polynomial-")]
    polynomials = [Construction(d, Fraction(2, 3), "bradley-terry").instance() for d in range(1, 7)]
    return [*written, *polynomials]
