"""Altered certificates of every kind. Whatever ``check`` accepts must still be true."""

import json
import random
import runpy
from contextlib import suppress
from fractions import Fraction
from functools import cache

import numpy as np

import verify
from campaign_instances import LOSSES, random_instance
from campaign_truth import RELATING, false_part
from support.generators import leaves, places, replace_at
from support.places import FROZEN, ROOT
from verify.kernel.axioms import AXIOMS
from verify.kernel.door import Door
from verify.kernel.rules import RULES
from verify.model.certificate import FIRST_FORMAT, Certificate
from verify.model.question import Question
from verify.prove.answer import Prover, answer, submit

ARRAYS = FROZEN / "arrays"
SAMPLES = [*sorted(FROZEN.glob("certificate-*.json")), ARRAYS / "certificate-1.json"]
SHARES = [0.1 if "range" in path.name else 1 for path in SAMPLES]  # That one is slow to check.
ONE_PAGE = runpy.run_path(str(ROOT / "proofs/check_gap.py"))["check"]
FRESH = 600
DIRECT = sorted(AXIOMS.keys() - {*RELATING, "clones"})
WORDS = [
    sorted(AXIOMS),
    sorted(RULES),
    sorted(set(LOSSES)),
    [verdict.value for verdict in verify.Verdict],
    ["empty", "unbounded", "lower-dimensional", "full-dimensional"],
    ["facets", "vertices", "volume", "centroid", "chebyshev", "analytic"],
    ["pairs", "class", "space"],
    ["sum", "mean"],
    ["<", "<=", "=", ">=", ">"],
    list("abcdef"),
    sorted({json.loads(path.read_text())["kind"] for path in SAMPLES}),
]
NONSENSE = [None, [], {}, -1, 0, "x", "", True, "1/0", [[]], 10**30, "1e-300", "sqrt(2)", "free"]
TERMS = {
    ("input", "rule", "ridge"): [0, 1, "1/64"],
    ("input", "rule", "norm_bound"): [None, "1/2", 1, 10],
    ("input", "rule", "degree"): [1, 2, "free"],
    ("input", "rule", "name"): sorted(RULES),
    ("input", "groups"): [None, [["a", "b"], ["c"]], [["a", "b", "c"], []], [list("abcd"), []]],
    ("question", "axiom"): [None, *sorted(AXIOMS)],
    ("question", "scope"): ["pairs", "class", "space"],
    ("question", "data"): ["finite", "uniform"],
    ("question", "assume_convex"): [True],
    ("question", "demands"): [
        [{"winner": a, "loser": b} for a, b in pairs.split()]
        for pairs in ("", "ab", "ba ca", "ac cb", "bc cb", "ab bd")
    ],
}


