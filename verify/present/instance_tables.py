"""An instance as tables: its candidates, its parameters, and what each voter prefers."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import islice

from verify.formats.ballots import rankings
from verify.kernel.profile import Profile
from verify.model.errors import UndecidedError
from verify.model.instance import Instance, Voter
from verify.present.blocks import Line, Math, Table, joined, named
from verify.present.formula_tex import formula
from verify.present.numerals import number, quantity

OVER = Math(r"{} \succ {}", " ≻ ")
_TIED = Math(r"{} \sim {}", " ~ ")
_MOST_RANKED = 2_000  # Ranking more candidates, exactly, would take longer than a table should.
MOST_FEATURES = 12
_DIRECTIONS = {"direction": "direction", "kept_direction": "kept direction"}


def vector(entries: Sequence[Math]) -> Math:
    shown = [*entries[:MOST_FEATURES], *[Math(r"\dots", "…")] * bool(entries[MOST_FEATURES:])]
    return Math(*(f"({', '.join(getattr(x, key) for x in shown)})" for key in ("tex", "plain")))


def feature_heading(name: str) -> str | Math:
    numbered = name[:1] == "x" and name[1:].isdecimal() and name.isascii()
    return Math(f"x_{{{name[1:]}}}", name) if numbered else name


def of_features(features: Sequence[str]) -> str:
    """What a caption adds if not all features are shown."""
    cut = len(features) > MOST_FEATURES
    return f" (the first {MOST_FEATURES} of {len(features):,} features)" * cut


def instance_tables(instance: Instance, digits: int, top: int) -> list[Table]:
    tables = [_candidates(instance, digits, top)] if instance.candidates else []
    if parameters := instance.parameters:
        rows = [([formula(k)], [quantity(x, digits)]) for k, x in islice(parameters.items(), top)]
        omitted = len(parameters) - len(rows)
        tables.append(
            Table(
                "parameters", ["The values of the parameters"], (["name"], ["value"]), rows, omitted
            )
        )
    return [*tables, _voters(instance, digits, top)]


def _candidates(instance: Instance, digits: int, top: int) -> Table:
    group_of = {c: str(g) for g, group in enumerate(instance.groups or (), start=1) for c in group}
    ids, cut = instance.strengths or {}, of_features(instance.features)
    header = ["candidate", *["id"] * bool(ids), *["group"] * bool(group_of)]
    rows: list[list[Line]] = [
        [
            [named(name)],
            *([[ids[name]]] if ids else []),
            *[[group_of.get(name, "none")]] * bool(group_of),
            *([quantity(x, digits)] for x in instance.candidates[name][:MOST_FEATURES]),
        ]
        for name in islice(instance.candidates, top)
    ]
    return Table(
        "candidates",
        [f"The candidates{' and their features' * bool(instance.features)}{cut}"],
        [[x] for x in (*header, *map(feature_heading, instance.features[:MOST_FEATURES]))],
        rows,
        len(instance.candidates) - len(rows),
    )


def _voters(instance: Instance, digits: int, top: int) -> Table:
    voters = instance.voters[:top]
    keys = [key for key in _DIRECTIONS if any(getattr(voter, key) for voter in voters)]
    profile = None
    ranked = any(voter.comparisons is None for voter in voters)
    if ranked and 0 < len(instance.candidates) <= _MOST_RANKED:
        # Only the candidates are needed, so a voter who compares nothing stands in for all.
        profile = Profile(Instance(**(vars(instance) | {"voters": [{"comparisons": []}]})))
    rows = []
    for i, voter in enumerate(voters):
        row: list[Line] = [[voter.name or str(i + 1)], [quantity(voter.weight, digits)]]
        for direction in (getattr(voter, key) or () for key in keys):
            entries = [quantity(x, digits) for x in direction[: MOST_FEATURES + 1]]
            row.append([vector(entries)] if entries else [])
        if instance.candidates:
            row.append(_preferences(profile, voter, i, digits, top))
        rows.append(row)
    header = ["voter", "weight", *(_DIRECTIONS[key] for key in keys)]
    header += ["preferences, best first"] * bool(instance.candidates)
    caption = "The voters" + ", at the listed values of the parameters" * bool(instance.parameters)
    omitted = len(instance.voters) - len(rows)
    return Table(
        "voters", [caption], [[x] for x in header], rows, omitted, bool(instance.candidates)
    )


def _preferences(profile: Profile | None, voter: Voter, i: int, digits: int, top: int) -> Line:
    if voter.comparisons is not None:
        ties = voter.ties or ()
        listed = [_pair(entry, digits) for entry in voter.comparisons[:top]]
        listed += [[named(a), _TIED, named(b)] for a, b in ties[: top - len(listed)]]
        worth = voter.tie_wins or ()
        listed += [["from ties: ", *_pair(entry, digits)] for entry in worth[: top - len(listed)]]
        return _cut(listed, len(voter.comparisons) + len(ties) + len(worth) - len(listed))
    if profile is None:
        return ["too many candidates to list"]
    try:
        found = rankings(profile, voter, i)
    except UndecidedError:
        return ["undecided"]
    lines, room = [], top
    for tiers in found:
        marked = [(OVER if c == tier[0] else _TIED, c) for tier in tiers for c in tier][:room]
        room -= len(marked)
        lines.append([span for sign, c in marked for span in (sign, named(profile.names[c]))][1:])
    total = sum(len(tier) for tiers in found for tier in tiers)
    return _cut(filter(None, lines), max(0, total - top))


def _pair(entry: tuple[str, str, Fraction], digits: int) -> Line:
    first, second, count = entry
    times: Line = [] if count == 1 else [" (", Math(r"{\times}", "x") + number(count, digits), ")"]
    return [named(first), OVER, named(second), *times]


def _cut(lines: Iterable[Line], omitted: int) -> Line:
    return [*joined(lines, "; "), *[f" and {omitted:,} more"] * bool(omitted)] or ["none"]
