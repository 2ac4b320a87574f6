"""Rules that minimise a loss."""

from verify.kernel.rules import Method
from verify.kernel.tallies import majority_pairs
from verify.model.symbolic import ONE

STANDARD = Method()
MAJORITY = Method(weights=lambda profile: dict.fromkeys(majority_pairs(profile), ONE))