def _fresh_result(rng):
    def vectors(count, size):
        return [[rng.randint(-3, 3) for _ in range(size)] for _ in range(count)]

    document, axiom = random_instance(rng), rng.choice(DIRECT)
    names, rule = list(document["candidates"]), document["rule"]
    size, ranks = len(document["candidates"]["a"]), sorted(RULES.keys() - {"loss"})
    pointing = [{"direction": v, "weight": rng.randint(1, 3)} for v in vectors(3, size)]
    match rng.choice(
        ["pairs", "rule", "cases", "gap"] * 2
        + ["hinge", "listed", "fit", "given", "class", "space", "rows"]
    ):
        case "pairs":
            return verify.certify(document, axiom)
        case "gap":
            ballot = {"ranking": rng.sample(names, len(names)), "weight": 9}  # It is hard to fit.
            document["voters"].append(ballot)
            if rng.random() < 0.3:
                return verify.certify(document, axiom, price=True, digits=3)
            question = Question(rng.choice(["po", "pmc", "pmc", axiom]), 3)
            return Prover(verify.load(document)).gap_alone(question)
        case "hinge":
            return verify.certify(document, axiom, loss="hinge", ridge=0)
        case "listed":
            rule |= rng.choice([{}, {"loss": "hinge", "ridge": 0}])
            listed = tuple(tuple(rng.sample(names, 2)) for _ in range(rng.randint(1, 3)))
            return answer(verify.load(document), Question(axiom, demands=listed))
        case "fit":
            return verify.fit(document)
        case "given" if rule["degree"] == 1:
            return verify.certify(document, axiom, coefficients=vectors(1, size)[0])
        case "given":
            return verify.certify(document, axiom, rewards=vectors(1, len(names))[0])
        case "rule":
            return verify.certify(document, axiom, rule=rng.choice(ranks))
        case "class" if rng.random() < 0.3 and size < 3 and len(names) < 5:
            document["candidates"]["a"][0], document["parameters"] = "t", {"t": 0}
            asked = {"for_all": "t=0..1/32", "loss": "bradley-terry", "ridge": 3, "digits": 1}
            axiom = axiom.replace("pmc-feasible", "po-ranking")  # It needs rational coordinates.
            return verify.certify(document, axiom, degree=1, norm_bound="none", **asked)
        case "class":
            return verify.certify(document, axiom, scope="class")
        case "space" if size == 2 and rule["loss"] not in ("hinge", "probit"):
            voters = {"candidates": {}, "voters": pointing, "groups": None}
            return verify.certify(
                document | voters, rng.choice(["po", "pmc"]), data="uniform", degree=1
            )
        case "space":
            return verify.certify(document | {"voters": pointing}, scope="space", degree=1)
        case "cases" if len(names) < 5:
            ballots = [{"ranking": rng.sample(names, len(names))} for _ in range(2)]
            document["voters"] = [document["voters"][0], *ballots]
            rule |= rng.choice([{}, {}, {"loss": "hinge", "ridge": 0}])
            return verify.certify(
                document, rng.choice(RELATING), rule=rng.choice(["loss"] * 3 + ranks)
            )
    if rng.random() < 0.5:
        rows = vectors(rng.randint(1, 5), size + 1)
        return verify.feasible_region(rows, strict=[rng.random() < 0.3 for _ in rows]).certify()
    rows = [[rng.randint(-1, 3), *row] for row in vectors(rng.randint(2, 7), size)]
    return verify.polyhedron(rows, equations=[1] * (rng.random() < 0.2)).certify()


@cache
def original(number):
    """A frozen sample, or past those a fresh certificate. It is shared, so never change it."""
    if number < len(SAMPLES):
        return json.loads(SAMPLES[number].read_text())
    rng = random.Random(f"original {number}")
    while True:
        with suppress(verify.AxiomcertError):
            if (certificate := _fresh_result(rng).certificate) is not None:
                return json.loads(json.dumps(verify.to_dict(certificate)))


def at(document, path):
    return at(document[path[0]], path[1:]) if path else document


