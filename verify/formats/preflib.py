"""PrefLib's ordinal files: .soc, .soi, .toc and .toi."""

import re
from collections import Counter
from pathlib import Path

from verify.model import fields, limits
from verify.model.errors import InputError, quoted
from verify.model.instance import Instance

SUFFIXES = (".soc", ".soi", ".toc", ".toi")
_NUMBER = r"[0-9]{1,18}"
_TIER = rf"(?:{_NUMBER}|\{{(?:{_NUMBER}(?:,{_NUMBER})*+)?\}})"
_BALLOT = re.compile(rf"({_NUMBER}):((?:{_TIER}(?:,{_TIER})*+)?)")
_ALTERNATIVE = re.compile(rf"ALTERNATIVE NAME ({_NUMBER})")

_Ballot = tuple[int, int, list[list[int]]]  # Line, count and tiers.


def read_preflib(path: Path) -> Instance:
    """One voter for each distinct ballot, weighted by its count, and free rewards."""
    header: dict[str, str] = {}
    ballots: list[_Ballot] = []
    for number, line in enumerate(fields.read_text(path).split("\n"), start=1):
        if line.lstrip().startswith("#"):
            key, _, value = line.strip()[1:].partition(":")
            header[" ".join(key.upper().split())] = value.strip()
        elif line.strip():
            ballots.append(_ballot(line, number))
    if not any(count for _, count, _ in ballots):
        raise InputError("", "has no ballots")
    names = _alternatives(header, ballots)
    for line_number, _, tiers in ballots:
        listed = Counter(n for tier in tiers for n in tier)
        for n, times in listed.items():
            if n not in names or times > 1:
                fault = "is listed twice" if n in names else "is not among those in the header"
                raise InputError(f"line {line_number}", f"alternative {n} {fault}")
    _agree(header, "NUMBER VOTERS", sum(count for _, count, _ in ballots))
    return Instance(
        {name: [] for name in names.values()},
        [
            {"ranking": [[names[n] for n in tier] for tier in tiers if tier], "weight": count}
            for _, count, tiers in ballots
            if count
        ],
        rule={"degree": "free"},
        name=path.stem,
        description=header.get("TITLE") or None,
    )


def _ballot(line: str, number: int) -> _Ballot:
    match = _BALLOT.fullmatch(re.sub(r" ?([:,{}]) ?", r"\1", " ".join(line.split())))
    if match is None:
        reason = f"expected a ballot such as '3: 1,{{2,4}},3', found {quoted(line.strip())}"
        raise InputError(f"line {number}", reason)
    tiers = re.findall(r"\{[^}]*\}|[0-9]+", match[2])
    return number, int(match[1]), [list(map(int, re.findall("[0-9]+", tier))) for tier in tiers]


def _alternatives(header: dict[str, str], ballots: list[_Ballot]) -> dict[int, str]:
    """Number to name. A missing or shared name gets the number, to keep candidates apart."""
    named = {int(m[1]): name for key, name in header.items() if (m := _ALTERNATIVE.fullmatch(key))}
    numbers = set(named) or {n for _, _, tiers in ballots for tier in tiers for n in tier}
    stated = header.get("NUMBER ALTERNATIVES", "")
    if re.fullmatch(_NUMBER, stated) and len(named) < int(stated):
        limits.ALTERNATIVES.enforce(int(stated), "NUMBER ALTERNATIVES")
        first = 0 if 0 in numbers else 1
        numbers = set(named) | set(range(first, first + int(stated)))
    _agree(header, "NUMBER ALTERNATIVES", len(numbers))
    names = {n: named.get(n) or str(n) for n in sorted(numbers)}
    uses = Counter(names.values())
    names = {n: name if uses[name] == 1 else f"{name} ({n})" for n, name in names.items()}
    if len(set(names.values())) < len(names):
        raise InputError("ALTERNATIVE NAME", "the names do not tell the alternatives apart")
    return names


def _agree(header: dict[str, str], key: str, found: int) -> None:
    if header.get(key) and header[key] != str(found):
        raise InputError(key, f"the header says {quoted(header[key])}, but the file has {found}")
