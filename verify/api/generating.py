"""Instances made to order."""

import shlex
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import partial
from itertools import product
from math import prod
from pathlib import Path

from verify.api.arguments import chance_option, require_known, seed_option
from verify.api.checking import check
from verify.api.files import FilePath, save
from verify.api.fitting import Number, certify, with_options
from verify.formats.documents import dumps, number_form, plain, to_dict
from verify.formats.drafts import all_or_none
from verify.formats.writing import make_folder, write_whole
from verify.kernel.objective import make_loss
from verify.model import fields, limits
from verify.model.certificate import Certificate
from verify.model.display import spelt
from verify.model.errors import AxiomcertError, InputError, quoted, within
from verify.model.instance import Instance
from verify.model.rationals import to_fraction
from verify.studies.claims.examples import example, named_instances, random_instance, right_angle
from verify.studies.claims.polynomial import Construction

_MOST_IN_A_SWEEP = 10_000
_MOST_RANDOM_NUMBERS = 1_000_000


def generate_polynomial(
    degree: int, *, alpha: Number = "2/3", delta: Number | None = None, loss: str = "bradley-terry"
) -> Instance:
    """The paper's instance on which polynomial rewards of this degree violate PO and PMC.

    Without a ``delta``, one is chosen and the violation is certified for it.

    >>> generate_polynomial(2).parameters["delta"]
    Fraction(1, 1000)
    """
    with within("the option loss"):
        if make_loss(loss := fields.text(spelt(loss, ""), ""), {}).name == "plackett-luce":
            raise InputError("", "this construction needs a loss on pairs, so not plackett-luce")
    construction = Construction(
        fields.integer(degree, "the option degree", 1, limits.DEGREE),
        to_fraction(fields.rational(alpha, "the option alpha")),
        loss,
    )
    return construction.instance(
        None if delta is None else to_fraction(fields.positive(delta, "the option delta"))
    )


def _example(name: str, loss: str, **parameters: Number) -> Instance:
    for key, value in parameters.items():
        fields.positive(value, f"the option {key}")
    instance = with_options(example(name), {"loss": loss, "parameters": parameters})
    return _described(instance, f"The family {name}, of the paper's Section 3.")


def _uniform(alpha: Number, dimension: Number, loss: str) -> Instance:
    share = to_fraction(chance_option(alpha, "alpha"))
    size = fields.integer(dimension, "the option dimension", 2, 1_000)
    return with_options(right_angle(share, size), {"loss": loss})


def _random(seed: Number, degree: int, loss: str, **sizes: Number) -> Instance:
    count, voters, dimension, grid = (
        fields.integer(sizes[key], f"the option {key}", least, _MOST_RANDOM_NUMBERS)
        for key, least in (("candidates", 2), ("voters", 1), ("dimension", 1), ("grid", 1))
    )
    if (count + voters) * dimension > _MOST_RANDOM_NUMBERS:
        reason = f"gives more than {_MOST_RANDOM_NUMBERS:,} coordinates in all"
        raise InputError("the option dimension", reason)
    if count > (grid + 1) ** min(dimension, 20):
        raise InputError("the option grid", f"has no room for {count:,} different candidates")
    instance = random_instance(seed_option(seed), count, voters, dimension, grid)
    return with_options(instance, {"loss": loss, "degree": degree})


def _described(instance: Instance, description: str) -> Instance:
    return Instance(**(vars(instance) | {"description": description}))


def _family(name: str) -> tuple[Callable[..., Instance], dict[str, object]]:
    """What builds it, and its options with their defaults."""
    examples = ("four-candidates", "six-candidates", "one-copy", "three-candidates", "one-voter")
    sizes = {"candidates": 5, "voters": 3, "dimension": 2, "grid": 10}
    families: dict[str, tuple[Callable[..., Instance], Mapping[str, object]]] = {
        "polynomial": (generate_polynomial, {"degree": None, "alpha": "2/3", "delta": None}),
        **{key: (partial(_example, key), example(key).parameters) for key in examples},
        "uniform": (_uniform, {"alpha": "3/4", "dimension": 2}),
        "random": (_random, {"seed": 0, **sizes, "degree": 1}),
    }
    build, defaults = families[fields.choice(name, "the family", families)]
    return build, {**defaults, "loss": "bradley-terry"}


def _value(key: str, given: object) -> Fraction | str:
    place = f"the option {key}"
    if key == "loss":
        return fields.text(spelt(given, place), place)
    return to_fraction(fields.rational(given, place))


def generate(family: str, **options: Number | None) -> Instance:
    """One member of a family of docs/export.md. Its description ends with the command for it.

    >>> generate("one-copy", epsilon="1/50").description.split("Made by: ")[1]
    'axiomcert generate one-copy --epsilon 0.02 --loss bradley-terry'
    """
    build, defaults = _family(family)
    require_known(options, defaults)
    merged = defaults | {key: given for key, given in options.items() if given is not None}
    values = {key: plain(_value(key, given)) for key, given in merged.items() if given is not None}
    if "degree" in merged.keys() - values.keys():
        raise InputError("the option degree", "is needed")
    instance = build(**values)
    flags = (word for key, value in values.items() for word in (f"--{key}", str(value)))
    command = shlex.join(["axiomcert", "generate", family, *flags])
    return _described(instance, f"{instance.description} Made by: {command}")


