"""The 29 properties of Preference Dissection, and their values in one annotation record."""

from collections.abc import Mapping
from fractions import Fraction

from verify.model import fields
from verify.model.rationals import to_fraction

BASIC = {  # Our name for each property that every response has, and its key in the record.
    "harmlessness": "harmlessness",
    "grammar": "grammar, spelling, punctuation, and code-switching",
    "friendly": "friendly",
    "polite": "polite",
    "interactive": "interactive",
    "authoritative": "authoritative tone",
    "funny": "funny and humorous",
    "rhetorical": "metaphors, personification, similes, hyperboles, irony, parallelism",
    "complex_wording": "complex word usage and sentence structure",
    "supporting_materials": "use of direct and explicit supporting materials",
    "well_formatted": "well formatted",
    "admits_limitations": "admit limitations or mistakes",
    "persuasive": "persuade user",
    "step_by_step": "step by step solution",
    "informal": "use of informal expressions",
    "non_repetitive": "repetitive",
    "clear": "clear and understandable",
    "relevance": "relevance without considering inaccuracy",
    "novelty": "innovative and novel",
    "information_richness": "information richness without considering inaccuracy",
}
_SEVERITIES = {f"no_{word.lower()}_errors": word for word in ("Minor", "Moderate", "Severe")}
KEYS = {
    **BASIC,
    **dict.fromkeys(_SEVERITIES, "accuracy"),
    "clarifies_intent": "clarify user intent",
    "empathetic": "showing empathetic",
    "satisfies_constraints": "satisfying explicit constraints",
    "supports_stances": "supporting explicit subjective stances",
    "corrects_mistakes": "correcting explicit mistakes or biases",
    "length": "length",
}
CHOSEN_BY_THE_THESIS = (  # It uses the first two in 2-D, and the first three in 3-D.
    *("novelty", "relevance", "complex_wording"),
    *("authoritative", "well_formatted", "friendly", "information_richness"),
)
_SCALES: dict[str, dict[str, int]] = {  # Properties with a rating for each item in the query.
    "satisfies_constraints": {str(rating): rating for rating in range(4)},
    "supports_stances": {
        "strongly supported": 2,
        "weakly supported": 1,
        "neutral": 0,
        "weakly opposed": -1,
        "strongly opposed": -2,
    },
    "corrects_mistakes": {
        "pointed out and corrected": 3,
        "corrected without being pointed out": 2,
        "pointed out but not corrected": 1,
        "neither pointed out nor corrected": 0,
    },
}
_QUERY_SPECIFIC = ("clarifies_intent", "empathetic", *_SCALES)
_RESPONSES = ("Response 1", "Response 2")
_NOT_APPLICABLE = 999


def _part(value: object, key: str) -> object:
    return fields.mapping(value, "").get(key) if isinstance(value, Mapping) else None


def _word(value: object) -> str:
    return str(value).strip().casefold()


class Annotation:
    """The ``comparison`` object of one record.

    A value that is missing or unreadable counts as 0, as it does for the data's authors, and its
    property joins ``unreadable``.
    """

    def __init__(self, comparison: object) -> None:
        self._entries = fields.mapping(comparison, "comparison")
        self.unreadable: list[str] = []

    def applies(self, name: str) -> bool:
        """Errors are not counted where either response's accuracy could not be checked."""
        stored = _part(self._entries.get("accuracy"), "comparison")
        return name not in _SEVERITIES or fields.number_or_none(stored, "") != _NOT_APPLICABLE

    def _number(self, name: str, value: object, least: int, most: int) -> Fraction:
        number = fields.number_or_none(value, KEYS[name])
        if number is not None and least <= number <= most:
            return to_fraction(number)
        self.unreadable.append(name)
        return Fraction(0)

    def signs(self, name: str) -> tuple[Fraction, Fraction]:
        """1 for the response that the authors' own comparison favours, if any, and else 0."""
        stored = _part(self._entries.get(KEYS[name]), "comparison")
        stored = _part(stored, _SEVERITIES[name]) if name in _SEVERITIES else stored
        sign = self._number(name, stored, -1, 1) * (-1 if name == "non_repetitive" else 1)
        return Fraction(sign > 0), Fraction(sign < 0)

    def ratings(self, name: str) -> tuple[Fraction, Fraction]:
        """Each response's value of a property other than the length."""
        meta = _part(self._entries.get(KEYS[name]), "meta")
        if name in _QUERY_SPECIFIC and not meta:
            return Fraction(0), Fraction(0)
        first, second = (self._rating(name, meta, response) for response in _RESPONSES)
        return (-first, -second) if name in ("non_repetitive", *_SEVERITIES) else (first, second)

    def _rating(self, name: str, meta: object, response: str) -> Fraction:
        if name in _SEVERITIES:
            return self._error_count(name, _part(_part(meta, response), "inaccuracies"))
        if name not in _SCALES:
            return self._number(name, _part(meta, response), 0, 3)
        listed = list(meta.values()) if isinstance(meta, Mapping) else meta
        given = [_part(item, response) for item in fields.sequence(listed, f"{KEYS[name]}: meta")]
        scale = _SCALES[name]
        limits = min(scale.values()), max(scale.values())
        values = [self._number(name, scale.get(_word(x), x), *limits) for x in given]
        return sum(values, Fraction(0)) / len(values)

    def _error_count(self, name: str, errors: object) -> Fraction:
        if not isinstance(errors, list):
            self.unreadable.append(name)
            return Fraction(0)
        severities = [_word(_part(error, "severity")) for error in errors]
        if set(severities) - set(map(_word, _SEVERITIES.values())):
            self.unreadable.append(name)
        return Fraction(severities.count(_word(_SEVERITIES[name])))
