"""The definitions that a proposition needs: preferences, rewards, the loss and the axiom."""

from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement, groupby
from math import comb
from typing import Any

from verify.formats.titles import AXIOM_WORDS, RULE_TITLES
from verify.kernel.axioms import AXIOMS
from verify.kernel.ranges.family import SETTINGS, is_setting
from verify.kernel.rules import RULES
from verify.model.instance import Instance, Rule
from verify.present.blocks import Display, Paragraph, Prose, joined, named, prose
from verify.present.formula_tex import formula
from verify.present.instance_tables import OVER
from verify.present.numerals import number
from verify.present.terms import varied

_MOST_TERMS = 5
_DIGITS = 12
_LOSSES = {
    "bradley-terry": ("the Bradley\N{EN DASH}Terry loss", r"\ln(1 + e^{x})"),
    "exponential": ("the exponential loss", "e^{x}"),
    "squared": ("the squared loss", "(1 + x)^2"),
    "hinge": ("the hinge loss", r"\max(0, 1 + x)"),
    "plackett-luce": ("the Plackett\N{EN DASH}Luce loss", ""),
    "probit": ("the probit loss", r"-\ln \Phi(-x)"),
}
_UNANIMOUS = "whenever every voter prefers $i$ to $j$, and none the reverse"
_MAJORITY = "whenever voters with more than half of the weight prefer $i$ to $j$, provided that"
_CONDITIONS = {
    **dict.fromkeys(("po", "po-strict", "po-ranking"), _UNANIMOUS),
    **dict.fromkeys(("pmc", "pmc-strict"), f"{_MAJORITY} these pairs form a total order"),
    "pmc-feasible": f"{_MAJORITY} these pairs form a total order that some reward gives",
    "pmc-counts": "whenever $n(i, j) > n(j, i)$, provided that these pairs form a total order",
    "po-counts": "whenever $n(i, j) > n(j, i)$, and also $n(i, k) > n(j, k)$ and "
    "$n(k, j) > n(k, i)$ for every other $k$",
    "dominance": "whenever some voter prefers $i$ to $j$, none the reverse, and each of the others "
    "prefers $i$ too or finds the two equal",
    "majority-consistency": "for every other $j$, if voters with more than half of the weight put "
    "$i$ first",
}
_ACROSS_PROFILES = {
    "clones": "that adding a copy of a candidate, which every voter ranks next to it, changes the "
    "order of no two of the original candidates, and breaks no tie between them",
    "monotonicity": "that one more win of $i$ over $j$ lowers no lead of $i$ and raises no lead of "
    "$j$, if the rewards are unique before and after",
    "winner-monotonicity": "that the top candidate stays first when a unit of a voter's weight "
    "moves it up, to another feasible ranking",
    "separability-ranking": "that if the voters are split in two, and both parts get one ranking, "
    "then so does the whole",
    "separability-pair": "that if the voters are split in two, and both parts put $i$ above $j$, "
    "then so does the whole",
}
_MAJORITY_WEIGHTS = {
    "sum": "Here $w(i, j)$ is 1 if a majority prefers $i$ to $j$, and otherwise 0.",
    "mean": "Here the pairs that a majority holds have equal weights $w(i, j)$, which sum to 1.",
}
_RANKINGS = r"\sum_k w_k \sum_i \Bigl(\ln \sum_{j \in S(k, i)} e^{r(j)} - r(i)\Bigr)"
_STAGES = (
    "Here voter $k$ has the weight $w_k$, and $S(k, i)$ is $i$ and the candidates that $k$ ranks "
    "below $i$"
)
_BOTH_WAYS = "If a majority holds a pair both ways, only the way with the greater $n$ counts."
_IN_SPACE = {"po": "every voter has", "pmc": "voters with more than half of the weight have"}


