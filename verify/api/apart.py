"""A call in a fresh process, which is ended when its time is up.

Nothing less would hold: one step of FLINT or of a solver can take minutes, and heeds no signal.
A fork would be quicker, but is unsafe beside the threads of BLAS and HiGHS.
"""

import io
import logging
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import IO, Any

import cloudpickle

from verify.api.files import origin
from verify.api.timing import LISTENER, Deadline, Listener
from verify.formats.reading import STANDARD, is_standard_input, read_data
from verify.model.errors import AxiomcertError, InputError, UndecidedError
from verify.model.npy import IN_MEMORY

# The other process takes this very copy of the package, whatever its folder holds.
_START = (
    "import sys; sys.path.insert(0, sys.argv[1]); import verify; sys.path[:] = sys.argv[2:]; "
    "from verify.api.apart import serve; serve()"
)
_SPARE_SECONDS = 5
_LABELS = ("first", "second", "tie", "skip")  # For these, "-" is not standard input.


def call_apart(
    function: Callable[..., Any],
    given: Sequence[object],
    named: Mapping[str, object],
    end: Deadline,
) -> Any:
    """A public function's result, or else the last answer that it gave to ``so_far``."""
    if monotonic() >= end.last:
        raise UndecidedError("the time ran out")
    files = *given, *(x for name, x in named.items() if name not in _LABELS)
    piped = any(is_standard_input(Path(origin(x))) for x in files)
    try:
        call = cloudpickle.dumps((function, given, named))
    except (pickle.PicklingError, TypeError) as error:
        reason = f"needs arguments that can be sent to another process ({error})"
        raise InputError("the option time", reason) from None
    # The JSON form of an instance only names its arrays.
    arrays = [array for digest, array in list(IN_MEMORY.items()) if digest.encode() in call]
    job = call, arrays, read_data(STANDARD) if piped else b"", end.last - monotonic()
    home, messages = Path(__file__).parents[2], queue.SimpleQueue[bytes]()
    process = subprocess.Popen(
        [sys.executable, "-P", "-c", _START, home, *map(str, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        close_fds=False,  # An input may be a pipe of the shell's, such as /dev/fd/63.
        start_new_session=True,  # Ctrl-C is for this process to deal with.
    )
    courier = threading.Thread(target=_carry, args=(job, process, messages), daemon=True)
    try:
        courier.start()
        return _outcome(messages, end, process)
    finally:
        process.kill()
        courier.join()
        with suppress(BrokenPipeError), process:
            pass  # This closes the pipes, and waits.


def _carry(job: object, process: Any, messages: "queue.SimpleQueue[bytes]") -> None:
    try:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            _send(process.stdin, job)
            while True:
                messages.put(pickle.load(process.stdout))
    finally:
        messages.put(pickle.dumps(("ended", None)))


def _send(stream: IO[bytes], value: object) -> None:
    pickle.dump(value, stream)
    stream.flush()


def _outcome(messages: "queue.SimpleQueue[bytes]", end: Deadline, process: Any) -> Any:
    best = None
    while (left := (end.last if best is None else end.at) - monotonic()) > 0:
        try:
            kind, value = pickle.loads(messages.get(timeout=min(left, 1)))
        except queue.Empty:
            continue
        if kind == "returned":
            return value
        if kind == "raised":
            raise value
        if kind == "ended":
            status = f"status {process.wait()}"
            raise UndecidedError(f"the work's process died ({status}), perhaps for lack of memory")
        if kind == "started":
            end = end.once_started() if end.at_least else end
        elif kind == "so far":
            best = value
        else:
            logging.getLogger(value[0]).log(value[1], "%s", value[2])
    if best is None:
        raise UndecidedError("the time ran out")
    return best


class _Forwarder(logging.Handler):
    def __init__(self, stream: IO[bytes]) -> None:
        super().__init__()
        self._stream = stream

    def tell(self, kind: str, value: object) -> None:
        _send(self._stream, cloudpickle.dumps((kind, value)))

    def emit(self, record: logging.LogRecord) -> None:
        self.tell("logged", (record.name, record.levelno, record.getMessage()))


def _end_with_caller() -> None:
    os.read(0, 1)
    os._exit(1)


def serve() -> None:
    """The other process: take one call from standard input, and answer on standard output."""
    caller = _Forwarder(os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)  # Whatever a library prints must not get among the answers.
    try:
        call, arrays, piped, seconds = pickle.load(sys.stdin.buffer)
        IN_MEMORY.update({array.sha256: array for array in arrays})
        threading.Thread(target=_end_with_caller, daemon=True).start()
        if hasattr(signal, "alarm"):  # That thread cannot run during a step of FLINT.
            signal.alarm(max(0, int(seconds)) + _SPARE_SECONDS)
        sys.stdin = io.TextIOWrapper(io.BytesIO(piped))
        logger = logging.getLogger("verify")
        logger.addHandler(caller)
        logger.setLevel(logging.INFO)
        wrapper, given, named = pickle.loads(call)
        function = wrapper.__wrapped__
        caller.tell("started", None)
        LISTENER.set(Listener(function, lambda answer: caller.tell("so far", answer)))
        result = function(*given, **named)
        sys.stdout.flush()
        caller.tell("returned", result)
    except Exception as error:  # noqa: BLE001  (the caller raises it)
        if not isinstance(error, AxiomcertError):
            error.add_note(f"In the process that did the work:\n{traceback.format_exc()}")
        with suppress(BrokenPipeError):
            caller.tell("raised", error)
    os._exit(0)
