"""A leaderboard as a figure: each id's Elo, with its statistical interval."""

from matplotlib.ticker import MaxNLocator

from verify.present.leaderboard_report import places
from verify.present.scene import WIDTH, Label, Scene, Stroke, short, text_width
from verify.present.text import counted
from verify.results.leaderboards import Leaderboard

_MOST_IDS = 100
_LINE, _SIZE, _AXIS = 8.0, 6, 12.0
_LONGEST_NAME = 28


def leaderboard_scene(board: Leaderboard) -> Scene:
    listed = list(places(board).items())[:_MOST_IDS]
    ratings = [board.statistics.elo[name] for name, _ in listed]
    names = [short(name, _LONGEST_NAME) for name, _ in listed]
    left, right = 22 + max(text_width([name], _SIZE) for name in names), WIDTH - 10
    low, high = min(x.lower for x in ratings) - 5, max(x.upper for x in ratings) + 5

    def across(elo: float) -> float:
        return left + (right - left) * (elo - low) / (high - low)

    scene = Scene(top=_AXIS + _LINE * (len(listed) + 1))
    for tick in MaxNLocator(5, integer=True).tick_values(low, high):
        if low <= tick <= high:
            x = across(float(tick))
            scene.strokes.append(Stroke([(x, _AXIS), (x, scene.top - 3)], 0.3, grey=0.8))
            scene.write(Label([f"{tick:z.0f}"], (x, _AXIS - 5), size=_SIZE))
    for line, ((_, place), name, rating) in enumerate(zip(listed, names, ratings, strict=True)):
        y = scene.top - _LINE * (line + 1)
        scene.write(Label([str(place)], (13, y), align=1, size=_SIZE, grey=0.4))
        scene.write(Label([name], (17, y), align=0, size=_SIZE))
        scene.strokes.append(Stroke([(20 + text_width([name], _SIZE), y), (right, y)], 0.2, 0.88))
        scene.strokes.append(Stroke([(across(rating.lower), y), (across(rating.upper), y)], 1, 0.5))
        scene.mark((across(rating.value), y), radius=1.5)
    scene.caption(["Elo, with 95% sandwich intervals (statistical, not certified)"], _SIZE)
    if (found := board.fragility) is not None and found.enough is not None:
        changed = f"{counted(found.enough, 'dropped vote')} can change the leader"
        scene.caption(
            [f"Certified: {changed}" + f", and {found.safe:,} cannot" * bool(found.safe)], _SIZE
        )
    if len(board.ranking) > _MOST_IDS:
        scene.caption([f"The first {_MOST_IDS} of {len(board.ranking):,} ids"], _SIZE)
        scene.notes.append(f"The figure shows only the first {_MOST_IDS} ids.")
    return scene