def setting(instance: Instance, question: Mapping[str, Any], top: int) -> Paragraph:
    parts = [_preferences(instance, question)]
    if instance.rule.name == "maximal-lottery":
        return Paragraph([*parts[0], " ", *_lotteries(question["axiom"])])
    if "rewards" not in question:
        parts.append(_rewards(instance))
    if not {"rewards", "coefficients"} & question.keys() and question.get("scope") != "class":
        parts.append(_rule(instance, varied(question), uniform="data" in question))
    if question["axiom"] is not None:
        parts.append(_axiom(question, top))
        if instance.groups is not None and question["axiom"] in _CONDITIONS and _is_plain(question):
            parts.append(["Each group is judged by itself, as if it held all the candidates."])
        if question.get("scope") == "space" and any(v.kept_direction for v in instance.voters):
            parts.append(prose("For a voter with a kept direction, $v$ is that direction."))
    return Paragraph([span for part in parts for span in (*part, " ")])


def _lotteries(axiom: str | None) -> Prose:
    text = r"A distribution $p$ on the candidates is a maximal lottery if "
    text += r"$\sum_i p(i)\,(n(i, j) - n(j, i)) \geq 0$ for every $j$."
    if axiom is not None:
        text += f" {AXIOM_WORDS[axiom].title} demands $p(j) = 0$ {_CONDITIONS[axiom]}."
    return prose(text)


def _is_plain(question: Mapping[str, Any]) -> bool:
    """Whether the axiom's own demands on candidates are meant."""
    return not {"demands", "data"} & question.keys() and question.get("scope") != "space"


def _preferences(instance: Instance, question: Mapping[str, Any]) -> Prose:
    if "data" in question:
        return prose(
            "Consider the voters in @voters. Voter $k$ has weight $w_k$ and direction $v_k$."
        )
    text = "Consider the candidates in @candidates and the voters in @voters"
    text += ", with the parameters in @parameters." if instance.parameters else "."
    if any(voter.direction is not None for voter in instance.voters):
        text += r" A voter with direction $v$ prefers $i$ to $j$, written $i \succ j$, if $v$ has"
        text += " a greater inner product with the features of $i$ than with those of $j$."
    if instance.groups is not None:
        text += " Candidates are compared only within a group."
    text += " Let $n(i, j)$ be the total weight of the voters who prefer $i$ to $j$"
    if any(voter.comparisons is not None for voter in instance.voters):
        text += ", each counted as often as it does so"
    if any(voter.tie_wins for voter in instance.voters):
        text += ", with the wins that ties are worth"
    return prose(text + ".")


def _rewards(instance: Instance) -> Prose:
    degree, size = instance.rule.degree, len(instance.features)
    if degree == "free":
        return prose(r"A reward gives each candidate $i$ a number of its own, $r(i) = \theta_i$.")
    strength = " It adds a free strength for the candidate's id." * bool(instance.strengths)
    if degree is None:
        listed = joined(([formula(text)] for text in instance.rule.basis or ()), ", ")
        text = "A reward $r$ is a linear combination of these functions of the features: <basis>."
        return prose(rf"{text}{strength} Its coefficients form the vector $\theta$.", basis=listed)
    if comb(size + degree, degree) - 1 > _MOST_TERMS or not size or strength:
        kind = "linear function" if degree == 1 else f"polynomial of degree at most {degree}"
        text = f"A reward $r$ is a {kind} in the features, with no constant term.{strength}"
        return prose(rf"{text} Its coefficients form the vector $\theta$.")
    terms: list[str] = []
    for power in range(1, degree + 1):
        for factors in combinations_with_replacement(range(1, size + 1), power):
            powers = ((k, len(list(repeats))) for k, repeats in groupby(factors))
            monomial = " ".join(f"x_{k}" + f"^{n}" * (n > 1) for k, n in powers)
            terms.append(rf"\theta_{len(terms) + 1} {monomial}")
    axes = ", ".join(f"x_{k}" for k in range(1, size + 1))
    return prose(
        f"A candidate with the features $({axes})$ gets the reward $r = {' + '.join(terms)}$."
    )


