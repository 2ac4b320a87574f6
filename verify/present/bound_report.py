"""Sample sizes in words."""

from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction

from verify.present.numerals import rounded
from verify.present.text import columns
from verify.results.sizes import SampleSizes

_STATUS = {
    "enough": "is proved enough here, by bound A",
    "enough-for-max-margin": "is proved enough here for the max-margin point; the mean is open",
    "not-enough": "is proved not to be enough here: any unit estimate fails for some true vector",
    "open": "is open here: these bounds show neither that it is enough, nor that it is not",
}


def size_text(size: int) -> str:
    return f"{size:,}" if size < 10**15 else f"~{rounded(Fraction(size), 4, ROUND_CEILING)}"


def describe_sizes(sizes: SampleSizes) -> str:
    asked = sizes.question
    confidence = rounded(1 - Fraction(asked["delta"]), 12, ROUND_FLOOR)
    goal = f"an error below {asked['epsilon']} in {asked['dimension']:,} dimensions"
    rows = [
        (sizes.thesis, "the thesis (Theorem 4.2), which is false in general"),
        (sizes.any_consistent, "bound A: any point of the region, the mean included"),
        (sizes.max_margin, "bound B: the max-margin point"),
    ]
    texts = [(size_text(size), source) for size, source in rows if size]
    width = max(len(size) for size, _ in texts)
    lines = [
        f"Comparisons for {goal}, with confidence {confidence}:",
        "",
        *columns([(size.rjust(width), source) for size, source in texts]),
        "",
        f"The thesis's number {_STATUS[sizes.thesis_status]}.",
    ]
    if sizes.error_floor is not None:
        floor, levels = rounded(sizes.error_floor.lower, 6, ROUND_FLOOR), asked["levels"]
        lines += [
            f"Bounds A and B do not cover whole features from 0 to {levels}.",
            f"With any amount of data, a unit estimate's worst-case error is at least {floor}.",
        ]
    elif sizes.isotropic_share is not None and sizes.isotropic_share != 1:
        share = rounded(sizes.isotropic_share, 6, ROUND_FLOOR)
        lines.append(f"The bounds count on the share c = {share} of this law that is isotropic.")
    else:
        lines.append("The differences are taken to be isotropic (see --covariance, --levels).")
    if sizes.prediction is not None:
        lines += [
            f"For any law without ties, after {sizes.prediction:,} comparisons the max-margin",
            f"point mislabels at most {asked['mislabel_rate']} of new pairs, with that confidence.",
        ]
    return "\n".join(
        [
            *lines,
            "",
            "Samples must be independent, and labels free of noise.",
            "All of this rests on written arguments, which the kernel does not check.",
            "The numbers in them are enclosed rigorously.",
        ]
    )
