"""Running tasks here or on Dask, with results in order, a deadline, and a file to resume from."""

import hashlib
import json
import logging
import multiprocessing
import pickle
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from itertools import islice
from multiprocessing import resource_tracker
from pathlib import Path
from typing import Any, Self

import cloudpickle

from verify.formats.drafts import all_or_none
from verify.formats.reading import read_json
from verify.formats.writing import write_whole
from verify.model import fields
from verify.model.errors import AxiomcertError, InputError, UndecidedError, within
from verify.model.symbolic import TURN
from verify.solvers.threads import one_thread

_log = logging.getLogger(__name__)
FORMAT = "axiomcert-progress/1"
_SECONDS_BETWEEN_SAVES = 2.0
_CONNECT_SECONDS = 5
_START_SECONDS = 6  # With less time left, starting and stopping workers would only overrun it.
_SECONDS_BETWEEN_LOOKS = 0.02

Task = Callable[..., dict[str, Any]]


class OutOfTimeError(AxiomcertError):
    """The deadline has passed."""


def _run(function: Task, arguments: tuple[Any, ...]) -> dict[str, Any]:
    with TURN, one_thread():
        return function(*arguments)


@cache
def release() -> str:
    """A digest of the package's code, since two checkouts may state the same version."""
    home, digest = Path(__file__).parents[1], hashlib.sha256()
    for name in sorted(file.relative_to(home).as_posix() for file in home.rglob("*.py")):
        if not name.startswith("proofs/"):  # Only a wheel has them here.
            digest.update((home / name).read_text(encoding="utf-8").encode())
    return digest.hexdigest()[:12]


def _envoy() -> Callable[[str, bytes], dict[str, Any] | str]:
    """An inner function is sent as code, so it runs on a worker with any version, or none."""

    def run_task(wanted: str, task: bytes) -> dict[str, Any] | str:
        try:
            from verify.hunting.workers import _run, release  # noqa: PLW0406  (on the worker)
        except ImportError:
            return "older, or missing"
        return _run(*pickle.loads(task)) if release() == wanted else release()

    return run_task


