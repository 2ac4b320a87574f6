"""Candidates, voters' directions, the reward's level curves and a violated pair."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import dist, hypot
from typing import Any

from flint import ctx, fmpq

from verify.kernel.axioms import AXIOMS
from verify.kernel.profile import Profile, parameter_values, real_value
from verify.model.certificate import Certificate
from verify.model.errors import InputError
from verify.model.instance import Instance, Quantity
from verify.model.rationals import to_fraction
from verify.model.symbolic import Real, ball
from verify.present.basis_levels import BasisReward
from verify.present.blocks import Line, Math, joined, named
from verify.present.claim_tables import demand_sign, margin_line, no_chance
from verify.present.formula_tex import formula
from verify.present.instance_tables import feature_heading
from verify.present.levels import SHADE, Drawable, Reward, Surface, draw_levels, label_levels
from verify.present.numerals import fraction, is_drawable, midpoint, quantity
from verify.present.panels import Exact, Panel, draw_axes, draw_scale
from verify.present.scene import WIDTH, Box, Label, Scene, Stroke, around, short, text_width
from verify.present.terms import ranges_asked, varied

_MAIN = Box(28, 22, 166, 160)
_WHOLE = Box(28, 22, WIDTH - 4, 160)
_COMPASS = Box(170, 92, WIDTH - 1, 160)
_INSET = Box(174, 22, WIDTH - 2, 84)
_TOO_CLOSE = 14  # Points on the page.
_MOST_NAMED = 30
_MOST_POINTS = 2_000
_MOST_ARROWS = 8
_LONGEST_BASIS = 1_000  # In characters. Each formula is evaluated all over a grid.
_DIGITS = 3


def _near(value: Real) -> Fraction:
    with ctx.workprec(512):
        return to_fraction(value if isinstance(value, fmpq) else ball(value).mid().fmpq())


class _Subject:
    """An instance at its parameters' values, and what a checked certificate says of it there."""

    def __init__(self, instance: Instance, certificate: Certificate | None) -> None:
        self.instance, self._parameters = instance, parameter_values(instance)
        self.claim: Mapping[str, Any] = {} if certificate is None else certificate.claim
        self.question: Mapping[str, Any] = {} if certificate is None else certificate.question
        # The pairs of a case belong to other profiles than the one that is drawn.
        listed = () if "case" in self.claim else self.claim.get("violations", ())
        self.violations: Sequence[Mapping[str, Any]] = listed
        for span in ranges_asked(self.question):
            name = span["parameter"]
            drawn = instance.parameters.get(name, vars(instance.rule).get(name) or Fraction(0))
            [value] = self.values([drawn])
            if not fraction(span["low"]) < value <= fraction(span["high"]):
                self.violations = ()
        first = self.violations[0] if self.violations else None
        self.pair: tuple[str, ...] = (first["winner"], first["loser"]) if first else ()
        stated = {c: x for c, x in (self.claim.get("rewards") or {}).items() if x is not None}
        coefficients = filter(None, (self.claim.get("coefficients") or {}).values())
        self.is_sharp = is_drawable(stated.values()) and is_drawable(coefficients)
        self.rewards = {c: midpoint(x) for c, x in stated.items() if self.is_sharp}

    def values(self, quantities: Iterable[Quantity]) -> list[Fraction]:
        return [_near(real_value(x, "", self._parameters)) for x in quantities]

    def reward(self, across: int) -> Drawable:
        """The one optimal reward of two features, with this one from left to right."""
        instance, stated = self.instance, self.claim["coefficients"]
        middles = {name: midpoint(x) for name, x in stated.items()}
        if isinstance(degree := instance.rule.degree, int):
            reward = Reward.read(middles, instance.features, degree)
            return reward.transposed() if across else reward
        parameters = {name: _near(x) for name, x in self._parameters.items()}
        return BasisReward.read(middles, instance.features, parameters, across)

    def names(self, scene: Scene, most: int) -> list[str]:
        """The first candidates, and the pair."""
        names = list(self.instance.candidates)
        if names[most:]:
            scene.notes.append(f"The figure shows the first {most:,} of {len(names):,} candidates.")
        return list(dict.fromkeys([*names[:most], *self.pair]))


