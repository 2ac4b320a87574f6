"""What the program lrs says about a polyhedron, and what follows from that by brute force."""

import re
import shutil
import subprocess
from dataclasses import dataclass
from fractions import Fraction

import pytest

from support.oracle import dot, remainder

needs_lrs = pytest.mark.skipif(not shutil.which("lrs"), reason="the program lrs is not installed")


def run(kind, rows, after=""):
    body = "\n".join(" ".join(map(str, row)) for row in rows)
    text = f"x\n{kind}-representation\nbegin\n{len(rows)} {len(rows[0])} rational\n{body}\nend\n"
    done = subprocess.run(["lrs"], input=text + after, capture_output=True, text=True, check=False)
    return done.stdout + done.stderr


def rank(vectors):
    basis = []
    for vector in vectors:
        if any(rest := remainder(vector, basis)):
            basis.append(rest)
    return len(basis)


@dataclass
class Generators:
    """Each in the form (t, x), with t = 1 for a point."""

    points: set
    rays: set
    lines: list

    @property
    def all(self):
        return [*self.points, *self.rays, *self.lines]


def generators(rows):
    output = run("H", [*rows, [1] + [0] * (len(rows[0]) - 1)])
    if "No feasible solution" in output:
        return Generators(set(), set(), [])
    body = output.rsplit("begin", 1)[1].split("end")[0].splitlines()[2:]
    listed = [tuple(map(Fraction, line.split())) for line in body if re.match(r"\s*[01] ", line)]
    count = int((re.search(r"linearity (\d+)", output) or [0, 0])[1])
    rest = listed[count:]
    return Generators({g for g in rest if g[0]}, {g for g in rest if not g[0]}, listed[:count])


def volume(points):
    return Fraction(re.search(r"Volume=\s*(\S+)", run("V", list(points), "volume\n"))[1])


def facets(rows, found):
    """The lowest row for each largest proper face."""
    lowest, full = {}, rank(found.all)
    for number, row in enumerate(rows, start=1):
        face = frozenset(g for g in found.all if dot(row, g) == 0)
        if face & found.points and rank(face) == full - 1:
            lowest.setdefault(face, number)
    return tuple(lowest.values())


def boxed(differences, size):
    sides = [[1, *(s * (i == j) for j in range(size))] for i in range(size) for s in (1, -1)]
    return [[0, *row] for row in differences] + sides


def leaves_nothing(differences, strict, size):
    points = generators(boxed(differences, size)).points
    level = [not any(dot(row, p[1:]) for p in points) and any(row) for row in differences]
    return len(points) == 1 or any(a and b for a, b in zip(level, strict, strict=True))
