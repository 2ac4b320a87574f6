"""Results that once said more than was true, or less than a reader needs."""

import json

import pytest

import verify
from support.places import FROZEN
from support.small import instance


def frozen(name):
    return json.loads((FROZEN / f"certificate-2-{name}.json").read_text())


def as_first_format(document, **claim):
    kept = {key: part for key, part in document.items() if key != "order"}
    stated = {k: v for k, v in (document["claim"] | claim).items() if v is not None}
    return kept | {"format": "axiomcert-certificate/1", "claim": stated}


def test_a_verdict_that_needs_the_tie_break_says_so():
    result = verify.certify(frozen("tied")["input"], "majority-consistency")
    assert (result.verdict, result.tied_pairs) == ("holds", (("a", "b"),))
    assert "priority" in str(result).splitlines()[0]
    assert "priority" not in str(verify.certify(instance(2, "ab2 ba", "ab"), "po-ranking"))


@pytest.mark.parametrize(
    ("name", "key"), [("tied", "tied_pairs"), ("cases-no-minimiser", "no_minimiser_cases")]
)
def test_only_the_first_format_may_leave_out_a_caveat_and_it_is_still_printed(name, key):
    document = frozen(name)
    older = as_first_format(document, **{key: None})
    assert str(verify.check(older)) == str(verify.check(document))
    with pytest.raises(verify.CertificateError, match=key):
        verify.check(document | {"claim": older["claim"]})


def test_a_released_claim_of_vacuous_is_refused_where_the_axiom_holds():
    document = frozen("cases-face")
    assert document["claim"]["verdict"] == "holds"
    with pytest.raises(verify.CertificateError, match="verdict"):
        verify.check(as_first_format(document, verdict="vacuous", demanded_count=0))
    fewer = verify.check(as_first_format(document, demanded_count=1))
    assert fewer.demanded_count == document["claim"]["demanded_count"] == 3
    with pytest.raises(verify.CertificateError, match="demanded_count"):
        verify.check(as_first_format(document, demanded_count=4))


def test_a_repair_is_judged_on_the_original_demands():
    repair = verify.repair("ge-six", "po-counts", method="length")
    assert verify.certify(repair.instance, "po-counts").verdict == "vacuous"
    assert (repair.outcome, repair.before.verdict, repair.result.verdict) == (
        "unchanged",
        "holds",
        "holds",
    )
    assert repair.result.demanded_count == repair.before.demanded_count == 1
    assert str(repair).startswith("It held before.")


def test_a_part_of_the_voters_that_a_rule_refuses_leaves_the_case_open():
    result = verify.certify(instance([0, 1, 2], "ab cb", "ba", name="lcpo"), "separability-pair")
    assert result.verdict == "undecided"
    assert "voters 1 against 2" in result.info["reason"]


def test_a_demand_that_the_loss_leaves_out_is_decided():
    votes = instance(2, "ab3", "ba", "ba", name="majority-loss", ridge=1)
    assert verify.certify(votes, "pmc-counts").verdict == "violated"


def test_a_rule_that_ranks_names_its_tie_break():
    assert "by priority" in str(verify.certify("four-candidates", rule="kemeny"))


def test_a_released_claim_of_vacuous_that_its_witness_leaves_open_names_the_remedy():
    document = frozen("cases-face")
    document["witness"]["cases"] = [None]
    with pytest.raises(verify.CertificateError, match="certify the instance again"):
        verify.check(as_first_format(document, verdict="vacuous", demanded_count=0))