def instance_scene(
    instance: Instance, certificate: Certificate | None, axes: Sequence[int]
) -> Scene:
    """``axes`` are the positions of the features to show: two, or all if there are fewer."""
    subject, scene = _Subject(instance, certificate), Scene(_MAIN.top + 3)
    if not instance.candidates and len(axes) < 2:
        raise InputError("", "has no candidates and fewer than two features: nothing to draw")
    if not subject.is_sharp:
        scene.notes.append("The reward is not drawn: its enclosures are too wide beside its size.")
    if not instance.candidates:
        _compass(scene, subject, axes, Box(30, 0, WIDTH - 30, _MAIN.top))
    elif len(axes) == 2:
        _plane(scene, subject, axes)
    elif axes and len(subject.rewards) == len(instance.candidates):
        _graph(scene, subject, axes[0])
    else:
        _ladder(scene, subject, axes)
    if len(axes) == 2 and "lottery" in subject.claim:
        _lottery(scene, subject.claim)
    if len(instance.features) > 2:
        scene.caption([f"A projection on 2 of {len(instance.features):,} features"])
        scene.notes.append("The figure is a projection, with no level curves (see --axes).")
    _captions(scene, subject)
    return scene


def base_scene(instance: Instance, pair: Sequence[str]) -> Scene:
    """An instance in the plane with no reward, and with an arrow on this winner and loser."""
    subject, scene = _Subject(instance, None), Scene(_MAIN.top + 3)
    subject.pair = tuple(pair)
    _plane(scene, subject, (0, 1))
    _captions(scene, subject)
    return scene


def _title(instance: Instance, axis: int) -> Line:
    return [feature_heading(short(instance.features[axis], 30))]


def _plane(scene: Scene, subject: _Subject, axes: Sequence[int]) -> None:
    instance, points = subject.instance, {}
    for name in subject.names(scene, _MOST_POINTS):
        x, y = subject.values(instance.candidates[name][k] for k in axes)
        points[name] = x, y
    ends = [points[name] for name in subject.pair]
    panel = Panel.showing(list(points.values()), _MAIN)
    magnified = bool(ends) and ends[0] != ends[1] and dist(*map(panel.page, ends)) < _TOO_CLOSE
    if any(voter.direction for voter in instance.voters):
        _compass(scene, subject, axes, _COMPASS if magnified else _COMPASS._replace(bottom=22))
    elif not magnified:
        panel = Panel.showing(list(points.values()), _WHOLE)
    inset = _magnified(panel, *ends) if magnified else None
    reward = _reward(scene, subject, axes, points) if subject.is_sharp else None
    curves, shaded_below = [], None
    if reward is not None:
        shaded = bool(ends) and _shade(scene, inset or panel, reward, ends[1])
        zero = reward(next(iter(points.values())))
        curves = draw_levels(scene, panel, reward, zero)
        shaded_below = reward(ends[1]) - zero if shaded and inset is None else None
        less = Math("r - r(", "r \N{MINUS SIGN} r(")
        meaning: Line = ["Level curves of ", less, named(short(next(iter(points)))), Math.of(")")]
        if shaded:
            below = Math.of("r < r("), named(short(subject.pair[1])), Math.of(")")
            meaning = [*meaning, "; inset shaded where " if inset else "; shaded where ", *below]
        scene.caption(meaning)
    draw_axes(scene, panel, *(_title(instance, k) for k in axes))
    if inset is not None:
        _inset(scene, panel, inset, {name: points[name] for name in subject.pair})
    _candidates(scene, panel, points, subject.pair)
    label_levels(scene, panel, curves, shaded_below)
    if panel.units[0] != panel.units[1]:
        scene.caption(["The axes have different scales"])


