"""Groups of options that several commands take."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

Command = Callable[..., Any]


def taking(*groups: Callable[..., None]) -> Callable[[Command], Command]:
    """Give a command the parameters of each group too. It finds them in ``context.params``."""

    def decorate(command: Command) -> Command:
        own = inspect.signature(command).parameters
        shared = {k: p for group in groups for k, p in inspect.signature(group).parameters.items()}
        parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in {**own, **shared, **own}.values()]

        @wraps(command)
        def wrapper(**given: object) -> object:
            return command(**{name: given[name] for name in own})

        vars(wrapper)["__signature__"] = inspect.Signature(parameters)
        wrapper.__annotations__ = {p.name: p.annotation for p in parameters}
        return wrapper

    return decorate
