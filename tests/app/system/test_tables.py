import csv
import io
import math

import numpy as np

from app.system.tables import csv_of, side_by_side


def read(headings, rows):
    data = csv_of(headings, rows)
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_numbers_keep_every_digit_and_empty_columns_go():
    rows = [[np.float64(-0.1) - 0.2, math.nan, "", 0], [math.nan, math.nan, "", 1e-300]]
    assert read(["角度 (°)", "Gap (m)", "Note", "n"], rows) == [
        ["角度 (°)", "n"],
        ["-0.30000000000000004", "0"],
        ["", "1e-300"],
    ]
    assert read(["Time (s)"], []) == [["Time (s)"]]


def test_text_is_never_a_formula():
    formulas = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =A1", "\t1", "＝A1"]
    plain = ["-2.5", 'a, "b"\nc', "x=1"]
    heading, *rows = read(["=x"], [[cell] for cell in (*formulas, *plain, -math.inf)])
    assert heading == ["'=x"]
    assert [cell for (cell,) in rows] == [*(f"'{each}" for each in formulas), *plain, "'-inf"]


def test_tables_of_different_lengths_stand_side_by_side():
    tables = [("", ["a", "b"], [[1, 2]]), ("", ["c"], []), ("", ["a"], [[3], [4]])]
    assert read(*side_by_side(tables)) == [["a", "b", "a"], ["1", "2", "3"], ["", "", "4"]]
