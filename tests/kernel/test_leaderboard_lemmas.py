"""Lemmas 39 and 40 against brute force, and forged certificates of leaderboards."""

import json
import random
from contextlib import suppress
from functools import reduce
from itertools import product
from operator import getitem

import numpy as np
import pytest
from flint import arb, ctx

import verify
from support import arenas
from support.places import FROZEN
from verify.kernel.leaderboard.confinement import Confinement, Fit
from verify.kernel.leaderboard.parting import Parting, check_parting
from verify.kernel.leaderboard.tally import Drops, Metric, Tally, lead_vector
from verify.model.certificate import Certificate
from verify.prove.answer import submit
from verify.prove.leaderboard.leaves import Leaf, decimals
from verify.solvers.arena import Design

BRACKET = ("witness", "bracket")
BRANCHES = (*BRACKET, "branches")


def sample():
    """Here b leads. Three votes or row 10 overturn it, and the tree is a split with two leaves."""
    return json.loads((FROZEN / "certificate-2-leaderboard.json").read_text())


def changed(path, change):
    document = sample()
    parent = reduce(getitem, path[:-1], document)
    parent[path[-1]] = change(parent[path[-1]]) if callable(change) else change
    return document


def with_its_own_claim(document):
    """So that only the proof can be at fault."""
    read = Certificate.from_dict(document)
    return submit(read.input, read.question, (read.kind, read.witness)).claim


def test_the_sample_is_true():
    document = sample()
    assert with_its_own_claim(document)["fragility"]["safe"] == 2
    assert arenas.false_part(document["input"], document["claim"]) is None


@pytest.mark.parametrize(
    ("key", "value", "part"), [("safe", 3, "safe"), ("rows", [1], "rows"), ("votes", [], "votes")]
)
def test_brute_force_notices_a_false_claim(key, value, part):
    document = changed(("claim", "fragility", key), value)
    assert arenas.false_part(document["input"], document["claim"]) == part


@pytest.mark.parametrize(
    ("path", "change"),
    [
        (("fragility", "safe"), 3),
        (("fragility", "enough"), 2),
        (("fragility", "rows"), [11]),
        (("fragility", "rival"), "c"),
        (("fragility", "leader"), "a"),
        (("fragility", "votes"), lambda votes: votes[:1]),
        (("ranking",), ["a", "b", "c"]),
        (("strengths", "b"), {"lower": "0.4", "upper": "0.4"}),
        (("strengths", "b"), {"lower": "0.4", "upper": "0.5"}),
        (("coefficients", "size"), {"lower": "0", "upper": "0"}),
    ],
)
def test_a_forged_claim_is_refused(path, change):
    with pytest.raises(verify.CertificateError, match=rf"claim\.{path[0]}"):
        verify.check(changed(("claim", *path), change))


@pytest.mark.parametrize(
    ("path", "change", "reason"),
    [
        (("question",), lambda asked: asked | {"assume_convex": True}, "only set the digits"),
        (("witness", "tiers"), [[0], [1], [2]], "in order"),
        (("witness", "tiers"), [[1], [0]], "each id once"),
        (("witness", "tiers"), lambda tiers: [tiers[0], [], *tiers[1:]], "each id once"),
        (("witness", "tiers"), lambda tiers: [tiers[0], tiers[2] + tiers[1]], "ids that differ"),
        (("witness", "fit", "theta"), [0, 0, 0, 0], "within reach"),
        (("witness", "fit", "theta"), [0, "1e9000", 0, 0], "curves upward"),
        (("witness", "fit", "theta"), [0, 0, 0], "expected 4 entries"),
        ((*BRACKET, "safe"), 3, "within reach|keep the"),
        ((*BRACKET, "safe"), -1, "negative"),
        (BRANCHES, [], "case open"),
        (BRANCHES, lambda tree: tree[:2], "case open"),
        (BRANCHES, lambda tree: [*tree, tree[-1]], "after the last"),
        (BRANCHES, lambda tree: tree[2:], "within reach|keep the"),
        (BRANCHES, lambda tree: [tree[0] | tree[1], *tree[1:]], "either a split or a leaf"),
        (BRANCHES, [{}], "either a split or a leaf"),
        ((*BRANCHES, 0, "split"), [5, 0], "may be dropped"),
        ((*BRANCHES, 0, "split"), [5, 3], "may be dropped"),
        ((*BRANCHES, 0, "split"), [-1, 1], "at least 0"),
        ((*BRANCHES, 2, "partings"), [], "keep the leader"),
        ((*BRANCHES, 2, "partings"), lambda found: found * 2, "different ids"),
        ((*BRANCHES, 2, "partings", 0, "rival"), -3, "different ids"),
        ((*BRANCHES, 2, "partings", 0, "level"), [0, 1, 2, 0], "one strength"),
        ((*BRANCHES, 2, "partings", 0, "probe"), [0, 0, 0, 0], "keep the rival"),
        ((*BRANCHES, 2, "fit", "reach"), lambda old: ["1/100"] * len(old), "within reach"),
        ((*BRANCHES, 2, "fit", "reach"), lambda old: [0, *old[1:]], "positive"),
        ((*BRANCHES, 2, "fit", "reach"), lambda old: old[1:], "entries"),
        ((*BRACKET, "by_rows", "rows"), [], "within reach"),
        ((*BRACKET, "by_rows", "rows"), [10, 10], "different rows"),
        ((*BRACKET, "by_rows", "rows"), [10, 99], "different rows"),
        ((*BRACKET, "by_rows", "rival"), 2, "overtake"),
        ((*BRACKET, "by_rows", "rival"), -3, "at least 0"),
        ((*BRACKET, "by_rows"), lambda old: old | {"votes": [[0, 1]]}, "only whole rows"),
        ((*BRACKET, "by_votes"), lambda old: old | {"rows": [1]}, "only single votes"),
        ((*BRACKET, "by_votes", "votes"), [[0, -1]], "that the batch has"),
        ((*BRACKET, "by_votes", "votes"), [[0, 99]], "that the batch has"),
        ((*BRACKET, "by_votes", "votes"), [[-1, 1]], "at least 0"),
        (("input", "batches", 0, 4), [40], "within reach"),
    ],
)
def test_a_forged_proof_is_refused(path, change, reason):
    with pytest.raises(verify.CertificateError, match=reason):
        with_its_own_claim(changed(path, change))


