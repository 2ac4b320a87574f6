"""Each kind of file gives the same data, and any other known kind is refused by its name."""

import datetime
import gzip
import io
import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import verify

COLUMNS = {"f_1": [1, 0.1, 3], "f_2": [0, 2, 1], "label": [0, 1, 1]}
CSV = "f_1,f_2,label\n1,0,0\n0.1,2,1\n3,1,1\n"
RECORDS = [dict(zip(COLUMNS, row, strict=True)) for row in zip(*COLUMNS.values(), strict=True)]
LINES = "\n".join(map(json.dumps, RECORDS))
TRIANGLE = "V-representation\nbegin\n3 3 integer\n1 0 0\n1 4 0\n1 0 3\nend\n"


def data_of(instance):
    return instance.candidates, instance.voters


@pytest.fixture
def expected(cli):
    Path("plain.csv").write_text(CSV)
    return data_of(verify.import_pairs("plain.csv"))


@pytest.fixture
def piped(monkeypatch):
    def pipe(data):
        raw = data.encode() if isinstance(data, str) else data
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(raw)))

    return pipe


@pytest.mark.parametrize(
    ("name", "text"), [("t.csv", CSV), ("t.jsonl", LINES), ("t.json", json.dumps(RECORDS))]
)
def test_text_tables_plain_packed_and_piped(expected, piped, name, text):
    Path(name).write_text(text)
    Path(f"{name}.gz").write_bytes(gzip.compress(text.encode()))
    piped(text)
    for source in (name, f"{name}.gz", "-"):
        assert data_of(verify.import_pairs(source)) == expected
        assert verify.load_region(source).conflict == verify.load_region("plain.csv").conflict


def workbook(*rows, more=False):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    if more:
        book.create_sheet("notes")
    book.save("t.xlsx")
    return "t.xlsx"


def test_a_workbook_reads_as_it_was_typed(expected, caplog):
    body = [[*record.values(), datetime.date(2024, 1, 2)] for record in RECORDS]
    file = workbook(["Votes"], [], [*COLUMNS, "day"], *body, more=True)
    assert data_of(verify.import_pairs(file)) == expected
    assert all(words in caplog.text for words in ("'notes'", "title", "not used: 'day'"))


def test_a_formula_without_its_value_is_an_empty_cell(cli):
    file = workbook(list(COLUMNS), [1, "=A2*2", 0], [2, 1, 0])
    assert cli("import", "pairs", file, "-o", "i.json").refused("row 2", "'f_2'", "empty")


def test_arrays_in_one_archive(cli):
    chosen, rejected = np.array([[1.0, 2], [3, 4]]), np.array([[0.0, 0], [5, 1]])
    np.savez("both.npz", chosen=chosen, rejected=rejected)
    np.savez_compressed("one.npz", rejected)
    plain = data_of(verify.import_pairs(chosen=chosen, rejected=rejected))
    assert data_of(verify.import_pairs("both.npz")) == plain
    assert data_of(verify.import_pairs(chosen="both.npz", rejected="one.npz")) == plain
    np.savez("other.npz", a=chosen, b=rejected)
    with pytest.raises(verify.InputError, match="one called 'chosen', but has: 'a', 'b'"):
        verify.import_pairs(chosen="other.npz", rejected="one.npz")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("t.xls", "Excel 97"),
        ("t.wmd", "weighted matching"),
        ("t.feather", "Arrow"),
        ("t.pkl", "pickle"),
        ("t.csv.zip", "zip"),
        ("t.tar.gz", "tar"),
        ("t.csv.gz", "gzip"),
        ("t.xlsx", "Excel workbook"),
        ("t.npz", "NumPy"),
        ("t.parquet", "Parquet"),
    ],
)
def test_what_cannot_be_read_is_refused_by_its_name(cli, name, words):
    Path(name).write_text(CSV)
    assert cli("import", "pairs", name, "-o", "i.json").refused(name, words)
    assert cli("region", name).refused(name, words)
    assert not Path("i.json").exists()


@pytest.mark.parametrize(
    "damage", [b"{'descr': '<f8', 'shape': (2, ", b"{'descr': 5}", b"\xff" * 9]
)
def test_a_damaged_array_header_is_bad_input(cli, damage):
    np.save("a.npy", np.ones((2, 2)))
    whole = Path("a.npy").read_bytes()
    Path("b.npy").write_bytes(whole[:10] + damage.ljust(117) + whole[127:])
    run = cli("import", "pairs", "--chosen", "a.npy", "--rejected", "b.npy", "-o", "i.json")
    assert run.refused("b.npy", "NumPy")


