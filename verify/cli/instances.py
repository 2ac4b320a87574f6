"""The commands that list and generate instances, and how a new instance is announced."""

from pathlib import Path
from typing import Annotated

import typer

import verify
from verify.api.report import rule_in_words
from verify.api.text import columns, counted, shown
from verify.cli.output import Json, print_json, progress, require_writable

app = typer.Typer()
generate = typer.Typer(help="Write instances from the literature.")
app.add_typer(generate, name="generate")

Output = Annotated[
    Path, typer.Option("-o", "--output", metavar="INSTANCE", help="The file to write.")
]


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


@generate.command()
def polynomial(
    degree: Annotated[int, typer.Option(metavar="D", help="Of the rewards to defeat.")],
    output: Output,
    alpha: Annotated[str, typer.Option(metavar="Q", help="The majority's share.")] = "2/3",
    delta: Annotated[
        str | None, typer.Option(metavar="Q", help="Default: one that is certified to work.")
    ] = None,
    loss: Annotated[str, typer.Option(metavar="L", help="A name or a formula.")] = "bradley-terry",
    as_json: Json = False,
) -> None:
    """Theorem 4.1's instance, on which polynomial rewards violate PO and PMC."""
    require_writable(output)
    with progress():
        instance = verify.generate_polynomial(degree, alpha=alpha, delta=delta, loss=loss)
    write_instance(instance, output, as_json)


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
