"""Running tasks here or on Dask, with results in order, a deadline, and a file to resume from."""

import json
import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import Any, Self

from verify.formats.reading import read_json
from verify.formats.writing import write_whole
from verify.model import fields
from verify.model.errors import AxiomcertError, InputError, within
from verify.solvers.threads import one_thread

_log = logging.getLogger(__name__)
FORMAT = "axiomcert-progress/1"
_SECONDS_BETWEEN_SAVES = 2.0
_CONNECT_SECONDS = 5
_START_SECONDS = 6  # With less time left, starting and stopping workers would only overrun it.
_alone = threading.Lock()

Task = Callable[..., dict[str, Any]]


class OutOfTimeError(AxiomcertError):
    """The deadline has passed."""


def _run(function: Task, arguments: tuple[Any, ...]) -> dict[str, Any]:
    with _alone, one_thread():  # python-flint's precision is shared by a worker's threads.
        return function(*arguments)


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
        from distributed import Client, LocalCluster  # Slow to import.

        _log.info("Starting the workers")
        place = self._scheduler or self._stack.enter_context(
            LocalCluster(
                n_workers=self._count,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
                silence_logs=logging.CRITICAL,
            )
        )
        try:
            return self._stack.enter_context(
                Client(place, timeout=_CONNECT_SECONDS, set_as_default=False)
            )
        except (OSError, ValueError) as error:
            raise InputError("the option scheduler", f"cannot be reached ({error})") from None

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
                room = 4 * max(self._count, len(client.nthreads()), 1) - len(running)
                running += (
                    client.submit(_run, function, task, pure=False)
                    for task in islice(waiting, max(room, 0))
                )
            if running:
                try:
                    result = running.popleft().result(timeout=self.seconds_left())
                except TimeoutError:
                    raise OutOfTimeError from None
            elif (task := next(waiting, None)) is not None:
                result = _run(function, task)
            else:
                return
            self._done.append(result)
            self._given += 1
            if time.monotonic() > self._saved_at + _SECONDS_BETWEEN_SAVES:
                self._save()
            yield result
