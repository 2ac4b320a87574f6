"""A result as a passage of a paper: definitions, data, a proposition and its proof."""

from verify.present.blocks import Block, Paragraph, Proposition
from verify.present.claim_tables import claim_blocks
from verify.present.gap_terms import GapTerms
from verify.present.instance_tables import instance_tables
from verify.present.printed_proof import printed_proof
from verify.present.setting import setting
from verify.present.views import Shown, blocks_of, sentences
from verify.results.verdicts import Result

_BY_COMPUTER = Paragraph(
    ["By computer: axiomcert checks a certificate of this, in exact and interval arithmetic."],
    is_proof=True,
)
_SETTLED = "Rule: "  # The definitions say what this sentence does.


def passage(shown: Shown, gap: GapTerms | None, digits: int, top: int) -> list[Block | Paragraph]:
    if not isinstance(shown, Result) or shown.certificate is None:
        return _with_proof(blocks_of(shown, digits, top))
    stated = [x for x in sentences(shown) if not x.startswith(_SETTLED)]
    return [
        setting(shown.instance, shown.question, top),
        *instance_tables(shown.instance, digits, top),
        *(printed_proof(gap) if gap else ()),
        *_with_proof(claim_blocks(shown.certificate, stated, digits, top)),
    ]


def _with_proof(blocks: list[Block]) -> list[Block | Paragraph]:
    proved: list[Block | Paragraph] = []
    for block in blocks:
        proved += [block, _BY_COMPUTER] if isinstance(block, Proposition) else [block]
    return proved
