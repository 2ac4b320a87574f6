"""Section 5 of the paper: uniform data restores PO, but not PMC."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise, product

from flint import arb, ctx

from verify.formats.enclosures import enclosure
from verify.kernel.uniform.spread import UniformProblem
from verify.model.certificate import Certificate
from verify.model.instance import Instance
from verify.model.question import Question
from verify.prove.proposal import written
from verify.prove.uniform import gordan
from verify.results.verdicts import enclosure_from
from verify.studies.claims import identities
from verify.studies.claims.examples import example
from verify.studies.claims.statement import (
    ARGUED,
    Cases,
    Outcome,
    Run,
    Statement,
    certified,
    changed,
    insist,
    listed,
)

_DIMENSIONS = (2, 3, 5, 10)
_PANELS = ([[1, 0, 0], [1, 2, 0], [0, 1, 3]], [[1, 1, 0, 0, 1], [-1, 2, 1, 0, 0]])
_VOTER, _ALIGNED = (3, 4), (Fraction(6, 5), Fraction(8, 5))


def uniform(axiom: str | None) -> Question:
    return Question(axiom, data="uniform")


def voters_only(directions: Sequence[Sequence[object]], loss: str) -> Instance:
    return Instance({}, [{"direction": v} for v in directions], rule={"loss": loss})


def _panel(loss: str, number: int) -> Instance:
    if number == 0:
        return changed(example("uniform-3-to-1"), loss=loss)
    return voters_only(_PANELS[number - 1], loss)


def _fit(loss: str, number: int) -> Certificate:
    return certified(_panel(loss, number), uniform(None), "fitted")


def _keeps_po(loss: str, number: int, run: Run) -> Certificate:
    """The witness of the fit encloses the same minimiser, and needs only a unanimous direction."""
    instance, question, fit = _panel(loss, number), uniform("po"), run.once(_fit, loss, number)
    guess = None
    if fit.kind == "uniform/1":
        hints = gordan(UniformProblem(instance, question))
        guess = fit.kind, {**fit.witness, **{key: written(x) for key, x in hints.items()}}
    return certified(instance, question, "holds", guess)


def _panels(cases: Cases) -> Iterator[tuple[str, int]]:
    for loss, number in product(cases.losses, range(1 + len(_PANELS))):
        cases.run.report(f"panel {number + 1} of voters, loss {loss}")
        yield loss, number


def _fits(cases: Cases) -> list[Certificate]:
    return [cases.run.once(_fit, *panel) for panel in _panels(cases)]


def _on_panels(cases: Cases) -> str:
    return f"{ARGUED} voters in 2, 3 and 5 dimensions under {listed(cases.losses)}"


def half_sphere_loss(loss: str, dimension: int, degrees: int, bits: int = 70) -> arb:
    """One voter's loss, for a theta of length 2 at this angle from the voter."""
    rest = [0] * (dimension - 2)
    problem = UniformProblem(voters_only([[1, 0, *rest]], loss), uniform(None))
    with ctx.workprec(160):
        sine, cosine = (arb.pi() * degrees / 180).sin_cos()
        return problem.value([2 * cosine, 2 * sine, *map(arb, rest)], bits)


def nearer_is_better(loss: str, dimension: int) -> None:
    def grows(bits: int) -> bool:
        losses = (half_sphere_loss(loss, dimension, degrees, bits) for degrees in range(0, 181, 30))
        return all(a < b for a, b in pairwise(losses))

    insist(grows(16) or grows(70), f"the loss {loss} grows with the angle")


def best_of_its_length(loss: str) -> Certificate:
    """The case of Claim 5 that a certificate can state: the voter's own direction is best."""
    instance = changed(voters_only([_VOTER], loss), norm_bound=2)
    proof = certified(instance, uniform(None), "fitted")
    found = map(enclosure_from, proof.claim["coefficients"].values())
    aligned = all(x in ends for x, ends in zip(_ALIGNED, found, strict=True))
    insist(aligned, "the best reward of length 2 points along the voter")
    return proof


