"""PrefLib's files of ballots: .soc, .soi, .toc and .toi, and .cat, whose categories are tiers."""

import re
from collections import Counter
from fractions import Fraction
from math import lcm
from pathlib import Path

from flint import fmpq

from verify.formats.ballots import Tiers, rankings
from verify.formats.reading import read_text, stem_of
from verify.formats.written import Written, one_line
from verify.kernel.profile import Profile, voter_weight
from verify.model import limits
from verify.model.errors import InputError, LimitError, quoted
from verify.model.instance import Instance, Rule
from verify.model.rationals import to_fraction

SUFFIXES = (".soc", ".soi", ".toc", ".toi", ".cat")
_NUMBER = r"[0-9]{1,18}"
_TIER = rf"(?:{_NUMBER}|\{{(?:{_NUMBER}(?:,{_NUMBER})*+)?\}})"
_BALLOT = re.compile(rf"({_NUMBER}):((?:{_TIER}(?:,{_TIER})*+)?)")
_ALTERNATIVE = re.compile(rf"ALTERNATIVE NAME ({_NUMBER})")

_Ballot = tuple[int, int, list[list[int]]]  # Line, count and tiers.


def read_preflib(path: Path, encoding: str = "utf-8") -> Instance:
    """One voter for each distinct ballot, weighted by its count, and free rewards."""
    header: dict[str, str] = {}
    ballots: list[_Ballot] = []
    for number, line in enumerate(read_text(path, encoding).split("\n"), start=1):
        if line.lstrip().startswith("#"):
            key, _, value = line.strip()[1:].partition(":")
            header[" ".join(key.upper().split())] = value.strip()
        elif header.get("DATA TYPE", "").lower() in ("wmd", "tog", "mjg", "wmg", "pwg"):
            raise InputError(
                "DATA TYPE", f"is {quoted(header['DATA TYPE'])}, which holds no ballots"
            )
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
        name=stem_of(path),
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
    ranked = {n for _, _, tiers in ballots for tier in tiers for n in tier}
    numbers = set(named) or ranked
    stated = header.get("NUMBER ALTERNATIVES", "")
    if re.fullmatch(_NUMBER, stated) and len(named) < int(stated):
        _require_few(int(stated), len(ranked.union(named)))
        first = 0 if 0 in numbers else 1
        numbers = set(named) | set(range(first, first + int(stated)))
    _agree(header, "NUMBER ALTERNATIVES", len(numbers))
    names = {n: named.get(n) or str(n) for n in sorted(numbers)}
    uses = Counter(names.values())
    names = {n: name if uses[name] == 1 else f"{name} ({n})" for n, name in names.items()}
    if len(set(names.values())) < len(names):
        raise InputError("ALTERNATIVE NAME", "the names do not tell the alternatives apart")
    return names


def _require_few(stated: int, mentioned: int) -> None:
    """Each alternative costs time and memory, even one that takes no room in the file."""
    for limit, count in ((limits.ALTERNATIVES, stated), (limits.UNMENTIONED, stated - mentioned)):
        if count > limit.most:
            remedy = "correct that line, or remove it to keep only those that the file lists"
            raise LimitError("NUMBER ALTERNATIVES", f"{limit.error('').reason}; {remedy}")


def _agree(header: dict[str, str], key: str, found: int) -> None:
    if header.get(key) and header[key] != str(found):
        raise InputError(key, f"the header says {quoted(header[key])}, but the file has {found}")


def preflib_text(instance: Instance, suffix: str) -> Written:
    """Ballots that hold the same comparisons, with weights in the same proportions."""
    counts, notes = _counted_ballots(instance)
    scale = lcm(*(count.denominator for count in counts.values()))
    total = int(scale * sum(counts.values()))
    if total >= 10**18:
        raise InputError("voters", "as whole numbers, the weights are too large for PrefLib")
    if scale > 1:
        notes.append(f"All weights are multiplied by {scale}, to make them whole.")
    names = [one_line(name).strip() for name in instance.candidates]
    if names != list(instance.candidates) or not all(names):
        notes.append("Names that are empty, have outer spaces or cannot be printed are changed.")
    tied = any(len(tier) > 1 for tiers in counts for tier in tiers)
    complete = all(sum(map(len, tiers)) == len(names) for tiers in counts)
    kind = f"{'t' if tied else 's'}o{'c' if complete else 'i'}"
    if suffix.lower() != f".{kind}":
        notes.append(f"The ballots are of the type {kind}, so PrefLib would name the file .{kind}.")
    title = one_line(instance.name or "instance")
    header = {
        "FILE NAME": f"{title}.{kind}",
        "TITLE": title,
        "DESCRIPTION": one_line(instance.description or ""),
        "DATA TYPE": kind,
        "MODIFICATION TYPE": "induced",
        **dict.fromkeys(("RELATES TO", "RELATED FILES"), ""),
        **dict.fromkeys(("PUBLICATION DATE", "MODIFICATION DATE"), ""),
        "NUMBER ALTERNATIVES": len(names),
        "NUMBER VOTERS": total,
        "NUMBER UNIQUE ORDERS": len(counts),
        **{f"ALTERNATIVE NAME {n}": name for n, name in enumerate(names, start=1)},
    }
    lines = [f"# {key}: {value}" for key, value in header.items()]
    for tiers, count in sorted(counts.items(), key=lambda entry: -entry[1]):
        listed = [",".join(str(c + 1) for c in tier) for tier in tiers]
        order = ",".join(f"{{{tier}}}" if "," in tier else tier for tier in listed)
        lines.append(f"{count * scale}: {order}")
    return Written("\n".join(lines) + "\n", (*_unsaid(instance), *notes))


def _counted_ballots(instance: Instance) -> tuple[dict[Tiers, Fraction], list[str]]:
    profile = Profile(instance)
    index = {name: c for c, name in enumerate(profile.names)}
    counts: dict[Tiers, Fraction] = {}
    split = 0
    for i, voter in enumerate(instance.voters):
        weight = voter_weight(voter, i, profile.parameters)
        if not isinstance(weight, fmpq):
            raise InputError(f"voters[{i}].weight", "PrefLib needs a rational weight")
        ballots: list[tuple[Tiers, Fraction]]
        if voter.comparisons is None:
            ballots = [(tiers, Fraction(1)) for tiers in rankings(profile, voter, i)]
        else:
            ballots = [(((index[a],), (index[b],)), n) for a, b, n in voter.comparisons]
        split += [count for _, count in ballots] != [1]
        for tiers, count in ballots:
            counts[tiers] = counts.get(tiers, 0) + count * to_fraction(weight)
    if not counts:
        raise InputError("voters", "compare no candidates, so there is no ballot to write")
    note = (
        f"For {split:,} of the voters, each group or listed comparison is a ballot of its own. "
        "The comparisons are the same, but not who holds them, so an axiom may demand other pairs."
    )
    return counts, [note] * bool(split)


def _unsaid(instance: Instance) -> list[str]:
    voters = instance.voters
    present = {
        "the coordinates": instance.features,
        "the parameters": instance.parameters,
        "the groups": instance.groups,
        "the strengths": instance.strengths,
        "the rule": instance.rule != Rule(degree="free"),
        "the voters' names": any(voter.name for voter in voters),
        "the voters' directions": any(v.direction or v.kept_direction for v in voters),
        "the scores": any(voter.scores for voter in voters),
        "the listed ties": any(voter.ties or voter.tie_wins for voter in voters),
    }
    dropped = [what for what, there in present.items() if there]
    return [f"Dropped: {', '.join(dropped)}."] if dropped else []
