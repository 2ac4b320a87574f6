"""A few lines of input do not ask for a great deal of work."""

import tracemalloc
from pathlib import Path

import verify
from verify.formats import tables


def test_a_wide_table_reads_each_name_a_few_times(cli, monkeypatch):
    calls, usual = [], tables.column_key
    monkeypatch.setattr(tables, "column_key", lambda name: calls.append(1) or usual(name))
    header = [f"e{i}_{side}" for side in (1, 2) for i in range(300)]
    Path("wide.csv").write_text(f"{','.join(header)},label\n{','.join(map(str, range(600)))},0\n")
    assert cli("import", "pairs", "wide.csv", "-o", "out.json").status == 0
    points = verify.load("out.json").candidates.values()
    assert [x for point in points for x in point] == list(range(600))
    assert len(calls) < 10 * len(header)


def test_a_header_cannot_count_far_more_alternatives_than_the_file_lists(cli):
    Path("many.soi").write_text("# NUMBER ALTERNATIVES: 100003\n1: 1,2\n")
    assert cli("certify", "many.soi").refused("limit of 100,000", "correct that line, or remove it")
    Path("many.soi").write_text("# NUMBER ALTERNATIVES: 100003\n1: 1,2,3\n")
    assert len(verify.load("many.soi").candidates) == 100_003


def test_few_candidates_need_no_square_matrix_of_monomials():
    points = {"a": [2, 1], "b": [1, "3/2"], "c": [0, 0], "d": [3, 12]}
    voters = [{"direction": [1, 1], "weight": 2}, {"ranking": ["c", "d", "b", "a"]}]
    instance = verify.Instance(points, voters)
    verify.certify(instance, degree=30)  # Imports are not counted.
    tracemalloc.start()
    try:
        verdict = verify.certify(instance, degree=50).verdict
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert verdict == "holds"
    assert peak < 8 * 1325**2  # One square matrix of floats.