def test_a_masked_value_is_no_data():
    masked = np.ma.masked_equal([[1.0, 2], [-999, 4]], -999)
    with pytest.raises(verify.InputError, match="row 2: has a masked entry"):
        verify.import_pairs(chosen=masked, rejected=np.zeros((2, 2)))
    assert len(verify.import_pairs(chosen=np.ma.array([[1.0]]), rejected=[[0]]).candidates) == 2


@pytest.mark.parametrize("largest", [7, 2**64 - 1])
def test_unsigned_integers_keep_their_value(cli, largest):
    chosen, rejected = (np.array([[x]], dtype=np.uint64) for x in (largest, 1))
    pq.write_table(pa.table({"f_1": chosen[0], "f_2": rejected[0], "label": [0]}), "t.parquet")
    for found in (
        verify.import_pairs(chosen=chosen, rejected=rejected),
        verify.import_pairs("t.parquet"),
    ):
        assert list(found.candidates.values()) == [(largest,), (1,)]


def test_parquet_needs_neither_its_unused_columns_nor_pandas(cli):
    stamps = pa.array([1, 2, 3], pa.timestamp("ns"))
    pq.write_table(pa.table(COLUMNS | {"at": stamps}), "t.parquet")
    script = "import sys; sys.modules['pandas'] = None; from verify.cli.main import main; main()"
    for more in ((), ("--voter", "at")):
        command = [sys.executable, "-c", script, "import", "pairs", "t.parquet", *more, "-o", "-"]
        run = subprocess.run(command, capture_output=True, text=True, check=True)
        assert len(json.loads(run.stdout)["voters"]) == (3 if more else 1)
    assert cli("import", "pairs", "gone.parquet", "-o", "i.json").refused("No such file")


@pytest.mark.parametrize(
    ("index", "names"),
    [([7, 9], ["1", "2"]), (["x", "y"], ["x", "y"]), (pd.Index([7, 9], name="item"), ["7", "9"])],
)
def test_the_index_of_pandas_is_no_feature(cli, index, names):
    pd.DataFrame({"f": [1, 2], "g": [4, 3]}, index=index).to_parquet("t.parquet", index=True)
    asking = verify.Elicitation("t.parquet")
    assert (asking.features, list(asking.candidates)) == (("f", "g"), names)


def test_a_document_on_standard_output_stands_alone(cli, piped):
    piped(CSV)
    imported = cli("import", "pairs", "-", "-o", "-")
    assert (imported.json["format"], "Wrote" in imported.err) == ("axiomcert-instance/1", True)
    piped(imported.out)
    certified = cli("certify", "-", "-o", "-")
    assert "Checked by the kernel" in certified.err
    piped(certified.out)
    assert cli("check", "-").status == 0
    piped(certified.out)
    assert cli("export", "-", "--to", "latex", "-o", "-").out.startswith("% Written by")
    assert not Path("-").exists()


@pytest.mark.parametrize(
    "command",
    [
        "claims axioms.claim-6",
        "repair four-candidates",
        "export four-candidates --to bundle",
        "generate random --seed 1..2",
        "import pairs --chosen a.npy --rejected b.npy",
    ],
)
def test_standard_output_takes_one_document(cli, command):
    np.save("a.npy", np.ones((1, 1)))
    np.save("b.npy", np.zeros((1, 1)))
    assert cli(*command.split(), "-o", "-").refused("standard output cannot take")
    assert sorted(path.name for path in Path().iterdir()) == ["a.npy", "b.npy"]


@pytest.mark.parametrize("name", ["-", "/dev/stdin"])
@pytest.mark.parametrize(
    "text", ["id,reward\na,0\nb,1\nc,2\nd,3\n", "0\n1\n2\n3\n", '{"a": 0, "b": 1, "c": 2, "d": 3}']
)
def test_rewards_from_a_pipe(cli, piped, name, text):
    piped(text)
    assert cli("certify", "four-candidates", "--rewards", name, "--json").json["verdict"] == "holds"


