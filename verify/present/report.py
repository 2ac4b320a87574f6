"""A result in words: the verdict, the offending pairs, the reward, and what to try next."""

from collections.abc import Mapping, Sequence
from decimal import ROUND_FLOOR
from fractions import Fraction

from verify.formats.documents import number_form
from verify.formats.written import wrapped
from verify.kernel.axioms import AXIOMS
from verify.kernel.rules import RULES
from verify.present.headlines import headline, interval
from verify.present.lottery_report import lottery_lines
from verify.present.numerals import approximately, between, rounded
from verify.present.terms import is_given, terms
from verify.present.text import brief, columns, counted, more, shown
from verify.results.relation_results import RelationsResult
from verify.results.verdicts import Enclosure, Result, Verdict

TOP = 10


def describe(result: Result, top: int = TOP) -> str:
    blocks = [
        [headline(result), *_not_statistical(result), *_see_rank(result)],
        _pieces(result),
        direction_lines(result),
        _violations(result, top),
        lottery_lines(result, top),
        _undecided(result, top),
        _pairs("The proof uses the tie-break by priority for these pairs:", result.tied_pairs, top),
        price_lines(result),
        conflict_lines(result, top),
        training_errors(result),
        advice(result),
        _ranking(result),
        _reward(result, top),
        [*terms(result), _checker(result)],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def describe_relations(result: RelationsResult) -> str:
    heading = f"The kernel proves {counted(len(result.relations), 'relation')}, and no more:"
    return "\n".join([heading, *(f"  {shown(' '.join(entry))}" for entry in result.relations)])


def _not_statistical(result: Result) -> list[str]:
    """Twelve certified digits look like certainty about whatever the data were drawn from."""
    if result.verdict is not Verdict.FITTED or "data" in result.question:
        return []
    return ["It is the fit to these data alone, and no measure of statistical certainty."]


def _see_rank(result: Result) -> list[str]:
    has_strengths = result.instance.rule.degree == "free" or result.strengths is not None
    if not (has_strengths and _not_statistical(result)) or result.ranking:
        return []
    return ["Other votes may give another order. 'axiomcert rank' gives intervals from a table."]


def _checker(result: Result) -> str:
    if result.checked_by == "solver":
        return f"That it is optimal rests on the solver alone: {result.info['reason']}."
    if result.checked_by is None:
        return "Nothing is certified."
    return " ".join(["Checked by the kernel.", *lane_lines(result)])


def lane_lines(result: Result) -> list[str]:
    floats = "It used its lane for floats; 'check --exact' uses FLINT alone."
    return [floats] if result.info.get("lane") == "floats" else []


def price_lines(result: Result) -> list[str]:
    if reason := result.info.get("left_out", {}).get("price"):
        return wrapped(f"The price is undecided: {reason}.", 0)
    if (price := result.price) is None:
        return []
    if price.upper == 0:
        return ["Price: 0. An optimal reward meets every demand, if ties are allowed."]
    inside = " within the norm bound" * (result.instance.rule.norm_bound is not None)
    meaning = f"the least loss of a reward{inside} that meets every demand or ties"
    lines = [
        f"Price: {_number(result, price)}",
        *wrapped(f"That is {meaning}, minus the least loss.", 0),
    ]
    if price.lower > 0:
        near = f"is less than {rounded(price.lower, 4, ROUND_FLOOR)} above the least loss"
        lines += wrapped(f"So any reward{inside} that {near} fails a demand.", 0)
    return lines


def training_errors(result: Result) -> list[str]:
    """With one voter there is no disagreement for an axiom to speak of."""
    if len(result.instance.voters) > 1 or not result.violations or result.case:
        return []
    if result.lottery is not None:
        return []  # Nothing was trained.
    if AXIOMS[result.question["axiom"]].ties == "pass" or "demands" in result.question:
        return []  # These count votes, not voters.
    return [
        "There is only one voter, so every comparison that is not contradicted is unanimous.",
        "These violations are plain misses: training errors only if the model was trained on them."
        if is_given(result)
        else "These violations are plain training errors.",
    ]


def conflict_lines(result: Result, top: int) -> list[str]:
    if not result.conflicts:
        return []
    pairs, limit = min(result.conflicts, key=len), max(top, 20)
    rows = [(brief(winner), "over", brief(loser)) for winner, loser in pairs[:limit]]
    heading = f"{counted(len(pairs), 'pair')} of them cannot be respected together:"
    heading = heading if pairs[1:] else "The two sides of this pair have equal features:"
    return [heading, *columns(rows), *more(len(pairs), limit)]


def _ranking(result: Result) -> list[str]:
    if result.ranking is None:
        return []
    text = "Ranking: " + " > ".join(brief(name).replace(" ", "\xa0") for name in result.ranking)
    if result.cost is None:
        return wrapped(text, 9)
    return [*wrapped(text, 9), f"Disagreements with the voters: {number_form(result.cost)}"]


def summary(result: Result) -> list[str]:
    """The verdict, and the terms on which it holds."""
    return [
        headline(result),
        *_not_statistical(result),
        *_pieces(result),
        *price_lines(result),
        *terms(result),
    ]


def _pieces(result: Result) -> list[str]:
    if len(result.pieces) < 2:
        return []
    name = shown(result.question["for_all"]["parameter"])
    lines = columns([(piece.verdict, interval(piece, name)) for piece in result.pieces])
    if result.thresholds:
        places = ", ".join(dict.fromkeys(_number(result, x) for x in result.thresholds))
        lines.append(f"The verdict changes at {name} = {places}.")
    return lines


def direction_lines(result: Result) -> list[str]:
    if result.direction is not None:
        entries = ", ".join(str(number_form(x)) for x in result.direction)
        lines = [f"All voters prefer x + ({entries}) to x, and the reward does not."]
        if "angle_degrees" in result.info:
            angle = result.info["angle_degrees"]
            lines.append(f"It points about {angle:.3g} degrees outside the voters' cone.")
        return lines
    if "direction" not in result.info:
        return []
    return [
        f"Such directions lie next to ({', '.join(f'{x:.6g}' for x in result.info['direction'])})."
    ]


def _number(result: Result, value: Enclosure | None) -> str:
    if value is None:
        return "undetermined"
    return approximately(value.lower, value.upper, result.question["digits"])


def _violations(result: Result, top: int) -> list[str]:
    if not result.violations or result.lottery is not None:
        return []
    ranks = RULES[result.instance.rule.name].ranks and not is_given(result)
    meaning = "places ahead" if ranks else "r(preferred) - r(other)"
    meaning = f"change in {meaning}" if result.question["axiom"] == "monotonicity" else meaning
    rows = [("preferred", "over", f"margin: {meaning}")]
    for violation in result.violations[:top]:
        tie = violation.margin == Enclosure(Fraction(0), Fraction(0))
        margin = "0 (an exact tie)" if tie else _number(result, violation.margin)
        if result.pieces and not tie:
            margin = between(violation.margin.lower, violation.margin.upper, 6)
        rows.append((brief(violation.winner), brief(violation.loser), margin))
    before = ["Without the copy, the first of each pair is above the second, or ties with it:"]
    heading = before if result.question["axiom"] == "clones" else []
    return heading + columns(rows) + more(len(result.violations), top)


def _pairs(heading: str, pairs: Sequence[tuple[str, str]], top: int) -> list[str]:
    listed = [f"  {brief(winner)} over {brief(loser)}" for winner, loser in pairs[:top]]
    return [heading, *listed, *more(len(pairs), top)] if pairs else []


def _undecided(result: Result, top: int) -> list[str]:
    heading = "The sign of these margins is unresolved (--max-precision tries harder):"
    heading = "These may be violated in all of the range:" if result.pieces else heading
    return _pairs(heading, result.undecided_pairs, top)


def advice(result: Result) -> list[str]:
    if result.verdict is not Verdict.NO_MINIMISER:
        return []
    lines = ["All voters point the same way."] * ("data" in result.question)
    if separated := result.info.get("separated"):
        count = counted(result.info["separated_count"], "comparison")
        heading = f"One direction raises the margin of {count} and lowers none, such as:"
        lines += _pairs(heading, separated, TOP)
    return [
        *lines,
        "To get an optimum, add a ridge (--ridge 1/100), bound the reward (--norm-bound 10),",
        "or add comparisons that go the other way.",
    ]


def _reward(result: Result, top: int) -> list[str]:
    limit, blocks = max(top, 20) if top == TOP else top, []
    if result.coefficients:
        blocks.append(_formula(result, max(top, 30)))
    if result.strengths is not None:
        blocks.append(_relative(result, "Strengths", result.strengths, limit))
    elif result.component_rewards is not None:
        blocks += _components(result, result.component_rewards, limit)
    elif result.rewards and (result.coefficients is None or result.objective is not None):
        blocks.append(_relative(result, "Rewards", result.rewards, limit))
    if result.objective is not None:
        blocks.append([f"Least loss: {_number(result, result.objective)}"])
    return [line for block in blocks for line in ("", *block)][1:]


def _relative(
    result: Result, title: str, values: Mapping[str, Enclosure | None], limit: int
) -> list[str]:
    ranked = sorted(values, key=lambda c: (0, -x.midpoint) if (x := values[c]) else (1, 0))
    rows = [(brief(c), _number(result, values[c])) for c in ranked[:limit]]
    heading = f"{title}, relative to {brief(next(iter(values)))}:"
    return [heading, *columns(rows), *more(len(ranked), limit)]


def _components(
    result: Result, rewards: Mapping[str, Enclosure | None], limit: int
) -> list[list[str]]:
    count = len(result.components)
    blocks = [[f"The candidates fall into {count:,} components, which no comparison connects."]]
    if result.rewards is not None and None not in result.rewards.values():
        blocks[0].append("Only the ridge or the norm bound sets one against another.")
        blocks.append(_relative(result, "Rewards", result.rewards, limit))
    for number, names in enumerate(result.components[: limit // 2], start=1):
        blocks.append(
            _relative(result, f"Component {number}", {c: rewards[c] for c in names}, limit)
        )
    return [*blocks, *filter(None, [more(count, limit // 2)])]


def _formula(result: Result, most: int) -> list[str]:
    """The reward as a polynomial. A coefficient that the data leave open is a question mark."""
    coefficients = list((result.coefficients or {}).items())
    parts = []
    for monomial, value in coefficients[:most]:
        size = "?" if value is None else _number(result, value)
        # A no-break space keeps a sign with its term when the formula is wrapped.
        parts.append(f"{'-' if size[0] == '-' else '+'}\xa0{size.lstrip('-')}*{shown(monomial)}")
    formula = " ".join(parts).removeprefix("+\xa0")
    formula = "-" + formula[2:] if formula.startswith("-") else formula
    lines = wrapped(f"Reward: r = {formula}{' + strength' * bool(result.strengths)}", 10) + more(
        len(coefficients), most
    )
    if any(value is None for _, value in coefficients[:most]):
        lines.append("  (? is undetermined: minimisers differ in it)")
    return lines