def _reward(
    scene: Scene, subject: _Subject, axes: Sequence[int], points: Mapping[str, Exact]
) -> Drawable | None:
    """The reward to draw, if there is one and it bears out the certified values."""
    instance, coefficients = subject.instance, subject.claim.get("coefficients")
    if not coefficients or len(instance.features) != 2 or instance.rule.degree == "free":
        return None
    if instance.strengths is not None:
        scene.notes.append("Each id adds a strength of its own, so there are no level curves.")
        return None
    if None in coefficients.values():
        scene.notes.append("The optimal reward is not unique, so there are no level curves.")
        return None
    if sum(map(len, instance.rule.basis or ())) > _LONGEST_BASIS:
        scene.notes.append("The basis is too long for level curves.")
        return None
    reward, certified = subject.reward(axes[0]), subject.rewards
    try:
        values = {c: reward(point) for c, point in points.items()}
    except ArithmeticError:
        scene.notes.append("A formula cannot be drawn at a candidate: there are no level curves.")
        return None
    zero = next(iter(values.values()))
    drawn = {c: value - zero for c, value in values.items() if c in certified}
    slack = max(map(abs, certified.values()), default=Fraction(0)) / 1000
    agrees = all(abs(value - certified[c]) <= slack for c, value in drawn.items())
    if subject.pair and subject.violations[0].get("margin"):
        winner, loser = (values[c] for c in subject.pair)
        margin = midpoint(subject.violations[0]["margin"])
        agrees &= not margin or abs(winner - loser - margin) <= abs(margin) / 10
    if not agrees:
        scene.notes.append("Level curves need a certificate with more digits (certify --digits).")
    return reward if agrees else None


def _candidates(
    scene: Scene, panel: Panel, points: Mapping[str, Exact], pair: Sequence[str]
) -> None:
    """The pair's winner is hollow, and an arrow leads to it from the loser."""
    places = {name: panel.page(point) for name, point in points.items()}
    crowded = len(places) > _MOST_NAMED
    for name, at in places.items():
        if name not in pair:
            scene.mark(at, fill=0.5, radius=0.9 if crowded else 1.6)
    if pair:
        winner, loser = (places[name] for name in pair)
        if dist(winner, loser) >= _TOO_CLOSE:
            scene.arrow(loser, winner, 1, gap=3)
        scene.mark(loser, "square", radius=2)
        scene.mark(winner, fill=1, radius=2)
    labels = {name: [named(short(name))] for name in (pair if crowded else (*pair, *places))}
    if pair and dist(*(places[name] for name in pair)) < _TOO_CLOSE / 2:
        labels[pair[0]] += [", ", *labels.pop(pair[1])]
    for name, line in labels.items():
        scene.name(line, places[name], panel.box)


def _magnified(main: Panel, winner: Exact, loser: Exact) -> Panel:
    zoom = max(abs(winner[k] - loser[k]) / main.units[k] for k in (0, 1)) / 24
    centre = (winner[0] + loser[0]) / 2, (winner[1] + loser[1]) / 2
    return Panel(_INSET, centre, (main.units[0] * zoom, main.units[1] * zoom))


def _shade(scene: Scene, panel: Panel, reward: Drawable, loser: Exact) -> bool:
    """Draw the loser's level curve, and say whether the lower side could be shaded."""
    surface = Surface(reward, panel)
    lower = surface.curves(reward(loser), below=True)
    if simple := len(lower) == 1:  # More outlines may be holes.
        scene.strokes.append(Stroke(lower[0], 0, fill=SHADE, closed=True))
    scene.strokes += [Stroke(curve, 0.5, 0.45) for curve in surface.curves(reward(loser))]
    return simple


def _inset(scene: Scene, main: Panel, panel: Panel, pair: Mapping[str, Exact]) -> None:
    draw_axes(scene, panel, None, None)
    if panel.units[0] == panel.units[1]:
        draw_scale(scene, panel)
    spot = around(main.page(panel.centre), 4 + 12 * float(panel.units[0] / main.units[0]))
    scene.strokes.append(Stroke(spot.corners, 0.5, 0.3, closed=True))
    scene.strokes.append(Stroke([spot.corners[1], _INSET.corners[3]], 0.4, 0.3, (1, 1.5)))
    scene.taken.append(spot)
    _candidates(scene, panel, pair, list(pair))


