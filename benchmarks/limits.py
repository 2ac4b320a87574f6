"""An input past each stated limit must end cleanly, and name the limit, within the caps."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

import verify
from capped import run_capped
from timing import heading, row
from verify.model import limits


def _instance(
    candidates: object = None, voters: object = None, **rule: object
) -> dict[str, object]:
    return {
        "format": "axiomcert-instance/1",
        "candidates": {"a": [0], "b": [1]} if candidates is None else candidates,
        "voters": voters or [{"direction": [1]}],
        "rule": rule,
    }


def _at(coordinate: str) -> dict[str, object]:
    return _instance({"a": [0], "b": [coordinate]})


def _ine(rows: list[list[int]]) -> str:
    body = "\n".join(" ".join(map(str, entries)) for entries in rows)
    return f"H-representation\nbegin\n{len(rows)} {len(rows[0])} integer\n{body}\nend\n"


def _simplex(size: int) -> list[list[int]]:
    return [[1] + [-1] * size, *np.eye(size, size + 1, 1, dtype=int).tolist()]


def _cube(size: int) -> list[list[int]]:
    return [[1, *axis] for side in (1, -1) for axis in (side * np.eye(size, dtype=int)).tolist()]


def _proof(name: str, **changes: dict[str, object]) -> dict[str, object]:
    document = verify.to_dict(verify.check(name).certificate)
    return document | {key: document[key] | part for key, part in changes.items()}


def _cases() -> Iterator[tuple[str, str, object]]:
    """The limit's name, a command, and the content of its file."""
    random, certify = np.random.default_rng(0), "certify in.json"

    def line(count: int, width: int = 1) -> dict[str, list[int]]:
        return {f"c{i}": [i] * width for i in range(count)}

    def panel(count: int, width: int) -> list[dict[str, object]]:
        return [{"direction": v} for v in random.integers(-50, 99, (count, width)).tolist()]

    def ballots(count: int, size: int) -> dict[str, object]:
        voters = [{"ranking": random.permutation(list(line(size))).tolist()} for _ in range(count)]
        return _instance(line(size, 0), voters, degree="free", name="kemeny")

    silent = [{"comparisons": []}]
    yield "FILE_BYTES", certify, 2**30 + 1
    yield "ARRAY_BYTES", "import pairs --chosen in.npy --rejected in.npy -o out.json", 2**32 + 1
    yield "JSON_NESTING", "check in.json", "[" * 10**6
    yield "DIGITS", certify, _at("1" * 100_001)
    yield "EXPONENT", certify, _at("1e10001")
    yield "FORMULA_TOKENS", certify, _at("+".join("1" * 10**5))
    yield "FORMULA_NESTING", certify, _at("sin(" * 101 + "1" + ")" * 101)
    yield "FORMULA_POWER", certify, _at("pi^201")
    sums = [
        "+".join(f"{function}({k})" for k in range(2, 26)) for function in ("sin", "cos", "log")
    ]
    yield "FORMULA_TERMS", certify, _at("*".join(f"({terms})" for terms in sums))
    yield "FORMULA_WORK", certify, _at("+".join(["(pi+sin(1)+cos(2))^20"] * 40))
    yield "DEGREE", certify, _instance(degree=101)
    yield "MONOMIALS", certify, _instance(line(2, 10), silent, degree=10)
    yield "MATRIX_CELLS", certify, _instance(line(10_000, 2), silent, degree=100)
    yield "MATRIX_DIGITS", certify, _instance({"a": ["9" * 9_000] * 2}, silent, degree=100)
    yield "COMPARISONS", certify, _instance(line(7_000))
    yield "ALTERNATIVES", "certify in.soi", "# NUMBER ALTERNATIVES: 1000001\n1: 1,2\n"
    yield "UNMENTIONED", "certify in.soi", "# NUMBER ALTERNATIVES: 999999\n1: 1,2\n"
    yield "REGION_FEATURES", "region in.ine", _ine([[1] * 1_002])
    yield "VERTICES", "region in.ine --only vertices --max-vertices 100000", _ine(_cube(17))
    digits = random.integers(0, 10, (60, 8, 300)).astype(str)
    wide = [[10**301, *(int("".join(x)) - 5 * 10**299 for x in entries)] for entries in digits]
    yield "VERTEX_WORK", "region in.ine --only vertices --max-vertices 100000", _ine(wide)
    yield "FACES", "region in.ine --only volume", _ine(_cube(14))
    yield "VOLUME_DIMENSION", "region in.ine --only volume", _ine(_simplex(101))
    uniform = "certify in.json --data uniform"
    yield "UNIFORM_CELLS", uniform, _instance({}, panel(1_001, 1_000))
    yield (
        "UNIFORM_LENGTH",
        "check in.json",
        _proof("axioms.theorem-5.2", witness={"theta": [10**7, 1]}),
    )
    yield "ACCURACY", "check in.json", _proof("axioms.theorem-5.2", witness={"accuracy": 1_025})
    yield (
        "CELLS",
        f"{uniform} --axiom pmc",
        _instance({}, [{"direction": [1, k], "weight": k + 1} for k in range(1_000)]),
    )
    yield "KEMENY_CANDIDATES", certify, ballots(3, 101)
    yield "KEMENY_STEPS", certify, ballots(5, 30)
    same = _instance(line(2), [{"direction": [1]}] * 13, name="lcpo")
    yield "CASES", f"{certify} --axiom separability-ranking", same
    yield "SEARCH_MONOMIALS", "search --degree 40 -o out.json", ""
    yield "RESULT_DIGITS", "fit four-candidates --digits 1001", ""
    yield "PRECISION", "check in.json", _proof("four-candidates", witness={"precision": 32_769})
    large = _instance(line(1_500)) | {"name": None}
    yield (
        "WORK",
        "check in.json",
        _proof("four-candidates", input=large, witness={"precision": 32_768}),
    )


def report(only: Sequence[str] | None = None) -> None:
    heading("limits", ["Limit", "Status", "Seconds", "Peak MB", "Named"])
    untried = {name for name, x in vars(limits).items() if isinstance(x, limits.Limit)}
    for name, command, content in _cases():
        untried.remove(name)
        if only is None or name in only:
            run, limit = run_capped(command, content), getattr(limits, name)
            named = re.search(rf"(limit of|first) {limit.most:,} ", run.output)
            row(
                limit.what,
                run.status,
                run.seconds,
                run.megabytes,
                "yes" if named else repr(run.output[-200:]),
            )
    if untried:
        raise SystemExit(f"no case for {', '.join(sorted(untried))}")
