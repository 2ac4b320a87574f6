"""The commands that list and generate instances, and how a new instance is announced."""

import os
from functools import partial
from pathlib import Path
from typing import Any

import click

import verify
from verify.cli.output import complain, print_json, progress, require_writable
from verify.cli.parameters import (
    PATH,
    Declaration,
    json_flag,
    list_option,
    option,
    output_option,
    together,
)
from verify.formats.reading import STANDARD
from verify.formats.writing import make_folder
from verify.present.terms import rule_in_words
from verify.present.text import columns, counted, shown

generate = click.Group(
    "generate",
    help="Write instances from the literature, or random ones. An option that is a list (1,2,5) "
    "or a range (1..6, 0.1..0.5:5) makes a sweep, which fills a folder.",
    no_args_is_help=False,
)
instance_output = output_option("INSTANCE", "The file to write.", required=True)
_dimension = option("--dimension", "N", "The number of features (2).")


def _outline(instance: verify.Instance) -> dict[str, object]:
    document = verify.to_dict(instance)
    return {
        "name": instance.name,
        "description": instance.description,
        "candidates": len(instance.candidates),
        "voters": len(instance.voters),
        "groups": len(instance.groups or [None]),
        "features": instance.features,
        "parameters": document.get("parameters", {}),
        "rule": document["rule"],
    }


def write_instance(instance: verify.Instance, output: Path, as_json: bool) -> None:
    verify.save(instance, output)
    if as_json:
        print_json({"file": str(output), **_outline(instance)})
        return
    groups = f" in {counted(len(instance.groups), 'group')}" if instance.groups else ""
    sizes = f"{counted(len(instance.candidates), 'candidate')}{groups}"
    where = "to standard output" if output == STANDARD else output
    print(f"Wrote {where}: {sizes}, {counted(len(instance.voters), 'voter')}.")
    if instance.features:
        rest = f" and {len(instance.features) - 12} more" if instance.features[12:] else ""
        print(f"Features: {', '.join(map(shown, instance.features[:12]))}{rest}.")
    print(f"Rule: {rule_in_words(instance)}.")


@click.command()
@json_flag
def instances(as_json: bool) -> None:
    """List the bundled instances."""
    bundled = verify.list_instances()
    if as_json:
        print_json([_outline(instance) for instance in bundled])
    else:
        print(*columns([(i.name or "", i.description or "") for i in bundled], indent=""), sep="\n")


@click.command()
def schema() -> None:
    """Print the JSON Schema of instance files."""
    print(verify.instance_schema(), end="")


def _write_family(family: str, output: Path, as_json: bool, **given: str | None) -> None:
    """Write one instance, or a folder of them if any option is a list or a range."""
    options = {key: given[key] for key in sorted(given)}
    is_sweep = any("," in text or ".." in text for text in filter(None, options.values()))
    if not is_sweep:
        require_writable(output)
    elif os.path.isfile(output):
        raise verify.InputError(str(output), "is a file, and a sweep needs a folder")
    with progress():
        members = verify.generate_sweep(family, **options)
    if not is_sweep:
        write_instance(next(iter(members.values())), output, as_json)
        return
    make_folder(output)
    files = {output / f"{label}.json": instance for label, instance in members.items()}
    for path, instance in files.items():
        verify.save(instance, path)
    if as_json:
        print_json([{"file": str(path), **_outline(instance)} for path, instance in files.items()])
    else:
        print(f"Wrote {counted(len(files), 'instance')} in {shown(str(output))}.")


def _family(name: str, text: str, *own: Declaration) -> None:
    declare = together(
        generate.command(name, help=text),
        output_option("PATH", "A file, or a sweep's folder.", required=True),
        *own,
        option("--loss", "L", "A name or a formula (bradley-terry)."),
        json_flag,
    )
    declare(partial(_write_family, name))


_offset = option("--epsilon", "Q", "How far off a copy is (1/100).")
_family(
    "polynomial",
    "Theorem 4.1's instance, on which polynomial rewards violate PO and PMC.",
    option("--degree", "D", "Of the rewards to defeat.", required=True),
    option("--alpha", "Q", "The majority's share (2/3)."),
    option("--delta", "Q", "Default: one that is certified to work."),
)
_family("four-candidates", "A violation of PO with small integers.")
_family("six-candidates", "Section 3: a triple, and a near copy of it.", _offset)
_family("one-copy", "Section 3: a triple, and a near copy of one member.", _offset)
_family(
    "three-candidates",
    "Section 3: three candidates that are not on a line.",
    option("--t", "Q", "Shifts b and c (1)."),
)
_family(
    "one-voter",
    "Section 3: a single voter, under a norm bound.",
    option("--epsilon", "Q", "The voter's direction is (Q, 1) (1/2)."),
    option("--delta", "Q", "The candidate c is at (-Q, Q) (1/10)."),
)
_family(
    "uniform",
    "Theorem 5.2: two voters at a right angle, for certify --data uniform.",
    option("--alpha", "Q", "The first voter's share (3/4)."),
    _dimension,
)
_family(
    "random",
    "Seeded random candidates and voters' directions, with integer coordinates.",
    option("--seed", "S", "The same seed gives the same file (0)."),
    option("--candidates", "M", "How many (5)."),
    option("--voters", "K", "How many (3)."),
    _dimension,
    option("--grid", "G", "Coordinates are from 0 to G (10)."),
    option("--degree", "D", "Of the rewards (1)."),
)


@generate.command()
@list_option("--widths", "W[,W...]", "Of the hidden layers.", required=True)
@output_option("INSTANCE", "Save all the copies, up to 200,000 candidates.")
@option("--certificate", "FILE", "Where to save the certificate.", type=PATH)
@option("--breakpoints", "N", "Of the activation: 1 for ReLU and leaky ReLU.", default="1")
@option("--loss", "L", "bradley-terry, exponential or hinge. Default: the base's.")
@option("--axiom", "po|pmc", "What the networks violate.", default="po")
@option("--copies", "M", "More than the fewest, to force more inversions.")
@option("--base", "INSTANCE", "What to copy.", default="network-base-4")
@json_flag
def network(output: Path | None, certificate: Path | None, as_json: bool, **given: Any) -> None:
    """An instance on which the best ReLU networks of a given shape violate PO."""
    require_writable(output, given["base"])
    require_writable(certificate, given["base"])
    result = verify.generate_network(**given)
    instance, lines = result.instance if output else None, [str(result)]
    if output and instance:
        verify.save(instance, output)
        lines.append(f"The instance is in {output}.")
    elif output:
        size = f"{result.candidate_count:,} candidates are too many to write"
        complain(f"{output} was not written: {size}; the base and the steps define them")
    if certificate:
        verify.save(result.certificate, certificate)
        lines.append(f"The certificate is in {certificate}.")
    if as_json:
        print_json(result.to_dict() | {"file": instance and str(output)})
    else:
        print(*lines, sep="\n")


@generate.command()
@output_option("FOLDER", "Their parent.", required=True)
@json_flag
def bundled(output: Path, as_json: bool) -> None:
    """All bundled instances and proofs, as FOLDER/instances and FOLDER/proofs."""
    with progress():
        changed = [str(path) for path in verify.generate_bundled(output)]
    if as_json:
        print_json({"written": changed})
    else:
        print("\n".join(f"Wrote {path}." for path in changed) or "Everything is up to date.")
