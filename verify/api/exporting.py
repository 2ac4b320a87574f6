"""Putting an instance, a result or a region into a paper, or handing it to another tool."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import verify
from verify.api.arguments import digit_option
from verify.api.checking import check
from verify.api.files import InstanceLike, kind_of, load, load_model, origin, save
from verify.api.fitting import certify, with_options
from verify.api.importing import Columns, optional_list
from verify.api.own import AxiomLike
from verify.api.regions import Region, load_system
from verify.formats.documents import dumps, to_dict
from verify.formats.drafts import all_or_none
from verify.formats.models import Model
from verify.formats.writing import write_whole
from verify.formats.written import Written, refuse_input
from verify.kernel.axioms import AXIOMS
from verify.kernel.door import Checked
from verify.model import fields
from verify.model.certificate import Certificate
from verify.model.errors import InputError, UndecidedError, within
from verify.model.instance import Instance
from verify.model.question import Question
from verify.model.system import System
from verify.present.bundle import add_checkers, new_folder
from verify.present.coq.writer import coq_text, require_within_reach
from verify.present.exports import DATA_FORMATS, FIGURES, data_file, figure_file, missing
from verify.present.gap_terms import GapTerms, gap_terms
from verify.present.latex import latex_text
from verify.present.one_page import short_checker
from verify.present.paper import passage
from verify.present.printed_proof import may_fit
from verify.present.views import Shown, sentences
from verify.prove.answer import Prover
from verify.prove.regions.analysis import MOST_VERTICES, Analysis
from verify.prove.regions.rows import Rows
from verify.results.leaderboards import Leaderboard
from verify.results.networks import NetworkResult
from verify.results.region_results import RegionResult
from verify.results.relation_results import RelationsResult
from verify.results.runs import ExportResult
from verify.results.verdicts import Result, Verdict

Exportable: TypeAlias = InstanceLike | Certificate | Model | Region | Shown
FORMATS = ("latex", *FIGURES, *DATA_FORMATS, "bundle", "coq")
_BUNDLE_DIGITS = 6
_PROOF_DIGITS = 2  # In a proof that is to be read, where fewer digits make shorter numbers.


def export(
    source: Exportable,
    to: str,
    path: str | Path,
    *,
    standalone: bool = False,
    axiom: AxiomLike | None = None,
    basis: str | Iterable[Any] | None = None,
    axes: Columns | None = None,
    digits: int = 6,
    top: int = 60,
) -> ExportResult:
    """Write the source as latex, tikz, pdf, svg, png, preflib, ine, lp, coq or a bundle.

    A certificate or a result is checked first. For LaTeX, Coq, a figure or a bundle, a region is
    certified, and so is an instance: for ``axiom``, which is "po" unless given, or "none" for
    the data alone, and with any ``basis``; both may be your own, as in ``certify``.
    ``axes`` names the features in a figure. LaTeX has bounds of ``digits``
    digits, and lists of up to ``top`` entries.
    """
    to, target = fields.choice(to, "the option to", FORMATS), Path(path)
    digits, top = digit_option(digits), fields.integer(top, "the option top", 1, 10**6)
    for name, given, formats in (
        ("standalone", standalone, ("latex", "tikz")),
        ("axes", axes is not None, FIGURES),
        ("axiom", axiom is not None, ("latex", *FIGURES, "bundle", "coq")),
        ("basis", basis is not None, ("latex", *FIGURES, "bundle", "coq")),
    ):
        if given and to not in formats:
            raise InputError(f"the option {name}", f"applies only to {', '.join(formats)}")
    subject, name = _read(source), origin(source)
    refuse_input(target, name)
    if isinstance(subject, Instance):
        subject = with_options(subject, {"basis": basis})
    elif axiom is not None or basis is not None:
        option = "basis" if axiom is None else "axiom"
        raise InputError(f"the option {option}", "applies only to an instance")
    axiom = "po" if axiom is None else axiom
    content: str | bytes
    lacking: tuple[str, ...] = ()
    if to == "bundle":
        with within(name):
            shown = _certified(subject, axiom, for_figure=False)
        _write_bundle(shown, target)
        return ExportResult(target, lacking := missing(shown), bool(lacking))
    with within(name):
        if to in DATA_FORMATS:
            data = subject._analysis.rows.system if isinstance(subject, Region) else subject
            content, notes = data_file(data, to, target.suffix)
        elif to == "coq":
            content, notes = coq_proof(_certified(subject, axiom, False), target.stem)
        else:
            lacking = missing(shown := _certified(subject, axiom, to in FIGURES))
            content, notes = (
                latex_text(passage(shown, _printable(shown), digits, top), standalone, target.stem)
                if to == "latex"
                else figure_file(shown, to, target.suffix, optional_list(axes), standalone)
            )
    write_whole(target, content)
    return ExportResult(target, (*lacking, *notes), bool(lacking))


def _read(source: Exportable) -> Shown | System | Region:
    """Anything that makes a claim goes through the kernel, whatever it says of itself."""
    if isinstance(source, Result | Leaderboard | NetworkResult | RegionResult | RelationsResult):
        if source.certificate is None:
            raise UndecidedError("the result has no certificate; export its instance")
        source = source.certificate
    if isinstance(source, Certificate):
        return check(source)
    if isinstance(source, Instance | Region):
        return source
    if isinstance(source, Model):
        return source.constraints
    kind = kind_of(source)
    if kind == "model":
        return load_model(source).constraints
    if kind in ("table", "ine"):
        return load_system(source, False, {})[0]
    return check(source) if kind == "certificate" else load(source)


def _certified(subject: Shown | System | Region, axiom: AxiomLike, for_figure: bool) -> Shown:
    if isinstance(subject, Instance) and not (isinstance(axiom, str) and axiom == "none"):
        return certify(subject, axiom, data="finite" if subject.candidates else "uniform")
    if for_figure and isinstance(subject, RegionResult) and subject.status != "empty":
        system = subject.certificate.input
        if None in (subject.facets, subject.vertices) and isinstance(system, System):
            subject = system
    if isinstance(subject, System):
        subject = Region(Analysis(Rows.of(subject), MOST_VERTICES))
    return subject.certify() if isinstance(subject, Region) else subject


def _gap(shown: Shown, digits: int) -> Checked:
    """The violation once more, proved by a gap alone. UndecidedError says why there is none."""
    if isinstance(shown, NetworkResult):
        raise UndecidedError("a claim about networks has none")
    if isinstance(shown, Result) and (shown.pieces or shown.cells):
        raise UndecidedError("a claim about a range has none")
    if not isinstance(shown, Result) or shown.verdict is not Verdict.VIOLATED:
        raise UndecidedError("no axiom is proved to be violated")
    if shown.violations and all(x.margin.lower >= 0 for x in shown.violations):
        raise UndecidedError("the violation is an exact tie, which costs no loss")
    asked = Question.from_dict(shown.question, "question", AXIOMS)
    try:
        return Prover(shown.instance).gap_alone(replace(asked, digits=digits))
    except InputError:
        raise UndecidedError("this claim is not about the least loss on one profile") from None


def _printable(shown: Shown) -> GapTerms | None:
    """The gap of a small violation, if there is one."""
    if isinstance(shown, Result) and may_fit(shown.instance):
        with suppress(UndecidedError):
            return gap_terms(_gap(shown, _PROOF_DIGITS))
    return None


def coq_proof(shown: Shown, stem: str) -> Written:
    if isinstance(shown, Result):
        require_within_reach(shown.instance)
        if shown.verdict is Verdict.UNDECIDED:
            raise UndecidedError(f"there is nothing to prove in Coq. {missing(shown)[0]}")
    try:
        return coq_text(gap_terms(_gap(shown, _PROOF_DIGITS)), stem)
    except UndecidedError as error:
        raise InputError("", f"a Coq proof needs a gap certificate, but {error}") from None


def _write_bundle(shown: Shown, target: Path) -> None:
    if isinstance(shown, Instance):
        raise InputError("the option axiom", "cannot be none, since a bundle needs a certificate")
    if (proof := shown.certificate) is None:
        raise UndecidedError(f"there is no certificate to bundle. {missing(shown)[0]}")
    with new_folder(target) as folder, all_or_none(at_once=True):
        save(proof, folder / "certificate.json")
        if isinstance(proof.input, Instance):
            save(proof.input, folder / "instance.json")
        else:
            write_whole(folder / "instance.json", dumps(to_dict(proof.input)) + "\n")
        add_checkers(folder, sentences(shown), _add_gap(shown, folder), verify.__version__)


def _add_gap(shown: Shown, folder: Path) -> str | UndecidedError:
    """Save a gap certificate if there is one. This gives its short check, or why there is none."""
    try:
        gap = _gap(shown, _BUNDLE_DIGITS)
        save(gap.certificate, folder / "gap.certificate.json")
        return short_checker(to_dict(gap.certificate))
    except UndecidedError as error:
        return error
