"""An instance, and the terms on which a result holds, in words."""

import textwrap
from collections.abc import Collection, Mapping
from fractions import Fraction
from typing import Any

from verify.formats.documents import number_form, to_dict
from verify.formats.titles import RULE_TITLES
from verify.kernel.axioms import AXIOMS
from verify.kernel.rules import RULES
from verify.model.instance import VOTER_KINDS, Instance
from verify.present.numerals import rounded
from verify.present.text import columns, shown
from verify.results.verdicts import Result

_MOST_LISTED = 40
_MOST_PARAMETERS = 5
_MOST_FORMULAS = 12
_WITHIN_GROUPS = ("clones", "monotonicity", "separability-pair")


def is_given(result: Result) -> bool:
    return "rewards" in result.question or "coefficients" in result.question


def ranges_asked(question: Mapping[str, Any]) -> list[Mapping[str, str]]:
    return [question[key] for key in ("for_all", "and_for_all") if question.get(key)]


def varied(question: Mapping[str, Any]) -> list[str]:
    return [asked["parameter"] for asked in ranges_asked(question)]


def describe_instance(instance: Instance) -> str:
    """The candidates and the voters, as two small tables."""
    document = to_dict(instance)

    def text(value: object) -> str:
        return f"({', '.join(map(text, value))})" if isinstance(value, list) else shown(str(value))

    points = [(shown(name), text(point)) for name, point in document["candidates"].items()]
    voters = [
        (
            f"weight {text(voter.get('weight', 1))}",
            f"{kind} {textwrap.shorten(text(voter[kind]), 200)}",
        )
        for voter in document["voters"]
        for kind in VOTER_KINDS
        if kind in voter
    ]
    blocks = [
        [
            title,
            *columns(rows[:_MOST_LISTED]),
            *[f"  ... {len(rows):,} in all"] * (len(rows) > _MOST_LISTED),
        ]
        for title, rows in (("Candidates:", points), ("Voters:", voters))
    ]
    return "\n".join(line for block in blocks for line in block)


def class_in_words(instance: Instance) -> str:
    degree = instance.rule.degree
    words = {1: "linear", "free": "free", None: "basis"}.get(degree, f"degree-{degree}")
    return f"strength-plus-{words}" if instance.strengths and degree != "free" else words


def basis_in_words(instance: Instance) -> str:
    if (basis := instance.rule.basis) is None:
        return ""
    rest = f" and {len(basis) - _MOST_FORMULAS:,} more" if basis[_MOST_FORMULAS:] else ""
    return f" ({', '.join(map(shown, basis[:_MOST_FORMULAS]))}{rest})"


def rule_in_words(instance: Instance, varying: Collection[str] = ()) -> str:
    rule, rewards = instance.rule, f"{class_in_words(instance)} rewards"
    rewards += basis_in_words(instance)
    method = RULES.get(rule.name)
    title = RULE_TITLES.get(rule.name, shown(rule.name))
    if rule.name == "maximal-lottery":
        return f"{title} of the pairs' counts, which use no reward and no loss"
    if method is None or method.ranks:
        return f"{title}, among the rankings of {rewards}"
    parts = [rewards, f"loss {shown(rule.loss)}", *[title] * (rule.name != "loss")]
    parts += ["ties count as wins for both sides"] * any(v.tie_wins for v in instance.voters)
    parts += ["mean over comparisons"] if rule.reduction == "mean" else []
    for key, value in {"ridge": rule.ridge, "norm_bound": rule.norm_bound}.items():
        if key in varying and key not in instance.parameters:
            parts.append(f"{key.replace('_', ' ')} as in its range")
        elif value:
            parts.append(f"{key.replace('_', ' ')} {number_form(value)}")
    fixed = sorted(
        (name, value) for name, value in instance.parameters.items() if name not in varying
    )
    for name, default in fixed if len(fixed) <= _MOST_PARAMETERS else ():
        parts.append(
            f"{name} = {shown(default) if isinstance(default, str) else number_form(default)}"
        )
    return ", ".join(parts + [f"{len(fixed)} parameters"] * (len(fixed) > _MOST_PARAMETERS))


def terms(result: Result) -> list[str]:
    return [*_setting(result), *_tie_break(result), *_copies(result), *_groups(result)]


def _groups(result: Result) -> list[str]:
    """A reward also orders candidates of different groups, and these axioms pass them over."""
    if result.instance.groups is None or result.question["axiom"] not in _WITHIN_GROUPS:
        return []
    return ["Only pairs within a group are judged."]


def _copies(result: Result) -> list[str]:
    """Which copies a verdict on all of them covers."""
    if result.question["axiom"] != "clones" or result.verdict not in ("holds", "vacuous"):
        return []
    free = result.instance.rule.degree == "free"
    copy = "a reward of its own" if free else "its original's features"
    return [f"Each case adds one copy, with {copy}. No listed voter's weight is split."]


def _tie_break(result: Result) -> list[str]:
    """Said wherever the order of the candidates may have decided, and the claim does not tell."""
    axiom, question = result.question["axiom"], result.question
    fitted = not is_given(result) and question.get("scope") != "class"
    if fitted and RULES[result.instance.rule.name].ranks:
        return ["Ties between rankings go by priority, to the candidate listed first."]
    if axiom is None or AXIOMS[axiom].ties != "priority":
        return []
    if AXIOMS[axiom].cases or "for_all" in question or question.get("scope") == "class":
        return ["A tie in reward goes by priority, to the candidate listed first."]
    return []


def _setting(result: Result) -> list[str]:
    assumed = [f"Assumed, not proved: {assumption}." for assumption in result.assumptions]
    if is_given(result):
        what = "rewards" if "rewards" in result.question else "coefficients"
        return [f"The {what} were given, not fitted."]
    if result.question.get("scope") == "class":
        return []
    asked = result.question.get("for_all", {})
    rule = rule_in_words(result.instance, varied(result.question))
    if Fraction(asked.get("tolerance", 0)):
        rule += f", each parameter give or take {rounded(Fraction(asked['tolerance']), 12)}"
    if "trained_on" in result.info:
        data = shown(result.info["trained_on"])
        assumed.insert(0, f"It was fitted on {data}. The certificate lists the demanded pairs.")
    return [f"Rule: {rule}{', uniform data' * ('data' in result.question)}.", *assumed]