def test_a_shared_first_place_has_no_fragility():
    even = verify.to_dict(verify.rank({"winner": ["a", "b"], "loser": ["b", "a"]}).certificate)
    even["witness"]["bracket"] = {"safe": 0, "branches": [{"fit": even["witness"]["fit"]}]}
    with pytest.raises(verify.CertificateError, match="sole leader"):
        with_its_own_claim(even)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (("ids",), ["a", "a", "c"]),
        (("matchups", 0, 1), 3),
        (("matchups", 0, 2), []),
        (("batches", 0, 0), 99),
        (("batches", 0, 1), "3/2"),
        (("batches", 0, 2), 0),
        (("batches", 0, 4), [0]),
        (("batches", 0, 4), [1, 1]),
    ],
)
def test_a_malformed_arena_is_bad_input(path, value):
    with pytest.raises(verify.InputError, match=path[0]):
        verify.check(changed(("input", *path), value))


def test_the_top_takes_the_largest_positive_values_up_to_their_caps():
    values = list(map(arb, [1, 5, -2, 3, 9]))
    assert [Drops([], [4, 2, 4, 1, 0], k).top(values) for k in (0, 1, 4, 99)] == [0, 5, 14, 17]
    with pytest.raises(verify.CertificateError, match="finite"):
        Drops([], [1, 1], 1).top([arb(1), arb.nan()])


def test_an_invertible_matrix_that_is_not_definite_is_no_metric():
    tally = Tally(verify.check(sample()).arena)
    factors = [arb(1)] * len(tally.vectors)
    assert Metric(tally, factors, [0]).square(lead_vector(0, 1)) > 0
    with pytest.raises(verify.CertificateError, match="curves upward"):
        Metric(tally, [arb(-4), *factors[1:]], [0])


class Case:
    """A table, with a fit and a reach that serve for ``most`` dropped votes."""

    def __init__(self, seed, most):
        self.votes = arenas.random_votes(random.Random(seed), list("abc"), 110)
        board = verify.rank(arenas.table_of(self.votes), **arenas.OPTIONS)
        self.ids, self.tally = list(board.arena.ids), Tally(board.arena)
        self.order = list(map(self.ids.index, board.ranking))
        self.theta, self.design = arenas.fitted(self.ids, self.votes), Design(board.arena)
        self.drops = Drops(board.arena.counts, board.arena.counts, most)
        self.leaf = Leaf(self.design, self.drops, self.theta)
        self.floats = self.leaf._confined()
        fit = Fit(decimals(self.theta), decimals(self.floats.reach))
        self.near = Confinement(self.tally, self.drops, fit)


@pytest.mark.parametrize("seed", range(3))
def test_no_drop_moves_a_lead_past_its_bound_and_some_come_near(seed):
    with ctx.workprec(128):
        case = Case(seed, 2)
        shares = []
        for dropped in product(set(case.votes), repeat=2):
            theta = arenas.fitted(case.ids, arenas.without(case.votes, dropped))
            for a, b in ((0, 1), (0, 2), (1, 2)):
                bound = case.near.enclose(lead_vector(a, b), case.near.radius)
                shares.append(abs(theta[a] - theta[b] - float(bound.mid())) / float(bound.rad()))
    assert 0.7 < max(shares) < 1


def test_partings_hold_only_where_no_drop_ties_and_agree_with_the_floats():
    seen = set()
    for seed, most in product(range(12), (1, 2, 3)):
        with ctx.workprec(128):
            case = Case(seed, most)
            (leader, rival, _), design = case.order, case.design
            kept = arenas.keeps(case.ids, case.votes, case.ids[leader], most)
            inverse = design.inverse(design.counts * design.derivatives(case.theta)[1])
            influence = design.influence(case.theta, inverse, leader, rival)
            levels = case.leaf._levels(influence, leader, rival)
            for (level, direction), size in product(levels, np.geomspace(0.05, 20, 8)):
                witness, proved = Parting(rival, decimals(level), decimals(size * direction)), False
                with suppress(verify.CertificateError):
                    check_parting(case.tally, case.drops, case.near, leader, witness)
                    proved = True
                parts = case.leaf._parts(case.floats, level, size * direction, [leader, rival])
                assert proved == parts, (seed, most, size)
                seen.add((kept, proved))
    assert seen == {(True, True), (True, False), (False, False)}
