import json
import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from verify.cli.main import run

SHARED = Path(__file__).resolve().parents[2] / "shared"

quick = settings(
    derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("quick", quick, max_examples=30)
settings.register_profile("thorough", quick, max_examples=3000, derandomize=False)
settings.load_profile(PROFILE := os.environ.get("HYPOTHESIS_PROFILE", "quick"))
# Tests run side by side, so threads within each only get in the way. NumPy is not loaded yet.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_collection_modifyitems(items):
    """A test marked ``sampled`` runs for its first parameter only, unless the run is thorough."""
    firsts = {}
    for item in items if PROFILE != "thorough" else ():
        if item.get_closest_marker("sampled"):
            firsts.setdefault(item.function, item)
    items[:] = [item for item in items if firsts.get(getattr(item, "function", None), item) is item]


@pytest.fixture(scope="session")
def thorough():
    """Whether to cover every case, where the quick run takes a sample."""
    return PROFILE == "thorough"


@pytest.fixture(scope="session")
def shared():
    """The folder of outside data and reference answers, which is not part of the project."""
    if not SHARED.is_dir():
        pytest.skip("the outside data in ../shared is absent")
    return SHARED


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def refused(self, *words):
        """Whether this is a clean refusal of bad input that mentions all the words."""
        lines = [line for line in self.err.splitlines() if "note:" not in line]
        return (self.status, self.out, len(lines)) == (2, "", 1) and all(
            word in lines[0] for word in words
        )


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs the command in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        status = run([str(argument) for argument in arguments])
        return Run(status, *capsys.readouterr())

    return call
