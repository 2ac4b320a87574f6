"""Named and generated instances. A named one is defined by its file, unless it is computed."""

from fractions import Fraction
from functools import cache
from random import Random

from verify.formats.bundled import bundled
from verify.formats.reading import read_json
from verify.model.instance import Instance
from verify.studies.claims.polynomial import Construction


@cache
def example(name: str) -> Instance:
    return Instance.from_dict(read_json(bundled("instances")[name]))


def named_instances() -> list[Instance]:
    written = [example(name) for name in bundled("instances") if not name.startswith("polynomial-")]
    polynomials = [Construction(d, Fraction(2, 3), "bradley-terry").instance() for d in range(1, 7)]
    return [*written, *polynomials]


def right_angle(alpha: Fraction, dimension: int) -> Instance:
    voters = [
        {"direction": [int(k == i) for k in range(dimension)], "weight": weight}
        for i, weight in enumerate((alpha, 1 - alpha))
    ]
    text = "Theorem 5.2: two voters at a right angle, for certify --data uniform."
    return Instance({}, voters, name="uniform", description=text)


def random_instance(seed: int, count: int, voters: int, dimension: int, grid: int) -> Instance:
    """Different points of {0..grid}^n, directions in {-grid..grid}^n, and weights from 1 to 3."""
    draw = Random(seed).random  # The one method whose values Python keeps across versions.

    def vector(low: int) -> tuple[int, ...]:
        return tuple(low + int(draw() * (grid + 1 - low)) for _ in range(dimension))

    points: dict[tuple[int, ...], None] = {}
    while len(points) < count:
        points[vector(0)] = None
    panel: list[dict[str, object]] = []
    while len(panel) < voters:
        if any(direction := vector(-grid)):
            panel.append({"direction": direction, "weight": 1 + int(3 * draw())})
    candidates = {f"c{i}": point for i, point in enumerate(points, start=1)}
    return Instance(candidates, panel, name=f"random-{seed}", description="At random.")
