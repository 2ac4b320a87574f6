"""The command ``check``."""

import click

import verify
from verify.api.checking import remark_on
from verify.cli.output import Exit, complain, print_json
from verify.cli.parameters import argument, flag, json_flag
from verify.formats.written import wrapped
from verify.model.arrays import Points
from verify.present.report import summary
from verify.present.text import shown
from verify.studies.claims.remarks import Remark

_LANES = {
    "floats": "Checked in the kernel's lane for floats; --exact uses FLINT alone.",
    "exact": "Checked in the kernel's exact lane, with FLINT alone.",
}


@click.command()
@argument("files", "FILE...", "Certificates.", nargs=-1, required=True)
@flag("--exact", "Use FLINT alone, even for large arrays of floats.")
@json_flag
def check(files: tuple[str, ...], exact: bool, as_json: bool) -> int:
    """Re-derive each certificate's claim, with no solver."""
    reports: list[dict[str, object]] = []
    status, unchecked = Exit.ANSWER, False
    for file in files:
        try:
            result = verify.check(file, exact=exact)
        except verify.CertificateError as error:
            complain(f"{file}: rejected: {error}")
            reports.append({"file": file, "accepted": False, "reason": str(error)})
            status = max(status, Exit.REJECTED)
        except verify.InputError as error:
            complain(str(error))
            reports.append({"file": file, "accepted": False, "reason": str(error)})
            status = Exit.BAD_INPUT
        except verify.UndecidedError as error:
            complain(f"{file}: not checked: {error}")
            reports.append({"file": file, "accepted": None, "reason": str(error)})
            unchecked = True
        else:
            remark = remark_on(file)
            reports.append({"file": file, "accepted": True, **result.to_dict(), **_keys(remark)})
            if not as_json:
                print(f"{shown(file)}: accepted.", *_outline(result), *_lines(remark), sep="\n  ")
    if as_json:
        print_json(reports[0] if len(files) == 1 else reports)
    return Exit.UNDECIDED if unchecked and not status else status


def _outline(result: object) -> list[str]:
    if isinstance(result, verify.Result):
        lane = _LANES[result.info["lane"]] if isinstance(result.instance.candidates, Points) else ""
        return [*summary(result), *filter(None, [lane])]
    if isinstance(result, verify.NetworkResult):
        return list(filter(None, str(result).split("\n")))[:-1]
    if isinstance(result, verify.Leaderboard):
        from verify.present.leaderboard_report import certified_sentences

        return [line for sentence in certified_sentences(result) for line in wrapped(sentence, 2)]
    from verify.present.region_report import headline

    return (
        [headline(result)] if isinstance(result, verify.RegionResult) else str(result).split("\n")
    )


def _keys(remark: Remark | None) -> dict[str, object]:
    if remark is None:
        return {}
    sentences = {"establishes": remark.establishes, "does_not_establish": remark.does_not_establish}
    return {"remark": {"certified": False, **sentences}}


def _lines(remark: Remark | None) -> list[str]:
    if remark is None:
        return []
    return [
        "A remark on this bundled proof, which is not itself certified:",
        *wrapped(f"  Establishes: {remark.establishes}", 4),
        *wrapped(f"  Does not establish: {remark.does_not_establish}", 4),
    ]
