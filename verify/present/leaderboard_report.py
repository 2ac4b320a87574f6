"""A leaderboard as text, as CSV and as tables. What is statistical always says so."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from verify.analysis.sandwich import Estimate
from verify.formats.documents import number_form
from verify.formats.spreadsheets import csv_text
from verify.formats.written import wrapped
from verify.present.blocks import Block, Proposition, Table
from verify.present.numerals import approximately
from verify.present.text import brief, columns, counted, more
from verify.results.leaderboards import Fragility, Leaderboard
from verify.results.verdicts import Enclosure

_DIGITS = 4
_MOST_ROWS, _MOST_BATCHES = 40, 6
_INTERVAL = "95% interval (statistical)"
_CAVEAT = (
    "The intervals are statistical and not certified: they are sandwich estimates, which need many "
    "independent votes for each id."
)


def places(board: Leaderboard) -> dict[str, int]:
    """Ids that are not told apart share a place."""
    found: dict[str, int] = {}
    for tier in board.tiers:
        found |= dict.fromkeys(tier, len(found) + 1)
    return found


def _votes(board: Leaderboard) -> Counter[str]:
    arena, votes = board.arena, Counter[str]()
    for batch, count in zip(arena.batches, arena.counts, strict=True):
        votes.update({arena.ids[i]: count for i in arena.matchups[batch.matchup][:2]})
    return votes


def certified_sentences(board: Leaderboard) -> list[str]:
    arena, first = board.arena, board.tiers[0]
    data = f"{counted(sum(arena.counts), 'vote')} on {counted(len(arena.ids), 'id')}"
    data += f", with {counted(len(arena.covariates), 'covariate')}" * bool(arena.covariates)
    who = f"{len(first):,} ids share first place" if first[1:] else f"{brief(first[0])} leads"
    sentences = [f"{who} in the Bradley-Terry fit to these {data}."]
    if any(tier[1:] for tier in board.tiers):
        sentences.append("Ids that share a place differ by less than 1e-14, in no proved order.")
    return sentences + ([] if board.fragility is None else _fragility(board.fragility))


def _fragility(found: Fragility) -> list[str]:
    leader, safe, enough = brief(found.leader), found.safe, found.enough
    sentences = [
        f"Dropping any {counted(safe, 'vote')}{' or fewer' * (safe > 1)} keeps {leader} first."
    ]
    if not safe:
        sentences = [f"Not even one dropped vote is proved to keep {leader} first."]
    if found.votes is not None:
        total = counted(sum(entry["count"] for entry in found.votes), "vote")
        listed = "; ".join(map(_batch, found.votes[:_MOST_BATCHES]))
        rest = "; and others (--json lists all)" * bool(found.votes[_MOST_BATCHES:])
        sentences.append(f"Dropping {total} puts another id above {leader}: {listed}{rest}.")
    if found.rows is not None:
        rows = ", ".join(map(str, found.rows[:_MOST_ROWS]))
        rows += ", ... (--json lists all)" * bool(found.rows[_MOST_ROWS:])
        noun = "row" if found.votes is None and enough == len(found.rows) else "whole row"
        sentences.append(
            f"Dropping {counted(len(found.rows), noun)} puts {brief(found.rival or '')} above "
            f"{leader}: {rows} (data rows count from 1, without the header)."
        )
    if enough is None:
        return [*sentences, "No votes were found whose removal puts another id above it."]
    least = f"exactly {enough:,}" if enough == safe + 1 else f"{safe + 1:,} to {enough:,}"
    return [*sentences, f"So the fewest dropped votes that end its lead are {least}."]


def _batch(entry: Mapping[str, Any]) -> str:
    first, second, score = brief(entry["first"]), brief(entry["second"]), entry["score"]
    what = {1: f"{first} beats {second}", 0: f"{second} beats {first}"}.get(
        score, f"{first} scores {number_form(score)} against {second}"
    )
    where = f"row {entry['among'][0]}{' and others' * bool(entry['among'][1:])}"
    return f"{entry['count']:,} in which {what} ({where})"


def statistical_sentences(board: Leaderboard) -> list[str]:
    leads, (leader, second, *_) = board.statistics.leads, board.ranking
    lead, close = leads[second], sum(x.lower <= 0 for x in leads.values())
    if board.tiers[0][1:]:
        error = f"a standard error of {lead.standard_error:.3f}"
        return [f"The difference between {brief(leader)} and {brief(second)} has {error}."]
    others = "any other id" if close == len(leads) else f"{close:,} of the {len(leads):,} other ids"
    verdict = (
        f"At 95%, pair by pair, the votes do not set it apart from {others}."
        if close
        else "At 95%, pair by pair, the votes set it apart from every other id."
    )
    size = f"{lead.value:z.3f} in strength, with a standard error of {lead.standard_error:.3f}"
    return [f"The lead of {brief(leader)} over {brief(second)} is {size}.", verdict]


def _certified(value: Enclosure, digits: int = _DIGITS) -> str:
    return approximately(value.lower, value.upper, digits)


def _interval(estimate: Estimate, form: str) -> str:
    return f"{estimate.lower:{form}} to {estimate.upper:{form}}"


def _id_rows(board: Leaderboard) -> Sequence[tuple[str, ...]]:
    elo, votes = board.statistics.elo, _votes(board)
    return [("place", "id", "votes", "strength", "Elo", _INTERVAL)] + [
        (
            str(place),
            brief(name),
            f"{votes[name]:,}",
            _certified(board.strengths[name]),
            f"{elo[name].value:z.0f}",
            _interval(elo[name], "z.0f"),
        )
        for name, place in places(board).items()
    ]


def _covariate_rows(board: Leaderboard) -> Sequence[tuple[str, ...]]:
    estimates = board.statistics.coefficients
    return [("covariate", "coefficient", _INTERVAL)] + [
        (brief(name), _certified(value), _interval(estimates[name], "z.3g"))
        for name, value in board.coefficients.items()
    ]


def _scales(board: Leaderboard) -> str:
    return (
        f"Strengths are log-odds, relative to {brief(board.arena.ids[0])}. Elo has the mean 1000, "
        "and 400 points are tenfold odds"
    )


def _thinnest(board: Leaderboard) -> list[str]:
    """An id with few wins or few losses keeps the bracket wide, however far it is from the lead."""
    if (found := board.fragility) is None:
        return []
    arena, tally = board.arena, Counter[tuple[int, str]]()
    for batch, count in zip(arena.batches, arena.counts, strict=True):
        a, b, _ = arena.matchups[batch.matchup]
        for scorer, other, score in ((a, b, batch.score), (b, a, 1 - batch.score)):
            if score > 0 and a != b:
                tally.update({(scorer, "scores"): count, (other, "concedes"): count})
    (i, verb), count = min(tally.items(), key=lambda entry: entry[1])
    if found.enough is not None and count >= found.enough:
        return []
    return [
        f"{brief(arena.ids[i])} {verb} in only {counted(count, 'vote')}. Without those there "
        "is no best fit and so no leader, which keeps the safe number below that."
    ]


def _left_out(board: Leaderboard) -> list[str]:
    reason = board.info.get("left_out", {}).get("fragility")
    return [f"The fragility is undecided: {reason}."] if reason else []


def describe_leaderboard(board: Leaderboard, top: int | None = None) -> str:
    (headline, *certified), size = certified_sentences(board), len(board.ranking)
    listed = size if top is None else top

    def lines(*sentences: str) -> list[str]:
        return [line for sentence in sentences for line in wrapped(sentence, 2)]

    parts = ", the strengths and the fragility" if board.fragility else " and the strengths"
    checked = f"The kernel checked the order{parts}"
    blocks = [
        lines(headline),
        columns(_id_rows(board)[: listed + 1]) + more(size, listed),
        columns(_covariate_rows(board)) if board.coefficients else [],
        lines(f"Statistical: {' '.join(statistical_sentences(board))}"),
        lines(*certified, *_thinnest(board), *_left_out(board)),
        lines(f"{_scales(board)}.", f"{checked}, for this table alone.", _CAVEAT),
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def leaderboard_blocks(board: Leaderboard, top: int) -> list[Block]:
    def table(key: str, caption: str, rows: Sequence[tuple[str, ...]]) -> Table:
        header, *body = ([[cell] for cell in row] for row in rows)
        return Table(key, [caption], header, body[:top], max(0, len(body) - top))

    caveat = _CAVEAT.removesuffix(".")
    blocks: list[Block] = [table("leaderboard", f"{_scales(board)}. {caveat}", _id_rows(board))]
    if board.coefficients:
        blocks.append(table("covariates", "The covariates", _covariate_rows(board)))
    return [*blocks, Proposition([" ".join(certified_sentences(board))])]


def leaderboard_remarks(board: Leaderboard) -> list[str]:
    return [
        f"Statistical: {' '.join(statistical_sentences(board))}",
        *_thinnest(board),
        *_left_out(board),
    ]


def leaderboard_csv(board: Leaderboard) -> str:
    statistics, votes = board.statistics, _votes(board)
    ends = ("statistical_lower", "statistical_upper")

    def cells(value: Enclosure, estimate: Estimate) -> list[str]:
        middle = f"{float(value):z.12f}" if 0 in value else _certified(value, 12)
        return [middle, f"{estimate.lower:z.6g}", f"{estimate.upper:z.6g}"]

    def elo(estimate: Estimate) -> list[str]:
        return [f"{x:z.2f}" for x in (estimate.value, estimate.lower, estimate.upper)]

    header = ["place", "id", "votes", "strength", *(f"strength_{end}" for end in ends)]
    return csv_text(
        [*header, "elo", *(f"elo_{end}" for end in ends)],
        (
            [
                *(place, name, votes[name]),
                *cells(board.strengths[name], statistics.strengths[name]),
                *elo(statistics.elo[name]),
            ]
            for name, place in places(board).items()
        ),
    )
