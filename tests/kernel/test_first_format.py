"""Released claims may say less than the kernel finds today, and never more."""

from support.small import instance
from verify.kernel.door import Door
from verify.kernel.first_format import reconcile
from verify.model.certificate import FIRST_FORMAT, Certificate


def exact(theta):
    witness = {"precision": 128, "theta": theta.split(), "multiplier": 0, "kinks": []}
    return ["stationary/1", witness]


def test_a_released_undecided_claim_stands_where_an_early_case_is_now_seen_to_fail():
    """The first candidate is compared with nobody, which left every margin open."""
    given = instance(4, "cd5", "bc2 cb dc2 cd", "bc2 cb db7", loss="squared")
    cases = [
        [exact("0 0 1/2 -1/2"), exact("0 -19/81 -25/81 44/81")],
        [exact("0 7/18 1/18 -4/9"), exact("0 -2/9 -5/9 7/9")],
        [exact("0 -94/213 80/213 14/213"), exact("0 1/9 -2/9 1/9")],
    ]
    witness = {"own": exact("0 -56/219 25/219 31/219"), "cases": cases}
    for count in (0, 9):
        claim = {"verdict": "undecided", "demanded_count": count, "violation_count": 0}
        claim |= {"violations": [], "undecided_pairs": [], "assumptions": []}
        parts = given, {"axiom": "separability-pair"}, claim, witness
        checked = Door().check(Certificate("cases/1", *parts, FIRST_FORMAT))
        assert (checked.claim["verdict"], checked.claim["demanded_count"]) == ("undecided", 1)


def test_a_released_violation_keeps_the_pairs_that_it_listed():
    first, second = ({"winner": a, "loser": "z", "margin": 0} for a in "ab")
    found = {"verdict": "violated", "demanded_count": 4, "violations": [first, second]}
    kept, _ = reconcile("cases/1", found, found | {"violations": [second]})
    assert (kept["violation_count"], kept["violations"]) == (1, [second])
