"""Try to make axiomcert certify something false, crash or hang (docs/trust.md).

Each case depends only on the campaign, the seed and its number. It is a generator that yields
what it is about to try, and then a topic and an outcome.
"""

import argparse
import json
import logging
import random
import signal
import sys
import time
from collections import Counter
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from traceback import extract_tb

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))  # For its support package.

CAMPAIGNS = {
    "instances": "instance_case",
    "certificates": "certificate_case",
    "parsers": "parser_case",
    "floats": "float_case",
}


class OutOfTime(BaseException):
    """Not an Exception, so that the code under test cannot swallow it."""


@contextmanager
def deadline(seconds):
    """In processor time, so that a busy machine is no finding."""

    def stop(*_):
        raise OutOfTime

    before = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


def run_case(campaign, seed, number, seconds=20):
    """The topic, the outcome, and what was tried."""
    make = getattr(import_module(f"campaign_{campaign}"), CAMPAIGNS[campaign])
    case, tried = make(random.Random(f"{campaign} {seed} {number}")), None
    try:
        with deadline(seconds):
            tried = next(case)
            return *next(case), tried
    except OutOfTime as stop:
        if any(
            Path(frame.filename).name == "oracle.py" for frame in extract_tb(stop.__traceback__)
        ):
            return "any", "not compared: the oracle ran out of time", tried
        return "any", "FINDING: out of time", tried
    except Exception as error:  # noqa: BLE001
        return "any", f"FINDING: {type(error).__name__}: {str(error)[:200]}", tried


def run(campaign, count, seed, state=None):
    """Run the cases below ``count``. A ``state`` file keeps the tally, and resumes it."""
    tally = {"campaign": campaign, "seed": seed, "done": 0, "seconds": 0, "findings": []}
    if state and state.exists():
        tally = json.loads(state.read_text())
        if (tally["campaign"], tally["seed"]) != (campaign, seed):
            raise SystemExit(f"{state} belongs to another campaign or seed")
    outcomes = tally["outcomes"] = Counter(tally.get("outcomes", {}))
    topics = tally["topics"] = Counter(tally.get("topics", {}))
    for number in range(tally["done"], count):
        started = time.process_time()
        topic, outcome, tried = run_case(campaign, seed, number)
        outcomes[outcome] += 1
        topics[topic] += 1
        if outcome.startswith("FINDING"):
            tally["findings"].append({"number": number, "outcome": outcome, "tried": tried})
        tally["done"] += 1
        tally["seconds"] += time.process_time() - started
        if state and (tally["done"] % 200 == 0 or tally["done"] == count):
            (draft := state.with_suffix(".draft")).write_text(json.dumps(tally, default=repr))
            draft.replace(state)
    return tally


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("campaign", choices=CAMPAIGNS)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--state", type=Path, help="a file that keeps the tally, to resume from")
    logging.getLogger("verify").addHandler(logging.NullHandler())  # Readers' notes are no finding.
    tally = run(**vars(parser.parse_args(arguments)))
    for table in ("topics", "outcomes"):
        print(*(f"{n:9,}  {key}" for key, n in sorted(tally[table].items())), "", sep="\n")
    for finding in tally["findings"]:
        print(json.dumps(finding, default=repr))
    print(f"{tally['done']:,} cases in {tally['seconds']:.0f} s, {len(tally['findings'])} findings")
    return bool(tally["findings"])


if __name__ == "__main__":
    sys.exit(main())
