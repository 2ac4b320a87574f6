"""Any question about an instance, passed to the method that fits it."""

from verify.kernel.check import special_kind
from verify.model.instance import Instance
from verify.model.question import Question
from verify.prove.decide import Decision, decide


def answer(
    instance: Instance, question: Question, *, all_rewards: bool, most_bits: int | None = None
) -> Decision:
    special_kind(question)  # It refuses terms that do not go together.
    if question.for_all is not None:
        from verify.prove.ranges import decide_range  # Loaded late, for a quick start.

        return decide_range(instance, question, question.for_all)
    if question.data == "uniform":
        from verify.prove.uniform import decide_uniform

        return decide_uniform(instance, question)
    return decide(instance, question, all_rewards=all_rewards, most_bits=most_bits)
