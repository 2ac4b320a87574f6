"""A row number that we give is the row's place in the user's own data frame or arrays."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

import verify

ROWS = ["a,b,label", "ant,bee,0", ",,", "ant,bee,0", ",,", ",,", "ant,bee,0", "bee,ant,0", ",,"]


@pytest.fixture(params=["csv", "xlsx"])
def table(request, tmp_path):
    path = tmp_path / f"votes.{request.param}"
    if request.param == "csv":
        path.write_text("\n\n \t\n".join(ROWS))
        return path, pd.read_csv(path)
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append([cell or None for cell in row.split(",")])
    book.save(path)
    return path, pd.read_excel(path)


def weighted_rows(instance):
    found = verify.repair(instance, method="length", ridge=1)
    return list(pd.read_csv(io.StringIO(found.to_csv()))["row"])


def test_rows_of_empty_cells_keep_their_numbers(table):
    path, frame = table
    filled = list(frame.dropna().index + 1)
    assert weighted_rows(verify.import_pairs(path, ids="a,b")) == filled == [1, 3, 6, 7]


def test_the_rows_that_change_a_leader_are_those_of_the_data_frame(tmp_path):
    path = tmp_path / "votes.csv"
    path.write_text("winner,loser\n" + "bee,ant\n,\n" * 3 + "ant,bee\n,\n" * 4)
    rows = np.array(verify.rank(path, fragility=True).fragility.rows)
    rest = pd.read_csv(path).drop(index=rows - 1).dropna()
    assert verify.rank(rest).ranking == ("bee", "ant")


@pytest.mark.parametrize(("height", "rows"), [(5, [1, 3, 4]), (3, [1, 2, 3])])
def test_arrays_may_or_may_not_have_a_row_for_an_empty_label(tmp_path, height, rows):
    pd.DataFrame({"label": ["A", None, "B", "A", None]}).to_csv(tmp_path / "t.csv", index=False)
    first = np.arange(1.0, height + 1)[:, None]
    labels = {"label": "label", "first": "A"}
    instance = verify.import_pairs(tmp_path / "t.csv", chosen=first, rejected=-first, **labels)
    assert weighted_rows(instance) == rows
    assert [x for (x,) in instance.candidates.values() if x > 0] == rows
    with pytest.raises(verify.InputError, match="has 3 rows, but the arrays 2"):
        verify.import_pairs(tmp_path / "t.csv", chosen=first[:2], rejected=-first[:2], **labels)


def test_a_report_shows_the_text_and_the_number_of_the_right_row(tmp_path):
    path = tmp_path / "votes.csv"
    path.write_text("a,b,label,prompt\nr1,r2,0,first\n,,,\nr3,r4,0,second\nr5,r6,0,third\n,,,\n")
    instance = verify.import_pairs(path, ids="a,b")
    scores = {"r1": 1, "r2": 0, "r3": 0, "r4": 1, "r5": 1, "r6": 0}
    for details in (path, pd.read_csv(path)[:4]):
        page = verify.audit(
            instance, "po", rewards=scores, details=details, text="prompt"
        ).to_html()
        assert ("row 3" in page, "second" in page, "third" in page) == (True, True, False)
