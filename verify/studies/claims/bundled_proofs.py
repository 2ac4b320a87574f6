"""What proofs/ holds: a certificate for each statement, threshold and named counterexample."""

from collections.abc import Iterator

from verify.model.certificate import Certificate
from verify.model.question import Question
from verify.studies.claims.examples import example
from verify.studies.claims.ledger import ALPHAS, DEGREES, run_ledger
from verify.studies.claims.section4 import construction, threshold_proof
from verify.studies.claims.statement import certified, insist

_VIOLATIONS = dict.fromkeys(("four-candidates", "six-candidates", "one-copy", "one-voter"), "po")
_VIOLATIONS |= {f"polynomial-{degree}": "po" for degree in (1, 2, 3)} | {"majority-tie": "pmc"}


def stored_proofs() -> Iterator[tuple[str, Certificate]]:
    for name, axiom in _VIOLATIONS.items():
        yield name, certified(example(name), Question(axiom), "violated")
    for degree in DEGREES:
        case = construction(degree, ALPHAS[0], "bradley-terry")
        yield f"threshold-{degree}", threshold_proof(case)
    for entry in run_ledger((), 2, ALPHAS[0], "bradley-terry"):
        insist(entry.failure is None, f"{entry.id} holds ({entry.failure})")
        yield from entry.certificates().items()
