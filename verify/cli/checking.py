"""The command ``check``."""

import click

import verify
from verify.cli.output import Exit, complain, print_json
from verify.cli.parameters import argument, json_flag
from verify.present.report import summary
from verify.present.text import shown


@click.command()
@argument("files", "FILE...", "Certificates.", nargs=-1, required=True)
@json_flag
def check(files: tuple[str, ...], as_json: bool) -> int:
    """Re-derive each certificate's claim, with no solver."""
    reports, status = [], Exit.ANSWER
    for file in files:
        try:
            result = verify.check(file)
        except verify.CertificateError as error:
            complain(f"{file}: rejected: {error}")
            reports.append({"file": file, "accepted": False, "reason": str(error)})
            status = max(status, Exit.REJECTED)
        except verify.InputError as error:
            complain(str(error))
            reports.append({"file": file, "accepted": False, "reason": str(error)})
            status = Exit.BAD_INPUT
        else:
            reports.append({"file": file, "accepted": True, **result.to_dict()})
            if not as_json:
                print(f"{shown(file)}: accepted.", *_outline(result), sep="\n  ")
    if as_json:
        print_json(reports[0] if len(files) == 1 else reports)
    return status


def _outline(result: object) -> list[str]:
    if isinstance(result, verify.Result):
        return summary(result)
    from verify.present.region_report import headline

    return (
        [headline(result)] if isinstance(result, verify.RegionResult) else str(result).split("\n")
    )
