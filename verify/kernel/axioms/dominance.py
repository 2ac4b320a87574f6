"""Dominance: some voter prefers a to b, and each of the others does so too or finds them equal."""

from verify.kernel.axioms import Axiom
from verify.kernel.features import Features
from verify.kernel.profile import Pair, Profile


def _demands(profile: Profile, _: Features) -> list[Pair]:
    pairs = [(a, b) for a, b in profile.support if (b, a) not in profile.support]
    for i, voter in enumerate(profile.instance.voters):  # Silence is not a tie.
        if voter.comparisons is None:
            seen = profile.scores(voter, f"voters[{i}]")
            pairs = [(a, b) for a, b in pairs if a in seen and b in seen]
        else:
            held = profile.held(voter, f"voters[{i}]")
            ties = {(profile.index[a], profile.index[b]) for a, b in voter.ties or ()}
            pairs = [pair for pair in pairs if pair in held or pair in ties or pair[::-1] in ties]
    return pairs


AXIOM = Axiom(_demands)
