"""The four axioms that relate several profiles agree with brute force."""

from itertools import islice, permutations

import pytest

import verify
from support import brute_force
from support.brute_force import SEVERAL_PROFILES
from support.elections import RULES, TELLING, asked, documents


def disagreement(result, truth):
    """Only a tie, a choice among outputs or a missing output excuses a result of None."""
    if result is None:
        return None if truth.close or truth.lacks_an_output else "no verdict"
    if result.verdict != truth.verdict:
        return f"{result.verdict}, not {truth.verdict}"
    for v in result.violations:
        if ((v.winner, v.loser), pytest.approx(float(v.margin), abs=1e-7)) not in list(
            truth.failed
        ):
            return f"no case has {v}"
    if result.verdict == "holds" and not truth.close and result.demanded_count != truth.demanded:
        return f"{result.demanded_count} demands, not {truth.demanded}"
    return None


def trials(axiom, rule, certify=verify.certify):
    for document in documents(axiom, rule):
        if brute_force.can_solve(document["rule"]):
            yield asked(document, axiom, certify), brute_force.judged(document, axiom)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("axiom", SEVERAL_PROFILES)
def test_seeded_profiles(axiom, rule, thorough):
    """It goes on until it has met a verdict on some demand."""
    telling = False
    for number, (result, truth) in enumerate(islice(trials(axiom, rule), 400), start=1):
        assert disagreement(result, truth) is None, truth.document
        if result is not None and result.verdict in TELLING:
            assert verify.check(verify.to_dict(result.certificate)) == result
            telling = True
        if telling and number >= (200 if thorough else 2):
            break
    assert telling


@pytest.mark.parametrize("axiom", SEVERAL_PROFILES)
def test_a_lost_voter_is_noticed(axiom):
    def faulty(document, axiom):
        return verify.certify(document | {"voters": document["voters"][1:]}, axiom)

    series = islice(trials(axiom, "squared", faulty), 50)
    assert any(result and disagreement(result, truth) for result, truth in series)


def written(points, *voters, **rule):
    """Points without coordinates get free rewards."""
    return {
        "format": "axiomcert-instance/1",
        "candidates": dict(zip("abcd", points, strict=False)),
        "voters": list(voters),
        "rule": {"name": "loss", "loss": "bradley-terry", "degree": 1 if points[0] else "free"}
        | rule,
    }


def ballot(order, weight=1):
    return {"ranking": list(order), "weight": weight}


def wins(**counts):
    return {"comparisons": [[*pair, count] for pair, count in counts.items()]}


@pytest.mark.parametrize(
    ("axiom", "document"),
    [
        ("monotonicity", written([[0], [1], [3]], wins(ab=1, ba=1, bc=1, cb=2))),
        (
            "winner-monotonicity",
            written(
                [[5, 4], [0, 3], [3, 4], [4, 2]], ballot("abdc"), ballot("abcd", 2), loss="squared"
            ),
        ),
        (
            "winner-monotonicity",
            written(
                [[1, 5], [0, 3], [0, 2], [4, 0]], *(ballot(x, 2) for x in ("adcb", "cbad", "cabd"))
            ),
        ),
        (
            "separability-ranking",
            written(
                [[]] * 4,
                *(ballot("dbac"), ballot("cdba", 2), ballot("dacb"), ballot("dbca")),
                name="leximax-copeland",
            ),
        ),
        (
            "separability-pair",
            written([[]] * 3, wins(ac=6, ca=4, cb=100, bc=1), wins(ac=6, ca=4, ba=100, ab=1)),
        ),
    ],
)
def test_violations_which_random_profiles_seldom_have(axiom, document):
    result = verify.certify(document, axiom)
    assert result.verdict == "violated"
    assert result.violations
    assert disagreement(result, brute_force.judged(document, axiom)) is None


@pytest.mark.parametrize("order", ["".join(order) for order in permutations("abc")])
def test_a_margin_between_undetermined_rewards_can_be_a_premise(order):
    """The second voter leaves a out, and still fixes r(b) - r(c)."""
    document = written([[]] * 3, wins(ab=1, ac=2, bc=3, ca=2, cb=1), wins(bc=1), loss="squared")
    document["candidates"] = {name: [] for name in order}
    assert brute_force.judged(document, "separability-pair").verdict == "holds"
    result = verify.certify(document, "separability-pair")
    assert (result.verdict, verify.check(result.certificate).verdict) == ("holds", "holds")


def test_a_margin_that_is_positive_on_a_whole_face_of_the_hinge_is_a_premise():
    voters = wins(ab=1), wins(ac=3, ab=3, bc=1, cb=2, ca=2) | {"weight": "1/2"}
    document = written([[3, 0], [2, 1], [3, 2]], *voters, loss="hinge")
    assert brute_force.judged(document, "separability-pair").verdict == "holds"
    assert verify.certify(document, "separability-pair").verdict == "holds"


def test_a_case_without_a_minimiser_is_not_passed_over_in_silence():
    """The winner c can move up in the second ballot, and then nobody ever beats it."""
    document = written([[]] * 3, ballot("cab"), ballot("bca"))
    assert brute_force.judged(document, "winner-monotonicity").lacks_an_output
    result = verify.certify(document, "winner-monotonicity")
    assert result.verdict not in TELLING
    assert "minimiser" in str(result)
