"""Ctrl-C ends a command, even where a library does not listen for it."""

import os
import signal
import socket
import threading
from typing import NoReturn

from verify.cli.output import Exit

_SECONDS_TO_NOTICE = 1.0
_SECONDS_TO_END = 10.0

noticed = threading.Event()


def _interrupt(*_: object) -> NoReturn:
    noticed.set()
    raise KeyboardInterrupt


def listen() -> None:
    """Python runs a handler only between its own steps, so a thread hears the signal as well."""
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        return  # It is ignored, as in a background job, or this is the second call.
    signal.signal(signal.SIGINT, _interrupt)
    ends = socket.socketpair()
    ends[1].setblocking(False)
    signal.set_wakeup_fd(ends[1].fileno(), warn_on_full_buffer=False)
    threading.Thread(target=_watch, args=ends, daemon=True).start()


def _watch(heard: socket.socket, _kept_open: socket.socket) -> None:
    while heard.recv(1)[0] != signal.SIGINT or signal.getsignal(signal.SIGINT) is not _interrupt:
        pass  # Another signal, or one that the command has put off.
    if noticed.wait(_SECONDS_TO_NOTICE):
        threading.Event().wait(_SECONDS_TO_END)
    if os.isatty(2):
        os.write(2, b"\x1b[?25h\n")  # The spinner hides the cursor.
    os._exit(Exit.INTERRUPTED)
