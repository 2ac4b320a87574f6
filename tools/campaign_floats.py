"""The kernel's lane for floats against its exact lane, on arrays that are hard for floats."""

import json
from contextlib import suppress

import numpy as np
from flint import arb, ctx, fmpq

import verify
from support.lanes import at_any_size, both_objectives, instance_of
from verify.model.question import Question
from verify.prove.answer import Prover

HARDSHIPS = ("plain", "cancellation", "offset", "subnormal", "huge", "scales", "near-tie", "whole")


def hard_table(random, hardship, size, width):
    kind = random.choice([np.float32, np.float64])
    table, limits = random.normal(size=(size, width)), np.finfo(kind)
    match hardship:
        case "cancellation":  # Large columns that nearly repeat one another.
            table += random.normal(size=(size, 1)) * 10.0 ** random.integers(1, 12)
        case "offset":
            table += random.normal(size=width) * 10.0 ** random.integers(2, 16)
        case "subnormal":
            tiny = random.random((size, width)) < random.choice([0.3, 1])
            table[tiny] *= float(limits.smallest_subnormal) * 2.0 ** random.integers(0, 60)
        case "huge":
            table *= min(2.0 ** random.choice([60, 97, 99, 120, 1000]), float(limits.max) / 8)
        case "scales":
            table *= 2.0 ** random.integers(-110, 90, size=(random.choice([1, size]), width))
        case "near-tie":
            table[1::2] = table[:-1:2].astype(kind)[: size // 2]
            nudged = np.nextafter(table[1::4, 0].astype(kind), kind(np.inf))
            table[1::4, 0] = nudged
        case "whole":
            table = np.round(2 * table)
    return table.astype(kind)


def hard_instance(random, hardship):
    size, width = int(random.integers(6, 60)), int(random.choice([1, 2, 3, 5, 9]))
    voters = []
    for _ in range(random.choice([1, 1, 2, 3])):
        winners = random.integers(size, size=3 * size)
        losers = (winners + random.choice([1, 1, 2, size - 1], 3 * size)) % size
        counts = random.choice([1, 1, 1, 2, random.choice([3, 10**9])], 3 * size)
        voters.append((np.column_stack([winners, losers, counts]), random.choice(["1", "2/7"])))
    rule = {
        "loss": str(random.choice(["bradley-terry"] * 3 + ["exponential", "squared"])),
        "ridge": str(random.choice(["0", "1", "1/1000"])),
        "reduction": str(random.choice(["sum", "mean"])),
    }
    return instance_of(hard_table(random, hardship, size, width), *voters, **rule)


def _parts(random, instance):
    """Every ball that the lane gives at some point must hold the exact value."""
    floats, exact = both_objectives(instance)
    table, pairs = floats.table.entries.astype(float), exact.pairs
    spread = abs(table - table.mean(axis=0) * random.integers(2)).max(axis=0) + 2.0**-90
    theta = random.normal(size=len(spread)) / spread * random.choice([0.01, 1, 1, 30, 300])
    with ctx.workprec(int(random.choice([64, 100, 128, 200]))):
        point = [(arb(t) / 3).mid() for t in theta.tolist()]
        gradient, arguments = floats.loss_gradient(point)
        basis = [pairs[j] for j in random.choice(len(pairs), len(point)).tolist()]
        found = [*gradient, *arguments, floats.total_loss(arguments)]
        reach = floats.features.reach(basis)
    with ctx.workprec(5000):
        gradient, arguments = exact.loss_gradient(point)
        truth = [*gradient, *arguments, exact.total_loss(arguments)]
        if list(floats.pairs) != pairs or list(floats.weights) != exact.weights:
            return "FINDING: the lanes derive other comparisons"
        if not all(x.contains(y) for x, y in zip(found, truth, strict=True)):
            return "FINDING: a ball misses the exact value"
        true_reach = exact.features.reach(basis)
        if any(x.is_finite() and not x >= y for x, y in zip(reach, true_reach, strict=True)):
            return "FINDING: an inverse is larger than its bound"
    return "every ball holds the exact value"


def _whole(random, instance):
    """What the lane certifies, the exact lane must accept as it is written."""
    options = {"digits": int(random.choice([3, 6, 12]))}
    if random.random() < 0.4:
        options["coefficients"] = random.integers(-2, 3, len(instance.features)) / random.choice(
            [1, 3]
        )
    axiom = str(random.choice(["po", "po", "po-ranking", "pmc-counts", "dominance"]))
    decision = Prover(instance).in_floats(_question(axiom, options, random))
    if decision is None:
        return "left to the exact lane"
    document = json.loads(json.dumps(verify.to_dict(decision.certificate)))
    try:
        verify.check(document, exact=True)
    except verify.CertificateError as error:
        return f"FINDING: the exact lane refuses the certificate ({error})"
    return "the exact lane accepts the certificate"


def _question(axiom, options, random):
    if "coefficients" in options:
        given = tuple(fmpq(*x.as_integer_ratio()) for x in options["coefficients"].tolist())
        return Question(axiom, options["digits"], coefficients=given)
    return Question(axiom if random.random() < 0.7 else None, options["digits"])


def float_case(rng):
    random, hardship = np.random.default_rng(rng.getrandbits(64)), rng.choice(HARDSHIPS)
    yield hardship
    with at_any_size(), np.errstate(all="ignore"):
        instance, outcome = hard_instance(random, hardship), "left to the exact lane"
        with suppress(verify.CertificateError):
            outcome = rng.choice([_parts, _whole])(random, instance)
    yield hardship, outcome
