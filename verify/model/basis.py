"""A rule's own features: a list of formulas."""

import re

from verify.model import fields, limits
from verify.model.display import spelt
from verify.model.errors import InputError, quoted, within
from verify.model.formulas import WORD, Formula
from verify.model.symbolic import NAME


def names_in(text: str) -> list[str]:
    """The words of a formula that are not numbers, each once."""
    return [word for word in dict.fromkeys(re.findall(WORD, text)) if re.fullmatch(NAME, word)]


def read_basis(value: object, degree: object, place: str) -> tuple[str, ...]:
    """Their names are looked up only when the features are known."""
    if degree is not None and fields.number_or_none(degree, place) != 1:  # 1 is the default.
        raise InputError(place, "takes the place of the degree; give only one of them")
    listed = fields.sequence(value, place)
    limits.MONOMIALS.enforce(len(listed), place)
    texts: dict[str, None] = {}
    for k, entry in enumerate(listed):
        with within(f"{place}[{k}]"):
            text = fields.text(spelt(entry, ""), "")
            Formula(text, names_in(text))
            if text in texts:
                raise InputError("", f"{quoted(text)} appears twice")
        texts[text] = None
    if not texts:
        raise InputError(place, "needs at least one formula")
    return tuple(texts)
