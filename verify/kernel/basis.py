"""A reward class whose features are the user's formulas (docs/soundness.md, Lemma 29)."""

import re
from collections.abc import Collection, Sequence

from verify.kernel.profile import Profile
from verify.kernel.vectors import Vector
from verify.model import fields, limits
from verify.model.basis import names_in
from verify.model.errors import InputError, quoted, within
from verify.model.formulas import Formula
from verify.model.rationals import digit_count
from verify.model.symbolic import FUNCTIONS, NAME, sign, terms


def axes_in(text: str, features: Sequence[str], parameters: Collection[str]) -> dict[str, int]:
    """The position of each feature that a formula uses. x1, x2, ... serve unless they are taken."""
    reserved = {*parameters, *FUNCTIONS, "pi"}
    known = {f"x{i + 1}": i for i in range(len(features))}
    known |= {name: i for i, name in enumerate(features) if re.fullmatch(NAME, name)}
    for name in names_in(text):
        if name in reserved and name in features:
            reason = "is a feature, and also a parameter, a function or pi; rename the feature"
            raise InputError("", f"{quoted(name)} {reason}")
        if name not in reserved and name not in known:
            hint = fields.suggestion(name, [*features, *parameters])
            reason = f"is no parameter, and none of the {len(features):,} features{hint}"
            raise InputError("", f"{quoted(name)} {reason}")
    return {name: known[name] for name in names_in(text) if name not in reserved}


def basis_table(profile: Profile, basis: Sequence[str]) -> list[Vector]:
    """A row for each candidate, with the exact value of each formula."""
    limits.MATRIX_CELLS.enforce(len(profile.names) * len(basis), "rule.basis")
    columns, digits = [], 0
    for k, text in enumerate(basis):
        with within(f"rule.basis[{k}]"):
            axes = axes_in(text, profile.instance.features, profile.parameters)
        formula, column = Formula(text, [*axes, *profile.parameters]), []
        for name, point in zip(profile.names, profile.points, strict=True):
            with within(f"rule.basis[{k}]: {quoted(text)} at the candidate {quoted(name)}"):
                own = {axis: point[i] for axis, i in axes.items()}
                column.append(formula.evaluate({**profile.parameters, **own}))
                if not all(sign(condition) > 0 for condition in formula.conditions):
                    raise InputError("", "is not defined in all of the range")
            formula.conditions.clear()
            digits += sum(digit_count(c) + 1 for c in terms(column[-1]).values())
            limits.MATRIX_DIGITS.enforce(digits, "rule.basis")
        columns.append(column)
    return list(map(list, zip(*columns, strict=True)))