def weight_symbol(rule: Rule) -> str:
    return "n" if (rule.name, rule.reduction) == ("loss", "sum") else "w"


def _rule(instance: Instance, varying: Sequence[str], *, uniform: bool) -> Prose:
    rule = instance.rule
    if RULES[rule.name].ranks:
        title = RULE_TITLES.get(rule.name, rule.name)
        return [f"The rule is {title}, among the rankings that some reward gives."]
    title, loss = _LOSSES.get(rule.loss) or ("the loss", formula(rule.loss).tex)
    terms = rf"\sum_{{i \neq j}} {weight_symbol(rule)}(i, j)\, \ell\bigl(r(j) - r(i)\bigr)"
    weights, definition = [], rf", \qquad \ell(x) = {loss}"
    if rule.loss == "plackett-luce":
        terms, definition = _RANKINGS, ""
        weights.append(_STAGES + " within a group" * (instance.groups is not None) + ".")
        if rule.reduction == "mean":
            terms = rf"\frac{{1}}{{N}} {terms}"
            weights.append("The number $N$ is the sum of all $n(i, j)$.")
    elif uniform:
        terms = r"\sum_k w_k \int_{|u| = 1,\; v_k \cdot u \geq 0} \ell(-\theta \cdot u)\, du"
        if rule.reduction == "mean":
            terms = rf"\frac{{1}}{{N}} {terms}"
            weights.append("Here $N$ is the total weight times half the area of the sphere.")
    elif rule.name == "majority-loss":
        weights += [_MAJORITY_WEIGHTS[rule.reduction], _BOTH_WAYS]
    elif rule.reduction == "mean":
        weights.append("Here $w(i, j)$ is $n(i, j)$ divided by the sum of all these counts.")
    if rule.loss == "probit":
        weights.append(r"The function $\Phi$ is the standard normal distribution function.")
    settings = {key: number(x, _DIGITS).tex for key in SETTINGS if (x := vars(rule)[key])}
    settings |= {key: formula(key).tex for key in varying if is_setting(instance, key)}
    if "ridge" in settings:
        terms += rf" + \frac{{{settings['ridge']}}}{{2}}\, \|\theta\|^2"
    bound = ""
    if "norm_bound" in settings:
        bound = rf", subject to $\|\theta\| \leq {settings['norm_bound']}$,"
    display = Display(rf"L(\theta) = {terms}{definition}.")
    opening = prose(f"A reward is optimal if{bound} it minimises {title}")
    return [*opening, display, *prose(" ".join(weights))]


def _axiom(question: Mapping[str, Any], top: int) -> Prose:
    name = question["axiom"]
    title, ties = AXIOM_WORDS[name].title, AXIOMS[name].ties
    relation = r"\geq" if ties == "pass" else ">"
    if "data" in question or question.get("scope") == "space":
        condition = rf"for every $u$ on which {_IN_SPACE[name]} $v \cdot u > 0$"
        return prose(rf"{title} demands $\theta \cdot u > 0$ {condition}.")
    if name in _ACROSS_PROFILES:
        return prose(f"{title} demands {_ACROSS_PROFILES[name]}.")
    priority = " A tie in reward goes to the candidate listed first." * (ties == "priority")
    if (listed := question.get("demands")) is not None:
        pairs = joined(([named(p["winner"]), OVER, named(p["loser"])] for p in listed[:top]), "; ")
        pairs += [f" and {len(listed) - top:,} more"] * (len(listed) > top)
        text = rf"We demand $r(i) {relation} r(j)$ for these pairs $i \succ j$: <pairs>.{priority}"
        return prose(text, pairs=pairs or ["none"])
    if name not in _CONDITIONS:
        return []
    return prose(f"{title} demands $r(i) {relation} r(j)$ {_CONDITIONS[name]}.{priority}")
