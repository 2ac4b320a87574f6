"""What ``export`` writes, and its notes on what is left out."""

from collections.abc import Sequence

from verify.formats.comparisons import instance_system
from verify.formats.ine import ine_text
from verify.formats.lp import lp_text
from verify.formats.preflib import preflib_text
from verify.formats.written import Written
from verify.model.errors import InputError
from verify.model.instance import Instance
from verify.model.system import System
from verify.present.region_report import omissions
from verify.present.tikz import tikz_text
from verify.present.views import Shown, scene_of, sentences
from verify.results.networks import NetworkResult
from verify.results.region_results import RegionResult
from verify.results.verdicts import Result, Verdict

FIGURES = ("tikz", "pdf", "svg", "png")
DATA_FORMATS = ("preflib", "ine", "lp")


def data_file(subject: Shown | System, to: str, suffix: str) -> Written:
    data: object = subject
    notes = []
    if isinstance(subject, NetworkResult):
        raise InputError("", "holds only the base; export the instance that was generated")
    if not isinstance(subject, Instance | System):
        data = subject.certificate and subject.certificate.input
        notes.append("Only the certificate's input is written, without its claim.")
    if isinstance(data, Instance) and to != "preflib":
        data = instance_system(data)[0]
        notes.append(
            "This is the region of linear rewards that agree with every voter. "
            "The candidates' names, the weights and the rule are dropped."
        )
    if isinstance(data, Instance):
        text, dropped = preflib_text(data, suffix)
    elif isinstance(data, System) and to != "preflib":
        text, dropped = (ine_text if to == "ine" else lp_text)(data)
    else:
        raise InputError("", f"has no {'voters' if to == 'preflib' else 'region'} to write as {to}")
    return Written(text, (*notes, *dropped))


def figure_file(
    shown: Shown, to: str, suffix: str, axes: Sequence[str] | None, standalone: bool
) -> tuple[str | bytes, tuple[str, ...]]:
    from verify.present.painting import painted  # It loads matplotlib.

    scene = scene_of(shown, axes)
    content, notes = tikz_text(scene, standalone) if to == "tikz" else painted(scene, to)
    if suffix[1:].lower() in set(FIGURES) - {to}:
        notes = (*notes, f"The file holds {to.upper()}, though its name ends in {suffix}.")
    return content, notes


def missing(shown: Shown) -> tuple[str, ...]:
    """Why a verdict or a part is not in the export."""
    if isinstance(shown, Result) and shown.verdict is Verdict.UNDECIDED:
        return (sentences(shown)[0],)
    if isinstance(shown, Result) and shown.certificate is None:
        return ("The verdict rests on the solver alone, so it is left out.",)
    return tuple(omissions(shown)) if isinstance(shown, RegionResult) else ()
