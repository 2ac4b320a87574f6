"""Instances and results as tables and figures, for an export or a notebook."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias, cast

from verify.model import fields
from verify.model.errors import AxiomcertError, InputError, UndecidedError
from verify.model.instance import Instance
from verify.model.relations import Relations
from verify.model.system import System
from verify.present import leaderboard_report, region_report
from verify.present.blocks import Block, Proposition
from verify.present.claim_tables import claim_blocks, relation_blocks
from verify.present.instance_tables import instance_tables
from verify.present.markup import html_text
from verify.present.network_report import network_blocks, network_sentences
from verify.present.region_tables import region_blocks
from verify.present.report import summary
from verify.present.scene import Scene
from verify.present.terms import rule_in_words
from verify.results.leaderboards import Leaderboard
from verify.results.networks import NetworkResult
from verify.results.region_results import RegionResult
from verify.results.relation_results import RelationsResult
from verify.results.verdicts import Result

Shown: TypeAlias = Instance | Result | Leaderboard | NetworkResult | RegionResult | RelationsResult
_ROWS = 20
_DIGITS = 6
_QUICK_CANDIDATES = 500


def sentences(
    result: Result | Leaderboard | NetworkResult | RegionResult | RelationsResult,
) -> list[str]:
    """The verdict, and the terms on which it holds."""
    if isinstance(result, Result):
        # Pieces and a price are listed apart, since the report rounds them to the nearest digit.
        return summary(replace(result, pieces=result.pieces[:1], price=None))
    if isinstance(result, Leaderboard):
        return leaderboard_report.certified_sentences(result)
    if isinstance(result, NetworkResult):
        return network_sentences(result)
    if isinstance(result, RegionResult):
        return [region_report.headline(result)]
    return str(result).split("\n")


def blocks_of(shown: Shown, digits: int, top: int) -> list[Block]:
    """The data first, and then what is certified about them."""
    if isinstance(shown, Instance):
        return [*instance_tables(shown, digits, top)]
    if isinstance(shown, NetworkResult):
        return network_blocks(shown, digits, top)
    if isinstance(shown, Leaderboard):
        return leaderboard_report.leaderboard_blocks(shown, top)
    if shown.certificate is None:
        return blocks_of(shown.instance, digits, top) if isinstance(shown, Result) else []
    subject, claim = shown.certificate.input, shown.certificate.claim
    if isinstance(subject, Relations):
        return relation_blocks(subject, top)
    if isinstance(subject, System):
        return region_blocks(subject, claim, sentences(shown)[0], digits, top)
    stated = claim_blocks(shown.certificate, sentences(shown), digits, top)
    return [*instance_tables(cast(Instance, subject), digits, top), *stated]


def scene_of(shown: Shown, axes: Sequence[str] | None = None) -> Scene:
    """``axes`` names the features to show. The default is all if they fit, or the first two."""
    from verify.present.instance_figure import instance_scene  # These load matplotlib.
    from verify.present.leaderboard_figure import leaderboard_scene
    from verify.present.network_figure import network_scene
    from verify.present.range_figure import phase_scene, range_scene
    from verify.present.region_figure import region_scene

    if isinstance(shown, Instance):
        return instance_scene(shown, None, _positions(shown.features, axes, 2))
    if isinstance(shown, Result) and (shown.pieces or shown.cells) and axes is None:
        return phase_scene(shown) if shown.cells else range_scene(shown)
    if isinstance(shown, Result):
        positions = _positions(shown.instance.features, axes, 2)
        return instance_scene(shown.instance, shown.certificate, positions)
    if isinstance(shown, Leaderboard):
        if axes is not None:
            raise InputError("the option axes", "does not apply to a leaderboard")
        return leaderboard_scene(shown)
    if isinstance(shown, NetworkResult):
        if axes is not None:
            raise InputError("the option axes", "does not apply to a claim about networks")
        return network_scene(shown)
    system, claim = shown.certificate.input, shown.certificate.claim
    if not isinstance(system, System):
        raise InputError("", "holds relations between constants, which have no figure")
    if claim["status"] != "empty" and not {"facets", "vertices"} <= claim.keys():
        raise UndecidedError("a figure needs the region's facets and vertices, which are left out")
    return region_scene(system, claim, _positions(system.features, axes, 3))


def _positions(features: tuple[str, ...], axes: Sequence[str] | None, most: int) -> list[int]:
    if axes is None:
        return list(range(len(features) if len(features) <= most else 2))
    names = [fields.choice(name, "the option axes", features) for name in axes]
    if len(set(names)) < len(names) or not (len(names) == 2 or len(names) == len(features) <= most):
        raise InputError("the option axes", "needs two different features")
    return [features.index(name) for name in names]


def as_html(shown: Shown) -> str:
    """What a notebook shows. A part that cannot be worked out gives way to the reason."""
    from verify.present.painting import painted

    blocks: list[Block] = []
    svg, remarks = None, []
    try:
        if isinstance(shown, RegionResult) and not shown.question["parts"]:
            remarks.append("certify() gives the other parts.")
        if isinstance(shown, Instance):
            remarks += [*filter(None, [shown.description]), f"Rule: {rule_in_words(shown)}."]
        elif isinstance(shown, Leaderboard):
            remarks += leaderboard_report.leaderboard_remarks(shown)
        elif shown.certificate is None:
            remarks += [*sentences(shown), "Nothing is certified."]
        blocks = sorted(blocks_of(shown, _DIGITS, _ROWS), key=lambda b: type(b) is not Proposition)
        if _has_quick_figure(shown):
            svg, notes = painted(scene_of(shown), "svg")
            remarks += notes
    except AxiomcertError as error:
        remarks.append(f"Not shown: {error}.")
    return html_text(blocks, svg, remarks)


def _has_quick_figure(shown: Shown) -> bool:
    if isinstance(shown, Instance):
        return bool(shown.features) and len(shown.candidates) <= _QUICK_CANDIDATES
    if isinstance(shown, Result):
        return len(shown.instance.candidates) <= _QUICK_CANDIDATES
    if isinstance(shown, RegionResult):
        return shown.status == "empty" or None not in (shown.facets, shown.vertices)
    return isinstance(shown, Leaderboard | NetworkResult)