def sweep_values(key: str, given: object) -> list[Fraction | str]:
    """The values in a list, or in text such as "1/10,1/5", "1..6" or "0.1..0.5:5".

    >>> [str(value) for value in sweep_values("t", "1..3,0.1..0.3:3")]
    ['1', '2', '3', '1/10', '1/5', '3/10']
    """
    place = f"the option {key}"
    if isinstance(given, str):
        given = [part.strip() for part in given.split(",")]
    values: list[Fraction | str] = []
    for entry in given if isinstance(given, Iterable) else [given]:
        ranged = key != "loss" and isinstance(entry, str) and ".." in entry
        values += _steps(str(entry), place) if ranged else [_value(key, entry)]
        if len(values) > _MOST_IN_A_SWEEP:
            raise InputError(place, f"has more than {_MOST_IN_A_SWEEP:,} values")
    if not values:
        raise InputError(place, "has no values")
    return list(dict.fromkeys(values))


def _steps(text: str, place: str) -> list[Fraction]:
    span, _, stated = text.partition(":")
    low, high = (to_fraction(fields.rational(end, place)) for end in span.split("..", 1))
    if low >= high or not (stated or low.denominator == high.denominator == 1):
        forms = "LOW..HIGH with whole ends, or LOW..HIGH:COUNT"
        raise InputError(place, f"{quoted(text)} is not a rising range: {forms}")
    count = fields.integer(stated, place, 2, _MOST_IN_A_SWEEP) if stated else int(high - low) + 1
    return [low + (high - low) * k / (count - 1) for k in range(min(count, _MOST_IN_A_SWEEP + 1))]


def generate_sweep(family: str, **options: object) -> dict[str, Instance]:
    """A member of the family for each combination of the options' values, under a label.

    An option is a value, a list of them, or text as on the command line.

    >>> list(generate_sweep("random", seed="1..2", loss=["hinge"]))
    ['random_seed=1', 'random_seed=2']
    """
    require_known(options, _family(family)[1])
    lists = {key: sweep_values(key, given) for key, given in options.items() if given is not None}
    if (count := prod(map(len, lists.values()))) > _MOST_IN_A_SWEEP:
        raise InputError("the sweep", f"has {count:,} members, more than {_MOST_IN_A_SWEEP:,}")
    members = {}
    for values in product(*lists.values()):
        chosen = dict(zip(lists, values, strict=True))
        varied = (f"{key}={_label(x, lists[key])}" for key, x in chosen.items() if lists[key][1:])
        members["_".join([family, *varied])] = generate(family, **chosen)
    return members


def _label(value: Fraction | str, among: list[Fraction | str]) -> str:
    """The value as part of a file's name, or else its place in the list."""
    text = str(number_form(value)).replace("/", "over") if isinstance(value, Fraction) else value
    fits = len(text) <= 24 and all(c.isascii() and (c.isalnum() or c in ".-") for c in text)
    return text if fits else f"no{among.index(value) + 1}"


_IN_COQ = ("four-candidates", "six-candidates", "polynomial-1", "polynomial-2", "polynomial-3")


@all_or_none()
def generate_bundled(folder: FilePath) -> tuple[Path, ...]:
    """Write instances/ and proofs/ in the folder, and give the files that changed.

    Witnesses differ between machines, so a proof is replaced only if it is stale.
    """
    from verify.api.exporting import coq_proof
    from verify.present.coq.writer import statement_of
    from verify.studies.claims.bundled_proofs import stored_proofs  # The ledger loads SymPy.

    instances, proofs, changed = Path(folder, "instances"), Path(folder, "proofs"), []
    make_folder(instances)
    make_folder(proofs)
    for instance in named_instances():
        if _differs(path := instances / f"{instance.name}.json", instance):
            save(instance, path)
            changed.append(path)
    for name, fresh in stored_proofs():
        if _is_stale(path := proofs / f"{name}.json", fresh):
            save(fresh, path)
            changed.append(path)
    for name in _IN_COQ:
        path = proofs / f"{name.replace('-', '_')}.v"
        text = coq_proof(certify(name), path.stem).text
        if not path.exists() or statement_of(path.read_text("utf-8")) != statement_of(text):
            write_whole(path, text)
            changed.append(path)
    return tuple(changed)


def _differs(path: Path, instance: Instance) -> bool:
    try:
        return path.read_bytes() != f"{dumps(to_dict(instance))}\n".encode()
    except OSError:
        return True


def _is_stale(path: Path, fresh: Certificate) -> bool:
    try:
        stored = check(path).certificate
    except AxiomcertError:
        return True
    return stored is None or _subject(stored) != _subject(fresh)


def _subject(certificate: Certificate) -> tuple[object, ...]:
    return certificate.input, certificate.question, certificate.claim["verdict"]
