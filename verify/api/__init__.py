"""The public functions and results. ``verify`` lists them, and loads each on first use."""

import sys
from typing import Any

# The trusted base must not know of notebooks, so its classes get their display from here.
_DISPLAYED = {"verify.model.instance": "Instance", "verify.api.regions": "Region"}


def _repr_html_(self: Any) -> str:
    from verify.api.display import as_html

    return as_html(self)


def attach_displays() -> None:
    """Let the classes that are loaded so far show in a notebook."""
    for module, name in _DISPLAYED.items():
        if (kind := getattr(sys.modules.get(module), name, None)) is not None:
            kind._repr_html_ = _repr_html_
