"""The float start for uniform data agrees with the kernel's integrals."""

import pytest
from flint import ctx

import verify
from verify.kernel.uniform.spread import UniformProblem
from verify.model.question import Question
from verify.solvers.half_spheres import rough_minimum


def problem(directions, **rule):
    voters = [{"direction": v, "weight": k + 1} for k, v in enumerate(directions)]
    instance = verify.Instance({}, voters, rule={"loss": "exponential"} | rule)
    return UniformProblem(instance, Question(None, data="uniform"))


@pytest.mark.parametrize(
    ("directions", "rule"),
    [
        ([[1, 0, 0], [1, 2, 0], [0, 1, 3]], {}),
        ([[1, 1, 0, 1], [-1, 2, 1, 0]], {"loss": "probit"}),
        ([[1, 0, 0, 0, 2]], {"ridge": 1, "reduction": "mean"}),
    ],
)
def test_the_enclosed_gradient_nearly_vanishes_there(directions, rule):
    given = problem(directions, **rule)
    theta, _ = rough_minimum(given)
    with ctx.workprec(128):
        pairs = zip(given.gradient(theta, 45), theta, strict=True)
        assert all(abs(g + given.ridge() * t) < 1e-10 for g, t in pairs)


def test_a_minimiser_that_is_far_out_is_left_to_the_balls():
    assert rough_minimum(problem([[1, 0, 0], [1, "1e-30", 0]])) is None