def _compass(scene: Scene, subject: _Subject, axes: Sequence[int], room: Box) -> None:
    """Directions as arrows of one length, at their true angles."""
    instance = subject.instance
    directed = [(i, v, v.direction) for i, v in enumerate(instance.voters) if v.direction]
    arrows: list[tuple[Line, list[Fraction], float]] = []
    for i, voter, direction in directed[:_MOST_ARROWS]:
        label = short(voter.name, 9) if voter.name else Math(f"v_{{{i + 1}}}", f"v{i + 1}")
        weight: Line = [" (", quantity(voter.weight, 2), ")"]
        line: Line = [label, *(weight if text_width(weight, 1) < 4 else ())]
        arrows.append((line, subject.values(direction[k] for k in axes), 0))
    if directed[_MOST_ARROWS:]:
        scene.notes.append(f"The figure shows {_MOST_ARROWS} of {len(directed):,} directions.")
    coefficients = subject.claim.get("coefficients") or {}
    slopes = [coefficients.get(instance.features[k]) for k in axes]
    if instance.rule.degree == 1 and all(slopes) and is_drawable(filter(None, slopes)):
        arrows.append((["reward"], [midpoint(x) for x in slopes if x], 0.5))
    (x, y), reach = room.centre, 0.3 * min(room.right - room.left, room.top - room.bottom)
    y -= 4
    scene.write(Label(["voters (weight)"], (x, min(room.top - 4, y + reach + 22)), size=6.5))
    for dx, dy in ((reach, 0), (0, reach)):
        scene.strokes.append(Stroke([(x - dx, y - dy), (x + dx, y + dy)], 0.3, 0.75))
    tips = []
    for line, vector, grey in arrows:
        if size := max(map(abs, vector)):
            dx, dy = (float(entry / size) for entry in vector)
            tip = x + reach * dx / hypot(dx, dy), y + reach * dy / hypot(dx, dy)
            scene.arrow((x, y), tip, 1.2 if grey else 0.7, grey)
            tips.append((line, tip, grey))
    for line, tip, grey in tips:
        scene.name(line, tip, room, 6.5, 0.7 * grey, away_from=(x, y))
    if not instance.candidates:
        scene.write(Label(_title(instance, axes[0]), (x - reach - 4, y), 1, grey=0.4))
        scene.write(Label(_title(instance, axes[1]), (x, y - reach - 8), grey=0.4))


def _graph(scene: Scene, subject: _Subject, axis: int) -> None:
    """With one feature, the reward is the second axis."""
    candidates = subject.instance.candidates
    points = {
        name: (subject.values([candidates[name][axis]])[0], subject.rewards[name])
        for name in subject.names(scene, _MOST_POINTS)
    }
    panel = Panel.showing(list(points.values()), _WHOLE, same_scale=False)
    draw_axes(scene, panel, _title(subject.instance, axis), ["reward"])
    _candidates(scene, panel, points, subject.pair)


def _ladder(scene: Scene, subject: _Subject, axes: Sequence[int]) -> None:
    """One row for each candidate, with its reward, its one coordinate or its place."""
    instance, names = subject.instance, subject.names(scene, _MOST_NAMED)
    title: Line
    if ranking := subject.claim.get("ranking"):
        title, values = ["place in the ranking"], {c: Fraction(ranking.index(c) + 1) for c in names}
    elif lottery := subject.claim.get("lottery"):
        title = [f"probability in {'the' if subject.claim['unique'] else 'one'} maximal lottery"]
        values = {c: fraction(lottery[c]) for c in names}
    elif axes:
        title = _title(instance, axes[0])
        values = {c: subject.values(instance.candidates[c])[0] for c in names}
    elif subject.rewards:
        title, values = ["reward"], {c: subject.rewards[c] for c in names if c in subject.rewards}
    else:
        title, shares = ["share of its comparisons that it wins"], _shares_won(subject)
        values = {c: shares[c] for c in names if c in shares}
    names.sort(key=lambda c: (c in values, values.get(c, 0) * (-1 if ranking else 1)))
    left = 8 + max(text_width([short(name)], 7) for name in names)
    box = Box(left, 22, WIDTH - 10, 28 + 11 * len(names))
    scene.top = box.top + 3
    panel = Panel.showing([(x, Fraction(0)) for x in values.values()] or [(Fraction(0),) * 2], box)
    places = {}
    for row, name in enumerate(names):
        y = box.bottom + 8.5 + 11 * row
        scene.strokes.append(Stroke([(box.left, y), (box.right, y)], 0.3, 0.8))
        scene.write(Label([named(short(name))], (left - 3, y), 1))
        if name in values:
            places[name] = panel.page((values[name], Fraction(0)))[0], y
        else:
            scene.write(Label(["undetermined"], (box.centre[0], y), size=6, backing=1))
    draw_axes(scene, panel, title, None)
    for name, at in places.items():
        role = subject.pair.index(name) if name in subject.pair else 2
        scene.mark(at, "square" if role == 1 else "disc", (1, 0, 0.5)[role], 2)
    if subject.pair and places.keys() >= set(subject.pair):
        scene.arrow(places[subject.pair[1]], places[subject.pair[0]], 0.8, gap=2.5)


