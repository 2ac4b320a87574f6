"""From a table of battles to a leaderboard."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from typing import Unpack

from verify.analysis.sandwich import LEVEL, Estimate
from verify.api.files import origin
from verify.api.importing import PairsOptions, TableLike, pairs_layout, table_source
from verify.api.timing import time_limited
from verify.formats.arena import read_arena
from verify.kernel.witness import Proof
from verify.model import fields
from verify.model.errors import within
from verify.model.question import Question
from verify.prove.answer import submit
from verify.prove.leaderboard.board import boards
from verify.prove.proposal import sharpest, written
from verify.results.leaderboards import Leaderboard, leaderboard_from

_log = logging.getLogger(__name__)
_CAVEAT = f"{LEVEL:.0%} sandwich intervals for independent votes: statistical, and not certified"


@time_limited()
def rank(
    data: TableLike,
    *,
    fragility: bool = False,
    time: float | None = None,
    **options: Unpack[PairsOptions],
) -> Leaderboard:
    """Fit a Bradley-Terry strength for each id, and a coefficient for each feature of the table.

    The options are those of ``import_pairs``, but a tie is half a win unless ``ties`` is "drop".
    With ``fragility``, also certify bounds on how few dropped votes change the leader.
    After ``time`` seconds, it raises UndecidedError.

    >>> votes = {"a": ["ant"] * 9, "b": ["bee"] * 9, "label": [0] * 6 + [1] * 3}
    >>> board = rank(votes, ids="a,b", fragility=True)
    >>> board.ranking, board.fragility.safe, board.fragility.rows
    (('ant', 'bee'), 2, (1, 2, 3, 4))
    """
    options["ties"] = options.get("ties") or "half"
    layout = pairs_layout(**options)
    with within(origin(data)):
        arena = read_arena(table_source(data), layout, options.get("table"))

        def examine(proof: Proof) -> tuple[Leaderboard, bool]:
            _log.info("Checking the proof in the kernel")
            return leaderboard_from(submit(arena, Question(None).to_dict(), proof)), True

        witnesses = boards(arena, fragility=bool(fragility))
        board = sharpest((("leaderboard/1", written(x)) for x in witnesses), examine)
    statistics = board.statistics
    info: dict[str, object] = {
        "votes": sum(arena.counts),
        "statistics": _CAVEAT,
        "intervals": _stated(statistics.strengths),
        "elo": _stated(statistics.elo),
        "coefficient_intervals": _stated(statistics.coefficients),
        "leads": _stated(statistics.leads),
    }
    if fragility and board.fragility is None:
        reason = "no id is proved to lead alone" if board.tiers[0][1:] else "floats are too coarse"
        info["left_out"] = {"fragility": reason}
    return replace(board, info=fields.frozen(info, "info"))


def _stated(estimates: Mapping[str, Estimate]) -> dict[str, dict[str, float]]:
    return {name: estimate._asdict() for name, estimate in estimates.items()}