@contextmanager
def _deaf_children() -> Iterator[None]:
    """Processes started in the block leave Ctrl-C to this one, and so print no tracebacks."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # Starting it later would lift the mask.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class Workers:
    """``count`` local workers start after ``patience`` seconds, so a quick job needs none.

    ``job`` names the work. Results are saved in ``progress``, and a later run of the same job
    takes them from there, which does not count towards ``seconds``. ``finish`` removes the file.
    """

    def __init__(
        self,
        job: str,
        count: int,
        scheduler: str | None,
        patience: float,
        seconds: float,
        progress: Path | None,
    ) -> None:
        self._job, self._count, self._scheduler, self._progress = job, count, scheduler, progress
        self._saved_at, self._seconds = time.monotonic(), seconds
        self._dask_at, self._deadline = self._saved_at + patience, self._saved_at + seconds
        self._stack, self._client = ExitStack(), None
        self._done, self._given = self._stored(), 0

    def _stored(self) -> list[dict[str, Any]]:
        if self._progress is None or not self._progress.exists():
            return []
        with within(str(self._progress)):
            document = read_json(self._progress)
            keys = fields.record(document, "", ["format", "job", "results"])
            fields.choice(keys["format"], "format", [FORMAT])
            if keys["job"] != self._job:
                other = "another search or version"
                _log.warning("%s is from %s, so this one starts afresh.", self._progress, other)
                return []
            _log.warning("Going on from %s.", self._progress)
            results = fields.sequence(keys["results"], "results")
            return [dict(fields.mapping(result, "results")) for result in results]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._stack:
            self._save()

    def _save(self) -> None:
        self._saved_at = time.monotonic()
        if self._progress is not None and self._done:
            document = {"format": FORMAT, "job": self._job, "results": self._done}
            with all_or_none(at_once=True):
                write_whole(self._progress, json.dumps(document))

    def finish(self) -> None:
        if self._progress is not None:
            self._progress.unlink(missing_ok=True)
        self._progress = None

    def seconds_left(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise OutOfTimeError
        return left

    def _dask(self) -> Any:
        """The client, once it is time for one."""
        worthwhile = self._dask_at <= time.monotonic() < self._deadline - _START_SECONDS
        wanted = self._scheduler or (self._count and worthwhile)
        if self._client is None and wanted:
            self._client = self._connect()
        return self._client

    def _connect(self) -> Any:
        _log.info("Starting the workers")
        place = self._scheduler or self._local_cluster()
        from distributed import Client  # Slow to import.

        try:
            return self._stack.enter_context(
                Client(place, timeout=_CONNECT_SECONDS, set_as_default=False)
            )
        except (OSError, ValueError) as error:
            raise InputError("the option scheduler", f"cannot be reached ({error})") from None

    @_deaf_children()
    def _local_cluster(self) -> Any:
        # Each worker imports the user's script. If that fails, some versions of Dask wait for ever.
        (trial := multiprocessing.get_context("spawn").Process(daemon=True)).start()
        trial.join()
        if trial.exitcode:
            remedy = 'a script must start them under `if __name__ == "__main__":`'
            raise InputError("the option workers", f"they cannot start; {remedy}")
        from distributed import LocalCluster

        cluster = LocalCluster(
            n_workers=self._count,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            # With no dashboard, the scheduler would still serve its status on port 8787.
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            silence_logs=logging.CRITICAL,
        )
        return self._stack.enter_context(cluster)

    def _worker_count(self, client: Any) -> int:
        with suppress(OSError):
            if client.status == "running":
                return len(client.nthreads())
        raise self._lost("the scheduler was lost")

    def _awaited(self, future: Any) -> dict[str, Any]:
        from distributed import KilledWorker

        pause = threading.Condition(TURN)  # It gives up the turn, which a worker here would need.
        with pause:
            while not future.done():
                pause.wait(min(_SECONDS_BETWEEN_LOOKS, self.seconds_left()))
        try:
            result: dict[str, Any] | str = future.result(timeout=self.seconds_left())
        except TimeoutError:
            raise OutOfTimeError from None
        except KilledWorker:
            raise self._lost("workers keep dying on one task, perhaps for lack of memory") from None
        except (CancelledError, OSError):
            raise self._lost("the scheduler was lost") from None
        if isinstance(result, str):
            reason = f"a worker's axiomcert ({result}) is not this one ({release()})"
            raise InputError("the option scheduler", f"{reason}; install the same version on each")
        return result

    def _lost(self, reason: str) -> UndecidedError:
        saved = self._progress and self._done
        return UndecidedError(f"{reason}; the progress is in {self._progress}" if saved else reason)

    def results(self, function: Task, tasks: Iterable[tuple[Any, ...]]) -> Iterator[dict[str, Any]]:
        """Each task's result, in order. Dask runs the tasks of a lost worker again."""
        waiting, running = iter(tasks), deque[Any]()
        for _ in islice(waiting, len(self._done) - self._given):
            self._given += 1
            self._deadline = time.monotonic() + self._seconds
            yield self._done[self._given - 1]
        while True:
            self.seconds_left()
            if (client := self._dask()) is not None:
                room = 4 * max(self._count, self._worker_count(client), 1) - len(running)
                running += (
                    client.submit(
                        _envoy(), release(), cloudpickle.dumps((function, task)), pure=False
                    )
                    for task in islice(waiting, max(room, 0))
                )
            if running:
                result = self._awaited(running.popleft())
            elif (task := next(waiting, None)) is not None:
                result = _run(function, task)
            else:
                return
            self._done.append(result)
            self._given += 1
            if time.monotonic() > self._saved_at + _SECONDS_BETWEEN_SAVES:
                self._save()
            yield result
