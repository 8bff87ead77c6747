import csv
import io

import numpy as np
import pandas as pd
import pytest

from logitlab.data import load_cohort, read_cells, read_table, to_csv


def rows(table, separator=",", decimal="."):
    text = to_csv(table, separator, decimal).decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "  =1", "＝1", '=T("a,b")'])
@pytest.mark.parametrize("dtype", ["str", "object", "category"])
def test_a_formula_stays_text_in_cells_and_names(text, dtype):
    assert rows(pd.DataFrame({text: [text, "a"]}, dtype=dtype)) == [["'" + text], ["'" + text], ["a"]]


@pytest.mark.parametrize("text", ["-3.5", "-3,5", "+7", "-1e-5", "-1,234.5", "-5%", "-", "00123", "a=b", "é中"])
def test_numbers_and_ordinary_text_are_unchanged(text):
    assert rows(pd.DataFrame({"a": [text]})) == [["a"], [text]]


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_decimal_comma_applies_to_numbers_only(separator):
    table = pd.DataFrame({"x": [-1.5, np.nan], "n": [-2, 2**62], "note": ["v1.2", None], "ok": [True, False]})
    assert rows(table, separator, ",")[1:] == [["-1,5", "-2", "v1.2", "True"], ["", str(2**62), "", "False"]]


@pytest.mark.parametrize("written", ",;\t")
@pytest.mark.parametrize("opened", ",;\t")
def test_no_separator_uncovers_a_formula(written, opened):
    texts = ["x;=1+1;", "x,=1+1,", "x\t@A1", "\t=1", "\r=1", "-1\n=2", 'x; "=1"', "a;;+b,-c", "=1;=2"]
    content = to_csv(pd.DataFrame({"id": "P", "a;=1,=1": texts, "z": texts}), written).decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(content, newline=""), delimiter=opened) for cell in row]
    assert [cell for cell in cells if cell.lstrip(' \t\r\n"').startswith(tuple("=+-@"))] == []


def test_tables_of_every_shape_keep_their_rows():
    assert rows(pd.DataFrame({"a": [1.0, np.nan, 2.0]})) == [["a"], ["1"], [""], ["2"]]
    assert rows(pd.DataFrame({"a": [], "b": []})) == [["a", "b"]]
    assert rows(pd.DataFrame([[1, None]], columns=["a", "a"])) == [["a", "a"], ["1", ""]]
    long = pd.DataFrame({"a": np.arange(250_001) / 7, "b": "x"})
    pd.testing.assert_frame_equal(pd.read_csv(io.BytesIO(to_csv(long))), long)


def test_an_export_reads_back():
    cohort = load_cohort()
    pd.testing.assert_frame_equal(read_table(to_csv(cohort, ";", ",")), cohort)
    content = b"id,age,note\r\n00123,-5,NA\r\n00124,6.50,\r\n"
    assert to_csv(read_cells(content)) == b"\xef\xbb\xbf" + content