def _shares_won(subject: _Subject) -> dict[str, Fraction]:
    profile = Profile(subject.instance)
    won, total = [Fraction(0)] * len(profile.names), [Fraction(0)] * len(profile.names)
    for (winner, loser), weight in profile.weight.items():
        won[winner] += (amount := _near(weight))
        total[winner] += amount
        total[loser] += amount
    return {name: w / t for name, w, t in zip(profile.names, won, total, strict=True) if t}


def _lottery(scene: Scene, claim: Mapping[str, Any]) -> None:
    """The plane has no room for the probabilities, so a caption has the largest."""
    chances = {name: fraction(p) for name, p in claim["lottery"].items()}
    likely = sorted(filter(chances.get, chances), key=lambda name: -chances[name])
    listed: list[Line] = [[named(short(c)), ": ", quantity(chances[c], 3)] for c in likely[:4]]
    title = f"{'The' if claim['unique'] else 'One'} maximal lottery is "
    scene.caption([title, *joined(listed, ", "), *([", and more"] if likely[4:] else [])])


def _captions(scene: Scene, subject: _Subject) -> None:
    claim, question, parameters = subject.claim, subject.question, subject.instance.parameters
    if 0 < len(parameters) <= 3:
        values = ([formula(k) + Math.of(" = ") + quantity(x, 4)] for k, x in parameters.items())
        scene.caption(["Drawn at ", *joined(values, ", ")])
    if not question.get("axiom"):
        return
    axiom = question["axiom"].upper() if len(question["axiom"]) < 4 else question["axiom"]
    axiom = "the list" if "demands" in question else axiom
    if subject.pair:
        winner, loser = (named(short(name)) for name in subject.pair)
        count = f"{len(subject.violations):,}" + " or more" * bool(claim.get("undecided_pairs"))
        others = f" (1 of {count} violated)" * (len(subject.violations) > 1)
        sign = demand_sign(question["axiom"])
        wanted = no_chance(short(subject.pair[1])) if "lottery" in claim else [winner, sign, loser]
        demand: Line = [f"{axiom} demands ", *wanted, f"{others}, but "]
        margin = margin_line(subject.violations[0], claim, _DIGITS)
        margin = [short(x) if isinstance(x, str) else x for x in margin]
        fits = text_width([*demand, *margin], 6.4) < WIDTH
        for line in [[*demand, *margin]] if fits else [demand, margin]:
            scene.caption(line)
    else:
        names = " and ".join(map(short, varied(question)))
        scope = f", over a range of {names}" if names else ""
        if "scope" in question or "data" in question:
            scope = f" ({question.get('scope') or question['data']})"
        scene.caption([f"{axiom}: {claim['verdict']}{scope}"])
    if AXIOMS[question["axiom"]].ties == "priority":
        scene.caption(["A tie goes to the candidate listed first"])
    if "rewards" in question or "coefficients" in question:
        scene.caption(["The reward was given, not fitted"])
    if (basis := subject.instance.rule.basis) is not None:
        scene.caption([short(f"Basis: {', '.join(basis)}", 60)])
    if (rule := subject.instance.rule.name) != "loss":
        scene.caption([f"Rule: {rule}"])
    for assumption in claim.get("assumptions", ()):
        scene.caption([f"Assumed, not proved: {assumption}"])
