"""One tensor of a trained model's file, as FILE or FILE:NAME. Nothing is ever unpickled."""

import logging
import os
import re
from collections.abc import Mapping, Sequence
from importlib import import_module
from math import prod
from pathlib import Path
from typing import Any

from verify.formats.matrices import named_arrays
from verify.formats.reading import suffix_of
from verify.model import fields
from verify.model.errors import InputError, quoted

_log = logging.getLogger(__name__)
_NAMED = re.compile(r"(.+?\.(?:safetensors|npz)):(.+)", re.IGNORECASE)
_BIAS = re.compile(r"bias|intercept|^b$", re.IGNORECASE)
_LISTED = 8
_FROM_TORCH = (
    "is a PyTorch pickle, which can run code, so it is never opened; convert it with "
    'safetensors.torch.save_file(torch.load(FILE, weights_only=True), "head.safetensors")'
)
_FROM_PYTHON = (
    "is a Python pickle, which can run code, so it is never opened; where the model was "
    'trained, save its weights, as with numpy.save("head.npy", model.coef_)'
)
_PICKLES = {
    **dict.fromkeys((".pt", ".pth", ".ckpt", ".bin"), _FROM_TORCH),
    **dict.fromkeys((".pkl", ".pickle", ".joblib"), _FROM_PYTHON),
}
TENSOR_SUFFIXES = (".safetensors", ".npz", ".npy", *_PICKLES)


def file_and_tensor(given: str | os.PathLike[str]) -> tuple[Path, str | None]:
    """A file that has the whole name comes first.

    >>> file_and_tensor("model.safetensors:score.weight")[1]
    'score.weight'
    """
    named = None if os.path.exists(given) else _NAMED.fullmatch(os.fspath(given))
    return (Path(named[1]), named[2]) if named else (Path(given), None)


def read_tensor(path: Path, name: str | None, what: str, size: int) -> Any:
    """``size`` numbers, which are ``what``: "rewards" or "coefficients"."""
    if (suffix := suffix_of(path)) in _PICKLES:
        raise InputError("", _PICKLES[suffix])
    if suffix == ".safetensors":
        return _from_safetensors(path, name, what, size)
    arrays = named_arrays(path)
    return arrays[_chosen({key: x.shape for key, x in arrays.items()}, name, what, size)].ravel()


def _from_safetensors(path: Path, name: str | None, what: str, size: int) -> Any:
    """The file is mapped, and only the one tensor is read."""
    from safetensors import SafetensorError, safe_open

    import_module("ml_dtypes")  # It teaches NumPy bfloat16.
    if not os.path.isfile(path) or path.suffix.lower() == ".gz":
        fault = "unpack it first" if os.path.isfile(path) else "no such file"
        raise InputError("", f"cannot be read ({fault})")
    try:
        with safe_open(path, framework="numpy") as file:
            shapes = {key: file.get_slice(key).get_shape() for key in sorted(file.keys())}
            name = _chosen(shapes, name, what, size)
            kind = file.get_slice(name).get_dtype()
            if not re.fullmatch(r"(BF|F|I|U)(16|32|64)|[IU]8", kind):
                raise InputError(quoted(name), f"holds {kind}; convert it to float32")
            tensor = file.get_tensor(name).ravel()
    except (SafetensorError, OSError) as error:
        raise InputError("", f"cannot be read as safetensors ({error})") from None
    return tensor.astype("float32") if kind == "BF16" else tensor  # That changes no value.


def _chosen(shapes: Mapping[str, Sequence[int]], name: str | None, what: str, size: int) -> str:
    """A tensor that merely fits could be a network's last layer, so it is never guessed."""
    fitting = [key for key, shape in shapes.items() if prod(shape) == size == max(shape, default=1)]
    others = [key for key in shapes if key not in fitting]
    has_only_biases = all(prod(shapes[key]) == 1 and _BIAS.search(key) for key in others)
    if name is None and (what in shapes or len(shapes) == 1):
        name = what if what in shapes else next(iter(shapes))
    elif name is None and len(fitting) == 1 and has_only_biases and what == "coefficients":
        name, rest = fitting[0], ", ".join(map(quoted, others))
        _log.warning("Took %s as the head. A bias (%s) changes no margin.", quoted(name), rest)
    if name is None or name not in shapes:
        fault = f"has {len(shapes):,} tensors; name one, as FILE:NAME"
        if name is not None:
            fault = f"has no tensor {quoted(name)}{fields.suggestion(name, shapes)}"
        likeliest = sorted(fitting, key=lambda key: -len(shapes[key]))[:_LISTED]
        listed = ", ".join(map(quoted, likeliest)) + (", ..." if fitting[_LISTED:] else "")
        raise InputError("", f"{fault} (those with {size:,} numbers: {listed or 'none'})")
    if name not in fitting:
        shape = tuple(shapes[name])
        fault = f"has {prod(shape):,} numbers, but {size:,} are needed"
        if sum(length > 1 for length in shape) > 1:
            fault = f"has the shape {shape}, but one row of {size:,} numbers is needed"
        raise InputError(name and quoted(name), fault)
    return name
