"""The thesis's statements come out as they should, and a false witness is refused."""

from fractions import Fraction

import pytest
import sympy
from flint import arb, fmpq

import verify
from verify.studies.claims import thesis_discrete as discrete
from verify.studies.claims import thesis_formulas as stated
from verify.studies.claims import thesis_gaussian as gaussian
from verify.studies.claims.binomials import (
    binomial,
    difference,
    fair_difference,
    gap_to_normal,
    least_hit,
)
from verify.studies.claims.sample_sizes import thesis_size
from verify.studies.claims.statement import proved

HALF = fmpq(1, 2)
STATUSES = {
    "confirmed": "lemma-1 lemma-2 theorem-4.1 eq-4.9 eq-4.12 lemma-5 lemma-6 eq-4.18 lemma-7 "
    "theorem-4.3",
    "corrected": "corollary-1 lemma-3 corollary-3",
    "refuted": "theorem-4.2 domination lemma-4 corollary-2 eq-4.13 eq-4.22 mean-minimax",
}


def test_every_status(cli):
    run = cli("claims", "cppl", "--json")
    assert run.status == 0
    assert {entry["id"]: entry["status"] for entry in run.json} == {
        f"cppl.{name}": status for status, names in STATUSES.items() for name in names.split()
    }
    assert "witness" in {entry["evidence"] for entry in run.json}
    for entry in run.json:
        assert entry["checked_by"] in ("sympy", "argument")
        if entry["evidence"] == "witness":
            assert verify.check(entry["certificate"]).verdict == "holds"


@pytest.mark.parametrize(
    "relations",
    [
        lambda: gaussian.counting_witness(7, fmpq(1, 10), fmpq(1, 20), unit=False),
        lambda: gaussian.counting_witness(33_000, fmpq(2, 5), HALF, unit=True),
        lambda: gaussian.rounds_up_to("pi", 3),
        lambda: gaussian.rounds_up_to("pi", 5),
        lambda: [gaussian.product_overstates(Fraction(0), 3)],
        lambda: [gaussian.hoelder_is_strict(Fraction(1), 2)],
        lambda: gaussian.beaten_by((1, 1, 3)),
        lambda: [discrete.spreads_more(2 * sympy.Symbol("x", real=True), [0], [1])],
        lambda: [discrete.scaling_breaks_it(fmpq(1))],
        lambda: [discrete.arctan_falls_short(2048)],
        lambda: discrete.discrete_witness(100, "(1/2)/(2*pi)", HALF),
    ],
)
def test_a_witness_that_is_none_is_refused(relations):
    with pytest.raises(verify.UndecidedError, match="is false"):
        proved(relations())


@pytest.mark.parametrize("slope", [HALF, fmpq(1), fmpq(3), None])
def test_the_chance_of_a_hit_is_that_of_all_outcomes(slope):
    law = difference(binomial(5, HALF))
    hits = [(a, b) for a in law for b in law if b and a * b >= 0]
    counted = sum(law[a] * law[b] for a, b in hits if slope is None or fmpq(a, b) <= slope)
    found = least_hit(fair_difference(5), slope)
    assert found.overlaps(arb(counted))
    assert found.rad() < 1e-12


def test_the_refuted_sample_size_is_the_one_that_bound_prints():
    k, _ = gaussian.rounded_up(stated.gaussian_size(20158, HALF, HALF))
    assert k == thesis_size(40316, HALF, HALF) == 40314


def test_binomial_values():
    assert discrete.tie_chance(3, HALF) == difference(binomial(3, HALF))[0] == fmpq(5, 16)
    assert gap_to_normal(binomial(4, HALF)).overlaps(arb(3) / 16)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("input", {"relations": [["log(2)", ">", "1"]]}),
        ("input", {"relations": [["sqrt(8)", "<", "2*sqrt(2)"]]}),
        ("input", {"relations": [["log(6)", "<", "log(2) + log(3)"]]}),
        ("input", {"relations": [["1/0", "<", "1"]]}),
        ("claim", {"relation_count": 2}),
        ("claim", {"theorem": "false"}),
        ("question", {"axiom": "po"}),
    ],
)
def test_a_changed_certificate_is_not_accepted(key, value):
    document = verify.to_dict(proved([("sqrt(8)", "=", "2*sqrt(2)")]))
    with pytest.raises(verify.InputError if key == "question" else verify.CertificateError):
        verify.check(document | {key: document[key] | value})
