"""What each bundled proof of the ledger establishes of its statement. None of it is certified.

``check`` loads this table, so it imports nothing of the ledger.
"""

import json
from collections.abc import Mapping
from hashlib import sha256
from typing import NamedTuple


class Remark(NamedTuple):
    """``subject`` is the fingerprint of the proof that the sentences were written for."""

    subject: str
    establishes: str
    does_not_establish: str


def fingerprint(document: Mapping[str, object]) -> str:
    """Of what a certificate is about. Its witness may differ between machines."""
    parts = [document.get(key) for key in ("input", "order", "question")]
    return sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:12]


REMARKS = {
    "axioms.six-candidates": Remark(
        "be3c90dd0025",
        "That six candidates can violate PO, by one example under Bradley-Terry.",
        "The same for other losses, or for a larger epsilon.",
    ),
    "axioms.four-candidates": Remark(
        "8cbefa46a68f",
        "That four candidates can violate PO, by one example under Bradley-Terry.",
        "The same for other losses, or that three candidates are too few.",
    ),
    "axioms.three-candidates": Remark(
        "f735508fc819",
        "That one family of three candidates, with two voters, keeps PO under Bradley-Terry.",
        "That no three candidates off a line violate PO, which rests on a written argument.",
    ),
    "axioms.one-voter": Remark(
        "56249b7c7692",
        "The corrected example at delta = 1/10: the reward contradicts its only voter if epsilon "
        "< 1, and not if 1 <= epsilon <= 2.",
        "The same for other values of delta, or other losses.",
    ),
    "axioms.claim-1": Remark(
        "0dd8c2c9d906",
        "Claim 1 for degree 2, alpha = 2/3 and Bradley-Terry: r* is unique, and its enclosures, "
        "which --json lists, are disjoint and increasing.",
        "Other degrees, majorities and losses, which rest on a written argument.",
    ),
    "axioms.claim-2": Remark(
        "ac578c5530f2",
        "The arithmetic of Claim 2 for degree 2, alpha = 2/3 and Bradley-Terry, at delta = "
        "1/1000. Seven relations each order the candidates by x, by y and by -x - y. The last 12 "
        "say that -x - y is r*_i, at both ends of an interval around r*_i.",
        "That these intervals contain r*, which axioms.claim-1 shows. Other values of delta, "
        "degrees, majorities and losses rest on a written argument.",
    ),
    "axioms.claim-3": Remark(
        "f8bba791d60d",
        "For degree 2, alpha = 2/3 and Bradley-Terry, with r* rounded to 27 decimals: only one "
        "polynomial is optimal at delta = 0. Its coefficients, which --json lists, are within "
        "1e-10 of those of -x - y.",
        "That it is exactly -x - y for the true r*. That rests on a written argument, as do other "
        "degrees, majorities and losses.",
    ),
    "axioms.claim-4": Remark(
        "68ccd8fbd489",
        "Claim 4 for degree 2, alpha = 2/3 and Bradley-Terry: the optimum ranks c1 over c0 for "
        "all 0 < delta <= 1/1000, and all values within 1e-26 of the parameters r2 to r7.",
        "That r* is among those values, which axioms.claim-1 shows. Other degrees, majorities and "
        "losses rest on a written argument.",
    ),
    "axioms.theorem-4.1": Remark(
        "e2c2d4c0dbb2",
        "That polynomial rewards of degree 2 can violate PO under Bradley-Terry, by one example.",
        "The violation of PMC, which 'claims' checks on this example. Other degrees and losses "
        "rest on a written argument.",
    ),
    "axioms.claim-5": Remark(
        "05a2f385bc8b",
        "One consequence of Claim 5, for the voter (3, 4) under Bradley-Terry: the best reward of "
        "length at most 2 is (1.2, 1.6) to 12 digits, which points along the voter.",
        "Claim 5 itself, which compares any two rewards of equal length, and rests on a written "
        "argument. 'claims' also compares them at every 30 degrees.",
    ),
    "axioms.claim-6": Remark(
        "af889b623edc",
        "That Claim 6 is false as printed: the distinct voters (1, 0) and (2, 0) have no "
        "minimiser under Bradley-Terry.",
        "The corrected claim, for two distinct directions. That rests on a written argument, and "
        "axioms.claim-6-corrected is one case of it.",
    ),
    "axioms.claim-6-corrected": Remark(
        "6cf6191cc0dc",
        "The corrected Claim 6 for the voters (1, 0) and (0, 1) with weights 3 and 1, under "
        "Bradley-Terry: the loss attains its minimum.",
        "Other voters, dimensions and losses, which rest on a written argument.",
    ),
    "axioms.claim-7": Remark(
        "6cf6191cc0dc",
        "Claim 7 for the voters (1, 0) and (0, 1) with weights 3 and 1, under Bradley-Terry: the "
        "enclosure of the minimiser, which --json lists, excludes 0.",
        "Other voters, dimensions and losses, which rest on a written argument.",
    ),
    "axioms.claim-8": Remark(
        "5c6f4a9b45c9",
        "Claim 8 for the voters (1, 0) and (0, 1) with weights 3 and 1, under Bradley-Terry.",
        "Other voters, dimensions and losses, which rest on a written argument.",
    ),
    "axioms.theorem-5.1": Remark(
        "5c6f4a9b45c9",
        "Theorem 5.1 for the voters (1, 0) and (0, 1) with weights 3 and 1, under Bradley-Terry.",
        "The theorem as printed, which axioms.claim-6 refutes. For any two distinct directions, "
        "it rests on a written argument.",
    ),
    "axioms.theorem-5.2": Remark(
        "f9da601ae166",
        "Theorem 5.2 for Bradley-Terry, by the voters (1, 0) and (0, 1) with weights 3 and 1.",
        "The same for other losses. The paper proves that, and 'claims' checks a few.",
    ),
    "axioms.mlp-conjecture": Remark(
        "d4c7edf3200e",
        "The conjecture for one hidden layer of width 2, under Bradley-Terry.",
        "Other shapes, which 'generate network' certifies one by one. That every shape has such "
        "an instance rests on a written argument.",
    ),
    "axioms.samples-enough": Remark(
        "c2d19ea18a6a",
        "For the voters (1, 0) and (0, 1) with weights 3 and 1: the limit of uniform data, from "
        "which their number of samples is computed, and that it satisfies PO.",
        "That any number of samples is enough, which rests on a written argument.",
    ),
    "axioms.samples-never": Remark(
        "4d9167bf2b22",
        "For six samples that the voters (1, 0, 0) and (0, 1, 0) can give: the enclosure of the "
        "minimiser's x3, which --json lists, excludes 0. So it is off the voters' span.",
        "That this happens almost surely, or for other voters. Both rest on a written argument.",
    ),
    "cppl.mean-minimax": Remark(
        "68a2e5ad6cea",
        "That five numbers are below 2/3, and three are not. They stand for the least cosines of "
        "five means with a region's rays, and the cosines of (2, 1, 2)/3.",
        "That they are these cosines, which rests on SymPy, or that the worst error is met on a "
        "ray, which rests on a written argument.",
    ),
    "cppl.corollary-1": Remark(
        "e1d55386e4b4",
        "That 3/4, the share of [-pi, pi] up to pi/2, is below 1.",
        "That the arctan never exceeds pi/2, or the corrected form with atan2. Both rest on SymPy.",
    ),
    "cppl.theorem-4.1": Remark(
        "197a7effd2df",
        "That one step of the proof is false: at theta = pi and k = 6, the formula for the chance "
        "of both hits is below the product of the two chances.",
        "Theorem 4.1 itself, which is true by a written argument.",
    ),
    "cppl.theorem-4.2": Remark(
        "456898664cc5",
        "For three choices of n, epsilon and delta: the theorem's k, and that a bound on the "
        "chance of success is then below 1 - delta.",
        "That this is a bound, and so that Theorem 4.2 is false. That rests on a written argument.",
    ),
    "cppl.lemma-3": Remark(
        "5dc666022449",
        "That the two sides of Lemma 3 differ if both chances are 1/2, the moment is 1, and alpha "
        "= 2.",
        "That Z = G and a half-space give these values, or the corrected inequality. Both rest on "
        "a written argument.",
    ),
    "cppl.lemma-4": Remark(
        "209bd3b32d78",
        "That the left side of Lemma 4 exceeds the right side, given their values in two examples.",
        "Those distances and gradients, which SymPy works out, or the corrected form, which rests "
        "on a written argument.",
    ),
    "cppl.corollary-2": Remark(
        "f7a9c894f89c",
        "That the left side of (4.13) exceeds the right side, given their values for Bin(4, 1/2) "
        "and f = x/10.",
        "That these are the values, or that the first part, (4.12), is true. Both rest on a "
        "written argument.",
    ),
    "cppl.eq-4.13": Remark(
        "f7a9c894f89c",
        "That the left side of (4.13) exceeds the right side, given their values for Bin(4, 1/2) "
        "and f = x/10.",
        "That these are the values, which rests on a written argument.",
    ),
    "cppl.lemma-7": Remark(
        "10a97c11d0df",
        "The arithmetic that shows step (A) of the proof to be false at d = 2 and m = 1/2, and "
        "that twice the constant of (4.18) is below the lemma's.",
        "Lemma 7 itself, which rests on a written argument and the Berry-Esseen theorem.",
    ),
    "cppl.corollary-3": Remark(
        "e861f5c98256",
        "That a gap of 1/4 exceeds the stated bound at d = 2049 and m = 1/2, and that six times "
        "the constant of (4.18) is below the stated one.",
        "That the arctan has this gap, or the corrected form with atan2. Both rest on a written "
        "argument.",
    ),
    "cppl.theorem-4.3": Remark(
        "897ba05568be",
        "Arithmetic, with m = 1/2 and Lemma 7's bound for I_d. The constants of the new proof "
        "fit, and at theta = pi, q falls below 1 at d = 2422. At d = 10^6, the theorem's k meets "
        "a bound on failure at theta = pi/2 and pi. It falls short with atan2, and at theta = 5 "
        "pi/4.",
        "That these formulas bound the chances, or Theorem 4.3 itself. Both rest on a written "
        "argument.",
    ),
    "cppl.eq-4.22": Remark(
        "65c7ddc79c56",
        "For three choices of n, delta and q: the k of (4.22), and that a bound on the chance of "
        "success is then below 1 - delta.",
        "That this is a bound, and so that (4.22) is false. That rests on a written argument.",
    ),
    "models.plackett-luce": Remark(
        "421a225485d6",
        "That Plackett-Luce keeps PO on four-candidates.",
        "Bradley-Terry's violation there, or the rewards on five-voters. 'claims' checks them.",
    ),
    "models.plackett-luce-po": Remark(
        "ee83c062ae49",
        "That Plackett-Luce can violate PO, by one example, and what PO costs there.",
        "That no smaller example exists.",
    ),
    "models.plackett-luce-three": Remark(
        "733eeee1b8c7",
        "That Plackett-Luce keeps PO on one instance of three candidates.",
        "The same for all others, which rests on a written argument.",
    ),
    "models.maximal-lottery": Remark(
        "1f650cff8ba9",
        "The maximal lottery of this example, and that there is no other.",
        "Anything about other profiles.",
    ),
    "models.clones": Remark(
        "a3766c1b45c4",
        "That Bradley-Terry is not independent of clones, by one example.",
        "The same for Plackett-Luce. 'claims' checks that.",
    ),
    "models.davidson": Remark(
        "67c24fb1e273",
        "The margin that this loss formula gives the counts 5 and 3.",
        "That the formula with these counts is Davidson's model.",
    ),
    "rules.ge-six": Remark(
        "fa7993bd12ad",
        "That Bradley-Terry can violate PO, by one example.",
        "The correction, that no pair is unanimous with the voter (1, 1). 'claims' checks that.",
    ),
    "rules.ge-infeasible-majority": Remark(
        "a5844e90a6ae",
        "That no linear reward gives the majority ranking of this example.",
        "What LCPO and Kemeny choose instead. 'claims --json' lists that.",
    ),
    "rules.ge-c1": Remark(
        "38f45cec8d1b",
        "That leximax Copeland violates PO on the first of four profiles.",
        "That every rule which reads only the majority pairs fails on one of the four. 'claims' "
        "checks that.",
    ),
    "rules.ge-copeland-separability": Remark(
        "e1e29afa072b",
        "That LCPO is not separable, by one example.",
        "The same for other ways to break ties.",
    ),
    "rules.ge-kemeny": Remark(
        "5c3cefa2d93f",
        "That linear Kemeny can violate PO, by one example.",
        "The failures of majority consistency, or those of Pareto-Kemeny. 'claims' checks them.",
    ),
    "rules.npp-pmc": Remark(
        "0aa9eacb0029",
        "That Bradley-Terry can violate PMC on counts, by one example.",
        "The same for other losses.",
    ),
    "rules.npp-separability": Remark(
        "63a53d158d09",
        "That Bradley-Terry is not separable on pairs, by one example.",
        "The same for other losses.",
    ),
    "rules.small-agree": Remark(
        "ccfdee5222cc",
        "That no linear reward gives the majority ranking of this example.",
        "That LCPO and Kemeny agree on it. 'claims' checks that.",
    ),
    "rules.small-differ": Remark(
        "3817ed4b0e1a",
        "Kemeny's ranking of this example.",
        "That LCPO's differs from it. 'claims' checks that.",
    ),
    "rules.small-po-binds": Remark(
        "6315cb7fa081",
        "That leximax Copeland violates PO on this example.",
        "That LCPO does not. 'claims' checks that.",
    ),
}
