"""PO over all of R^n for a linear reward and voters with directions (Lemma 21 of soundness.md)."""

from collections.abc import Mapping, Sequence

from flint import arb, arb_mat, ctx

from verify.kernel import witness
from verify.kernel.kinds import derive
from verify.kernel.outcome import Value, as_ball, is_met
from verify.kernel.problem import Problem
from verify.kernel.profile import dot, real_value
from verify.kernel.rank import Vector, ball_inverse, ball_matrix
from verify.kernel.witness import refusing, require
from verify.model import fields
from verify.model.errors import InputError
from verify.model.rationals import to_fraction
from verify.model.symbolic import sign

KIND = "space/1"


def voter_directions(problem: Problem) -> list[Vector]:
    instance, parameters = problem.profile.instance, problem.profile.parameters
    linear = instance.rule.degree == 1 and problem.rule.rank is None
    if (
        problem.question.axiom != "po"
        or not linear
        or not all(v.direction for v in instance.voters)
    ):
        raise InputError("", "the scope 'space' needs PO, a linear reward and voters' directions")
    return [
        [real_value(x, "voters", parameters) for x in v.direction or ()] for v in instance.voters
    ]


def derive_space(problem: Problem, given: object) -> dict[str, object]:
    """``reward`` is a kind and a witness for the coefficients."""
    voters, width = voter_directions(problem), problem.features.width
    found: dict[str, object] = {"verdict": "no-minimiser", "assumptions": problem.assumptions}
    with refusing(), ctx.workprec(4 * problem.question.digits + 128):
        keys = fields.record(given, "witness", ["reward"], ["direction", "multipliers", "basis"])
        kind, parts = fields.sequence(keys["reward"], "witness.reward", 2)
        optimum = derive(problem, kind, fields.mapping(parts, "witness.reward")).optimum
        if optimum is None:
            return found
        if "direction" not in keys:
            opposed = _combines_to(voters, keys, [0 * x for x in voters[0]])
            require(opposed, "witness.multipliers", "do not make the voters cancel")
            return found | {"verdict": "vacuous"}
        listed = fields.sequence(keys["direction"], "witness.direction", width)
        x = [fields.rational(entry, "witness.direction") for entry in listed]
        require(all(sign(dot(v, x)) > 0 for v in voters), "witness.direction", "is not unanimous")
        theta = [arb.nan() if t is None else t for t in optimum.coefficients or ()]
        exact = [t for t in theta if not isinstance(t, arb)]
        column = arb_mat(width, 1, list(map(as_ball, theta)))
        gain: Value = (
            dot(exact, x) if len(exact) == width else (ball_matrix([x], width) * column)[0, 0]
        )
        if is_met(gain, tie_allowed=False) is False:
            return found | {"verdict": "violated", "direction": list(map(to_fraction, x))}
        if "basis" in keys:
            chosen = fields.sequence(keys["basis"], "witness.basis", width)
            numbers = {fields.integer(i, "witness.basis", 0, len(voters) - 1) for i in chosen}
            require(
                len(numbers) == width, "witness.basis", "lists a voter twice, so its cone is flat"
            )
            rows = [voters[i] for i in numbers]
            shares = ball_inverse(ball_matrix(rows, width).transpose()) * column
            inside = all(share > 0 for share in shares.entries())
        else:
            inside = len(exact) == width and _combines_to(voters, keys, exact)
        require(inside, "witness", "does not put the reward inside the voters' cone")
        return found | {"verdict": "holds"}


def _combines_to(voters: Sequence[Vector], keys: Mapping[str, object], target: Vector) -> bool:
    """Whether the multipliers, none negative and not all zero, take the voters to the target."""
    listed = fields.sequence(keys.get("multipliers"), "witness.multipliers", len(voters))
    factors = [witness.not_negative(y, "witness.multipliers") for y in listed]
    sums = (dot(factors, column) for column in zip(*voters, strict=True))
    return any(factors) and all(sign(a - b) == 0 for a, b in zip(sums, target, strict=True))