def test_an_array_from_a_pipe_is_refused_with_its_remedy(cli, piped):
    np.save("head.npy", np.ones(2))
    piped(Path("head.npy").read_bytes())
    run = cli("certify", "four-candidates", "--coefficients", "-")
    assert run.refused("give a binary file by its name")


def test_a_packed_document_is_written_and_read(cli):
    assert cli("certify", "four-candidates", "-o", "c.json.gz").status == 0
    assert json.loads(gzip.decompress(Path("c.json.gz").read_bytes()))["kind"] == "curvature/1"
    assert cli("check", "c.json.gz").status == 0


def test_categories_are_tiers(cli):
    names = "".join(
        f"# ALTERNATIVE NAME {i}: {x}\n" for i, x in enumerate(("ant", "bee", "cat"), 1)
    )
    Path("t.cat").write_text(
        f"# DATA TYPE: cat\n{names}3: 1,{{2,3}}\n2: {{2,3}},1\n1: {{1,2}},3\n1: {{}},{{1,2,3}}\n"
    )
    found = [float(x) for x in verify.fit("t.cat").rewards.values()]
    assert found == pytest.approx([0, -0.150222, -0.938331], abs=1e-6)


@pytest.mark.parametrize(
    ("text", "status", "vertices", "rays"),
    [
        (TRIANGLE, "full-dimensional", [(0, 0), (0, 3), (4, 0)], []),
        (
            TRIANGLE.replace("V-representation", "hull"),
            "full-dimensional",
            [(0, 0), (0, 3), (4, 0)],
            [],
        ),
        (TRIANGLE.replace("1 0 3", "1 2 0"), "lower-dimensional", [(0, 0), (4, 0)], []),
        (TRIANGLE.replace("1 0 3", "0 0 3"), "unbounded", [(0, 0), (4, 0)], [(0, 1)]),
        ("V-representation\nbegin\n1 3 integer\n0 1 1\nend", "unbounded", [(0, 0)], [(1, 1)]),
        (
            "V-representation\nbegin\n1 3 rational\n1 1/2 1\nend",
            "lower-dimensional",
            [(0.5, 1)],
            [],
        ),
        ("V-representation\nbegin\n0 3 integer\nend", "empty", [], []),
    ],
)
def test_a_polyhedron_by_its_points_and_rays(cli, text, status, vertices, rays):
    Path("t.ext").write_text(text)
    found = verify.load_region("t.ext").certify()
    assert (found.status, list(found.vertices), list(found.rays)) == (status, vertices, rays)


def test_a_marked_ray_is_a_line(cli):
    Path("t.ext").write_text(
        TRIANGLE.replace("1 0 3", "0 0 3").replace("begin", "linearity 1 3\nbegin")
    )
    assert verify.load_region("t.ext").lines == ((0, 1),)


def test_published_vertex_files_give_their_own_vertices(shared):
    files = sorted((shared / "data/polyhedra").glob("c*.ext"))
    assert files
    for path in files:
        assert (
            verify.load_region(path).vertices
            == verify.load_region(path.with_suffix(".ine")).vertices
        )


def test_options_after_the_end_are_read_as_both_programs_read_them(cli):
    Path("t.ine").write_text(TRIANGLE.removeprefix("V-representation") + "hull\n")
    assert cli("region", "t.ine").refused("'hull'", "cddlib", "lrs")
    Path("t.ine").write_text("begin\n3 3 integer\n4 -1 -1\n1 1 0\n1 0 1\nend\nnonnegative\n")
    run = cli("region", "t.ine", "--json")
    assert (Fraction(run.json["volume"]), "ignored" in run.err) == (18, True)


def test_the_encoding_reaches_a_polyhedron(cli):
    Path("t.ine").write_text("* é\nbegin\n2 2 integer\n0 1\n1 -1\nend\n", encoding="utf-16")
    assert cli("region", "t.ine").refused("--encoding")
    assert cli("region", "t.ine", "--encoding", "utf-16", "--json").json["volume"] == "1"


def test_vertices_that_differ_are_printed_differently():
    low, high = Fraction(10**9, 7), Fraction(10**9 + 1, 7)
    lines = str(verify.polyhedron([[-low, 1], [high, -1]]).certify("vertices")).splitlines()
    first, second = lines[lines.index("2 vertices:") + 2 :][:2]
    assert first != second
