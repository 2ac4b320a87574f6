"""One command in a process of its own, under a cap on memory and on processor time."""

import json
import os
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

MOST_BYTES, MOST_SECONDS = 4 * 2**30, 300


class Run(NamedTuple):
    status: int
    seconds: float
    megabytes: int
    output: str


def _cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))


def run_capped(command: str, content: object = "") -> Run:
    """The command's word that starts with "in." is a file: text, JSON, or so many zero bytes."""
    with TemporaryDirectory() as folder:
        for name in (word for word in command.split() if word.startswith("in.")):
            with Path(folder, name).open("w", encoding="utf-8") as file:
                if isinstance(content, int):
                    file.truncate(content)
                else:
                    file.write(content if isinstance(content, str) else json.dumps(content))
        process = subprocess.Popen(
            [sys.executable, "-m", "verify", *command.split()],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            preexec_fn=_cap,  # noqa: PLW1509  (no threads run here)
        )
        with process.stdout:
            output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    return Run(process.returncode, usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024, output)