def _claim_5(cases: Cases) -> Outcome:
    steps = identities.prove_zero(identities.turning())
    for loss in cases.losses:
        for dimension in _DIMENSIONS:
            cases.run.report(f"dimension {dimension}, loss {loss}")
            nearer_is_better(loss, dimension)
    first, *_ = map(best_of_its_length, cases.losses)
    values = {str(n): enclosure(half_sphere_loss(cases.losses[0], n, 60), 14) for n in _DIMENSIONS}
    where = f"in dimension {listed(_DIMENSIONS)} under {listed(cases.losses)}"
    scope = f"{ARGUED} rewards of length 2 at every 30 degrees, {where}"
    return Outcome(scope, first, {"identities": steps, "half_sphere_losses": values})


def _claim_6(cases: Cases) -> Outcome:
    steps = identities.prove_zero(identities.growth())
    parallel = (changed(example("uniform-parallel"), loss=loss) for loss in cases.losses)
    refuting, *_ = (certified(instance, uniform("po"), "no-minimiser") for instance in parallel)
    attained, *_ = _fits(cases)
    scope = f"corrected, {_on_panels(cases)}, and that uniform-parallel has no minimiser"
    return Outcome(scope, refuting, {"identities": steps}, attained)


def away_from_zero(proof: Certificate) -> Certificate:
    ends = proof.claim["coefficients"].values()
    insist(
        any(Fraction(x["lower"]) > 0 or Fraction(x["upper"]) < 0 for x in ends),
        "the minimiser is not 0",
    )
    return proof


def _claim_7(cases: Cases) -> Outcome:
    steps = identities.prove_zero(identities.turning())
    first, *_ = map(away_from_zero, _fits(cases))
    return Outcome(_on_panels(cases), first, {"identities": steps})


def _claim_8(cases: Cases) -> Outcome:
    steps = identities.prove_zero(identities.better_direction())
    first, *_ = (cases.run.once(_keeps_po, *panel, cases.run) for panel in _panels(cases))
    return Outcome(_on_panels(cases), first, {"identities": steps})


def _theorem_1(cases: Cases) -> Outcome:
    attained, kept = _claim_6(cases), _claim_8(cases)
    steps = [name for part in (attained, kept) for name in part.figures["identities"]]
    return Outcome(attained.scope, kept.certificate, {"identities": steps})


def _theorem_2(cases: Cases) -> Outcome:
    instances = (changed(example("uniform-3-to-1"), loss=loss) for loss in cases.losses)
    first, *_ = (certified(instance, uniform("pmc"), "violated") for instance in instances)
    return Outcome(f"uniform-3-to-1 under {listed(cases.losses)}", first)


_LOSS = "The loss is convex, nondecreasing, differentiable and bounded below, and rises at 0"
_DIRECTIONS = (
    "The voters need two distinct directions, not just distinct vectors: (1, 0) and (2, 0) have "
    "no minimiser. The paper's proof scales both to length 1, so it assumes as much."
)
_PAGE = "docs/ledger.md#the-written-arguments"
STATEMENTS = (
    Statement(
        "axioms.claim-5",
        "Of two rewards of equal length, the one nearer to a voter has less of that voter's loss.",
        f"Uniform data. {_LOSS}.",
        "confirmed", "proof", "argument", _claim_5, "increasing", argument=_PAGE,
    ),
    Statement(
        "axioms.claim-6",
        "With two distinct voters, the loss attains its minimum.",
        f"Uniform data. {_LOSS}.",
        "corrected", "proof", "argument", _claim_6, "increasing", _DIRECTIONS, _PAGE,
    ),
    Statement(
        "axioms.claim-7",
        "If all voters agree on some direction, 0 is not a minimiser.",
        f"Uniform data. {_LOSS}.",
        "confirmed", "proof", "argument", _claim_7, "increasing", argument=_PAGE,
    ),
    Statement(
        "axioms.claim-8",
        "Every minimiser satisfies PO over all of R^n.",
        f"Uniform data. {_LOSS}.",
        "confirmed", "proof", "argument", _claim_8, "increasing", argument=_PAGE,
    ),
    Statement(
        "axioms.theorem-5.1",
        "With uniform data and two distinct voters, the rule satisfies PO.",
        f"{_LOSS}.",
        "corrected", "proof", "argument", _theorem_1, "increasing", _DIRECTIONS, _PAGE,
    ),
    Statement(
        "axioms.theorem-5.2",
        "Uniform data does not restore PMC.",
        f"{_LOSS}. It is strictly convex.",
        "confirmed", "instances", "kernel", _theorem_2, "increasing",
    ),
)  # fmt: skip
