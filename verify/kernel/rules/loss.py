"""Rules that minimise a loss."""

from verify.kernel.rule import Method
from verify.kernel.tallies import majority_pairs
from verify.model.symbolic import ONE

STANDARD = Method("loss", "the loss over all comparisons")
MAJORITY = Method(
    "majority-loss",
    "the loss over the majority pairs",
    weights=lambda profile: dict.fromkeys(majority_pairs(profile), ONE),
)
