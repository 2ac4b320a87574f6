"""The commands that list and generate instances, and how a new instance is announced."""

import os
from pathlib import Path
from typing import Annotated

import typer

import verify
from verify.api.report import rule_in_words
from verify.api.text import columns, counted, shown
from verify.cli.output import Json, print_json, progress, require_writable
from verify.cli.tables import option

app = typer.Typer()
generate = typer.Typer(
    help="Write instances from the literature, or random ones. An option that is a list (1,2,5) "
    "or a range (1..6, 0.1..0.5:5) makes a sweep, which fills a folder."
)
app.add_typer(generate, name="generate")

Output = Annotated[
    Path, typer.Option("-o", "--output", metavar="INSTANCE", help="The file to write.")
]
Target = Annotated[
    Path, typer.Option("-o", "--output", metavar="PATH", help="A file, or a sweep's folder.")
]
Loss = Annotated[str | None, option("L", "A name or a formula (bradley-terry).")]
Dimension = Annotated[str | None, option("N", "The number of features (2).")]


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
    print(f"Wrote {output}: {sizes}, {counted(len(instance.voters), 'voter')}.")
    if instance.features:
        rest = f" and {len(instance.features) - 12} more" if instance.features[12:] else ""
        print(f"Features: {', '.join(map(shown, instance.features[:12]))}{rest}.")
    print(f"Rule: {rule_in_words(instance)}.")


@app.command()
def instances(as_json: Json = False) -> None:
    """List the bundled instances."""
    bundled = verify.list_instances()
    if as_json:
        print_json([_outline(instance) for instance in bundled])
    else:
        print(*columns([(i.name or "", i.description or "") for i in bundled], indent=""), sep="\n")


@app.command()
def schema() -> None:
    """Print the JSON Schema of instance files."""
    print(verify.instance_schema(), end="")


def _write_family(context: typer.Context) -> None:
    """Write one instance, or a folder of them if any option is a list or a range."""
    options = {key: context.params[key] for key in sorted(context.params)}
    output, as_json = Path(options.pop("output")), options.pop("as_json")
    is_sweep = any("," in text or ".." in text for text in filter(None, options.values()))
    if not is_sweep:
        require_writable(output)
    elif os.path.exists(output) and not os.path.isdir(output):
        raise verify.InputError(str(output), "is a file, and a sweep needs a folder")
    with progress():
        members = verify.generate_sweep(context.info_name or "", **options)
    if not is_sweep:
        write_instance(next(iter(members.values())), output, as_json)
        return
    try:
        output.mkdir(exist_ok=True)
    except OSError as error:
        raise verify.InputError(str(output), f"cannot be written ({error.strerror})") from None
    files = {output / f"{label}.json": instance for label, instance in members.items()}
    for path, instance in files.items():
        verify.save(instance, path)
    if as_json:
        print_json([{"file": str(path), **_outline(instance)} for path, instance in files.items()])
    else:
        print(f"Wrote {counted(len(files), 'instance')} in {shown(str(output))}.")


@generate.command()
def polynomial(
    context: typer.Context,
    degree: Annotated[str, typer.Option(metavar="D", help="Of the rewards to defeat.")],
    output: Target,
    alpha: Annotated[str | None, option("Q", "The majority's share (2/3).")] = None,
    delta: Annotated[str | None, option("Q", "Default: one that is certified to work.")] = None,
    loss: Loss = None,
    as_json: Json = False,
) -> None:
    """Theorem 4.1's instance, on which polynomial rewards violate PO and PMC."""
    _write_family(context)


@generate.command()
def four_candidates(
    context: typer.Context, output: Target, loss: Loss = None, as_json: Json = False
) -> None:
    """A violation of PO with small integers."""
    _write_family(context)


@generate.command("one-copy", help="Section 3: a triple, and a near copy of one member.")
@generate.command("six-candidates", help="Section 3: a triple, and a near copy of it.")
def _near_copies(
    context: typer.Context,
    output: Target,
    epsilon: Annotated[str | None, option("Q", "How far off a copy is (1/100).")] = None,
    loss: Loss = None,
    as_json: Json = False,
) -> None:
    _write_family(context)


@generate.command()
def three_candidates(
    context: typer.Context,
    output: Target,
    t: Annotated[str | None, typer.Option("--t", metavar="Q", help="Shifts b and c (1).")] = None,
    loss: Loss = None,
    as_json: Json = False,
) -> None:
    """Section 3: three candidates that are not on a line."""
    _write_family(context)


@generate.command()
def one_voter(
    context: typer.Context,
    output: Target,
    epsilon: Annotated[str | None, option("Q", "The voter's direction is (Q, 1) (1/2).")] = None,
    delta: Annotated[str | None, option("Q", "The candidate c is at (-Q, Q) (1/10).")] = None,
    loss: Loss = None,
    as_json: Json = False,
) -> None:
    """Section 3: a single voter, under a norm bound."""
    _write_family(context)


@generate.command()
def uniform(
    context: typer.Context,
    output: Target,
    alpha: Annotated[str | None, option("Q", "The first voter's share (3/4).")] = None,
    dimension: Dimension = None,
    loss: Loss = None,
    as_json: Json = False,
) -> None:
    """Theorem 5.2: two voters at a right angle, for certify --data uniform."""
    _write_family(context)


@generate.command()
def random(
    context: typer.Context,
    output: Target,
    seed: Annotated[str | None, option("S", "The same seed gives the same file (0).")] = None,
    candidates: Annotated[str | None, option("M", "How many (5).")] = None,
    voters: Annotated[str | None, option("K", "How many (3).")] = None,
    dimension: Dimension = None,
    grid: Annotated[str | None, option("G", "Coordinates are from 0 to G (10).")] = None,
    degree: Annotated[str | None, option("D", "Of the rewards (1).")] = None,
    loss: Loss = None,
    as_json: Json = False,
) -> None:
    """Seeded random candidates and voters' directions, with integer coordinates."""
    _write_family(context)


@generate.command()
def bundled(
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FOLDER", help="Their parent.")],
    as_json: Json = False,
) -> None:
    """All bundled instances and proofs, as FOLDER/instances and FOLDER/proofs."""
    with progress():
        changed = [str(path) for path in verify.generate_bundled(output)]
    if as_json:
        print_json({"written": changed})
    else:
        print("\n".join(f"Wrote {path}." for path in changed) or "Everything is up to date.")
