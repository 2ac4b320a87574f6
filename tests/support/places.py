"""The project's folders, and the frozen samples."""

import json
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FROZEN = ROOT / "tests/frozen"


def stored(kind):
    return json.loads((FROZEN / f"certificate-1-{kind}.json").read_text())
