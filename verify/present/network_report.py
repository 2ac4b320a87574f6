"""What is certified about networks, in words and as a proposition."""

from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction

from verify.formats.documents import number_form
from verify.formats.titles import AXIOM_WORDS
from verify.formats.written import wrapped
from verify.present.blocks import Block, Line, Math, Proposition, joined, plain_text
from verify.present.instance_tables import instance_tables
from verify.present.numerals import rounded
from verify.present.text import brief, counted, shown
from verify.results.networks import NetworkResult


def network_sentences(result: NetworkResult) -> list[str]:
    return list(map(plain_text, _lines(result)))


def _lines(result: NetworkResult) -> list[Line]:
    question, digits = result.question, len(str(result.copies)) + 6
    widths = ", ".join(map(str, question["widths"]))
    shape = f"hidden width{'s' * bool(question['widths'][1:])} {widths}"
    size = f"{result.copies:,} copies of the base ({result.candidate_count:,} candidates)"
    inverted = " or ".join(f"{brief(b)} above {brief(a)}" for a, b in result.pairs)
    against = "every voter" if question["axiom"] == "po" else "the majority"
    bar = rounded(result.bar, digits, ROUND_FLOOR)
    breakpoints = counted(question["breakpoints"], "breakpoint")
    step, bend = _vector(result.step), _vector(result.bend)
    findings = (
        f"{AXIOM_WORDS[question['axiom']].title} is violated on {size}, by every network of "
        f"{shape} whose loss is less than {rounded(result.slack, 4, ROUND_FLOOR)} above the "
        "infimum.",
        f"Every network of that shape with a loss below {bar} puts {inverted} in some copy, "
        f"against {against}.",
        f"Some network has a loss of at most {rounded(result.reached, digits, ROUND_CEILING)}. "
        f"Every optimal one inverts at least {counted(result.inverted_at_least, 'pair')}.",
    )
    move = Math(f"i\\,{step} + i^2\\,{bend}", f"i*{step} + i^2*{bend}")
    terms = (
        "Networks have biases, a linear output and any skip connections. Their activation is "
        f"continuous, not constant, and piecewise linear with at most {breakpoints}, as ReLU is. "
        f"The loss is {shown(result.base.rule.loss)}, summed over all pairs, with no penalty."
    )
    copy: Line = ["Copy ", Math.of("i"), " is the base moved by ", move, ", counting from 0."]
    return [*([text] for text in findings), copy, [terms]]


def _vector(entries: tuple[Fraction, ...]) -> str:
    return f"({', '.join(str(number_form(x)) for x in entries)})"


def describe_network(result: NetworkResult) -> str:
    headline, *rest = ("\n".join(wrapped(text, 0)) for text in network_sentences(result))
    return "\n\n".join(
        [headline, "\n".join(rest[:2]), "\n".join([*rest[2:], "Checked by the kernel."])]
    )


def network_blocks(result: NetworkResult, digits: int, top: int) -> list[Block]:
    opening = "Call the candidates in the table the base, and let the voters compare all copies."
    statement = Proposition(joined([[opening], *_lines(result)], " "))
    return [*instance_tables(result.base, digits, top), statement]
