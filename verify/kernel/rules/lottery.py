"""The rule of maximal lotteries. It has no reward, so ``kernel.lottery`` checks it by itself."""

from typing import NoReturn

from verify.kernel.rules import Method
from verify.model.errors import InputError

NAME = "maximal-lottery"


def refuse(*_: object) -> NoReturn:
    raise InputError(
        "rule.name",
        f"{NAME} gives a lottery, and this needs a reward; choose another rule, or use 'fit', "
        "or 'certify' with po or dominance and no further terms",
    )


RULE = Method(weights=refuse)  # So nothing that is about rewards can be set up with it.