def nearby(rng, value):
    """A value of the same shape, so that the change gets past the readers."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return rng.choice([value + 1, value - 1, 2 * value, 0, -value])
    if isinstance(value, list) and value:
        changed, (i, j) = value.copy(), rng.choices(range(len(value)), k=2)
        changed[i], changed[j] = changed[j], changed[i]
        return rng.choice([changed, value[:i] + value[i + 1 :], [*value, value[i]], value[::-1]])
    if isinstance(value, dict) and value:
        items = rng.sample(list(value.items()), len(value))
        return dict(items[rng.randrange(2) :])
    with suppress(ValueError, TypeError, ZeroDivisionError):
        x, step = Fraction(value), Fraction(rng.choice([1, -1]), rng.choice([1, 8, 64, 1024]))
        return str(rng.choice([0, -x, 2 * x, x + step, x * (1 + step)]))
    return rng.choice(next((words for words in WORDS if value in words), NONSENSE))


def altered(rng, document, parts):
    """One change, within one of these parts."""
    way, part = rng.random(), rng.choice(parts)
    if way < 0.15:
        with suppress(KeyError, TypeError, AttributeError, IndexError):
            path = rng.choice(list(TERMS))
            return replace_at(document, path, rng.choice(TERMS[path]))
    inner = [path for path in places({part: document[part]}) if path[-1] != "format"]
    path = rng.choice(inner or [(part,)])
    if way < 0.25:
        return replace_at(document, path, rng.choice(NONSENSE))
    if way < 0.3:
        other = original(rng.randrange(len(SAMPLES)))
        return replace_at(document, path, at(other, rng.choice(places(other))))
    return replace_at(document, path, nearby(rng, at(document, path)))


def loosened(rng, document):
    """With one digit and wide radii, a witness also serves for inputs that are merely near."""
    for path, _ in list(leaves({"witness": document["witness"]})):
        if path[-1] == "radius":
            document = replace_at(document, path, rng.choice(["1/5", "1/50", "1/500"]))
    if "digits" in document["question"]:
        document = replace_at(document, ("question", "digits"), 1)
    return document


def forged(document):
    """With the claim that the kernel derives from this witness, so that only the proof counts."""
    read = Certificate.from_dict(document, ARRAYS)
    checked = submit(read.input, read.question, (read.kind, read.witness), all_rewards=True)
    return document | {"claim": shown_claim(checked)}


def shown_claim(checked):
    return json.loads(json.dumps(checked.claim))


def as_first_format(document):
    """Its claim may say less, and its candidates come in the order of their keys."""
    return {key: x for key, x in document.items() if key != "order"} | {"format": FIRST_FORMAT}


def unpacked(stated):
    """The input with the contents of its arrays in their place."""
    if isinstance(stated.get("candidates", {}).get("file"), str):
        rows = np.load(ARRAYS / stated["candidates"]["file"]).tolist()
        stated = stated | {
            "candidates": dict(zip(stated["candidates"]["names"], rows, strict=True))
        }
    for i, voter in enumerate(stated.get("voters", ())):
        if isinstance(voter.get("comparisons"), dict):
            names, rows = list(stated["candidates"]), np.load(ARRAYS / voter["comparisons"]["file"])
            listed = [[names[a], names[b], n] for a, b, n in rows.tolist()]
            stated = replace_at(stated, ("voters", i, "comparisons"), listed)
    return stated


def certificate_case(rng):
    frozen = rng.choices(range(len(SAMPLES)), SHARES)[0]
    before = original(frozen if rng.random() < 0.3 else len(SAMPLES) + rng.randrange(FRESH))
    document, forging = before, rng.random() < 0.5
    parts = (
        ["input", "witness"] * 3
        + ["question"]
        + ["order"] * ("order" in document)
        + ["claim", "claim", "claim", "kind"] * (not forging)
    )
    if forging and rng.random() < 0.5:
        document = loosened(rng, document)
    unchanged = json.dumps(document)
    while json.dumps(document) == unchanged:
        for _ in range(rng.choice([1, 1, 1, 2, 3])):
            document = altered(rng, document, parts)
    if rng.random() < 0.15:
        document = as_first_format(document)
    yield document
    try:
        document = forged(document) if forging else document
        verify.check(certificate := Certificate.from_dict(document, ARRAYS))
    except verify.AxiomcertError:
        yield before["kind"], on_one_page(document) or "refused"
    else:
        if certificate.format == FIRST_FORMAT:  # What is shown has the caveats that it lacks.
            document = document | {"claim": shown_claim(Door().check(certificate))}
        yield before["kind"], verdict_on(document, before)


def on_one_page(document):
    """The same forgery goes to ``check_gap.py``. Of what the kernel refused, it may take a part."""
    try:
        ONE_PAGE(json.loads(json.dumps(document), parse_float=str))
    except (ArithmeticError, AttributeError, LookupError, SyntaxError, TypeError, ValueError):
        return None
    claim = {key: document["claim"][key] for key in ("verdict", "demanded_count", "price")}
    question = {"axiom": document["question"]["axiom"]}
    verdict = verdict_on(document | {"question": question, "claim": claim}, document)
    return verdict if verdict.startswith("FINDING") else "refused, but its gap is true"


def size_of(value):
    with suppress(ValueError, TypeError):
        return abs(Fraction(value))
    return 0


def verdict_on(document, before):
    try:
        part = false_part(document | {"input": unpacked(document["input"])})
    except ArithmeticError as error:
        return f"accepted, not judged: {error}"
    sizes = (size_of(value) for _, value in leaves(document["input"]))
    if part is not None and not all(size == 0 or 1e-20 < size < 1e20 for size in sizes):
        return "accepted, not judged: a number is too large or too small for floats"
    if part is not None:
        return f"FINDING: accepted with a false {part}: {json.dumps(document['claim'])}"
    same = document["claim"] == before["claim"]
    return f"accepted and true, with {'the same' if same else 'another'} claim"
