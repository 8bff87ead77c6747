import datetime
import io

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from logitlab.data import FileError, ReadOptions, read_cells, read_file, read_table, with_columns
from logitlab.data.reader import statistical

DAYS = [datetime.date(2024, 1, day) for day in range(1, 6)]
TABLE = pd.DataFrame(
    {
        "id": ["A1", "A2", "A3", "A4", "Zoë"],
        "age": [50.5, 61, 999, 47, np.nan],
        "ill": [1, 2, 2, 1, 9],
        "seen": DAYS,
    }
)
VALUE_LABELS = {"age": {999: "Refused"}, "ill": {1: "Yes", 2: "No", 9: "Unknown"}}


@pytest.fixture
def saved(tmp_path):
    def save(kind, table=TABLE, **options):
        getattr(pyreadstat, f"write_{kind}")(table, tmp_path / "file", **options)
        return (tmp_path / "file").read_bytes()

    return save


def values(column):
    return column.astype(object).where(column.notna(), None).tolist()


@pytest.mark.parametrize(
    ("kind", "options"), [("sav", {}), ("sav", {"compress": True}), ("dta", {}), ("xport", {"file_format_version": 5})]
)
def test_names_labels_numbers_and_dates(saved, kind, options):
    reading = read_file(saved(kind, column_labels={"age": "Age at entry"}, **options))
    assert reading.labels == {"age": "Age at entry"}
    assert {name: values(column) for name, column in reading.table.items()} == {
        "id": ["A1", "A2", "A3", "A4", "Zoë"],
        "age": [50.5, 61, 999, 47, None],
        "ill": [1, 2, 2, 1, 9],
        "seen": [day.isoformat() for day in DAYS],
    }


def test_value_labels_become_levels_and_declared_codes_are_missing(saved):
    content = saved("sav", variable_value_labels=VALUE_LABELS, missing_ranges={"age": [999], "ill": [9]})
    table = read_table(content)
    assert values(table["ill"]) == ["Yes", "No", "No", "Yes", None]
    assert values(table["age"]) == [50.5, 61, None, 47, None]
    raw = read_table(content, value_labels=False, missing_codes=False)
    assert (values(raw["ill"]), raw["age"].max()) == ([1, 2, 2, 1, 9], 999)
    assert values(read_table(content, missing=["61"])["age"]) == [50.5, None, None, 47, None]


def test_a_measurement_with_a_labelled_code_stays_a_number_and_asks(saved):
    content = saved("dta", variable_value_labels=VALUE_LABELS)
    reading = read_file(content)
    assert values(reading.table["age"]) == [50.5, 61, None, 47, None]
    assert values(reading.table["ill"])[-1] == "Unknown"
    assert read_file(content, reading.questions[0].applied_to(reading.options)).table["age"].max() == 999


@pytest.mark.parametrize("labels", [{0: "None", 99: "99 or more"}, {0: "Best", 12: "Worst"}])
def test_labelled_values_of_a_scale_are_kept(saved, labels):
    table = pd.DataFrame({"x": [0, 2, 5, 7, max(labels)]})
    assert read_table(saved("sav", table, variable_value_labels={"x": labels})).equals(table)


def test_single_precision_reads_as_it_was_typed():
    pd.DataFrame({"bmi": np.float32([22.3, 30.1])}).to_stata(content := io.BytesIO(), write_index=False)
    assert read_table(content.getvalue())["bmi"].tolist() == [22.3, 30.1]


def test_it_comes_back_as_a_workbook(saved):
    content = saved("sav", variable_value_labels=VALUE_LABELS, missing_ranges={"age": [999]})
    assert read_cells(content).iloc[2].tolist() == ["A3", "999", "No", "2024-01-03"]
    download = with_columns(content, "trial.sav", ReadOptions(), {"risk": np.arange(5) / 10})
    rows = list(openpyxl.load_workbook(io.BytesIO(download.content)).active.values)
    assert (download.name, rows[0]) == ("trial.xlsx", ("id", "age", "ill", "seen", "risk"))
    assert rows[-1] == ("Zoë", None, "Unknown", datetime.datetime(2024, 1, 5), 0.4)


@pytest.mark.parametrize("kind", ["sav", "dta", "xport"])
def test_a_cut_file_is_refused(saved, kind):
    content = saved(kind, pd.DataFrame({"x": np.arange(1000) / 7}))
    with pytest.raises(FileError, match="incomplete or damaged"):
        read_file(content[:-3001])


def test_a_crash_of_the_parser_is_a_refusal(saved, tmp_path, monkeypatch):
    (tmp_path / "crash.py").write_text("import os; os._exit(139)")
    monkeypatch.setattr(statistical, "PARSER", tmp_path / "crash.py")
    with pytest.raises(FileError, match="an SPSS file"):
        read_file(saved("sav"))


@pytest.mark.parametrize(
    ("name", "value", "cause"), [("MAX_CELLS", 10, "the limit is 10 cells"), ("free_memory", lambda: 1, "memory")]
)
def test_limits(saved, monkeypatch, name, value, cause):
    monkeypatch.setattr(statistical, name, value)
    with pytest.raises(FileError, match=cause):
        read_file(saved("sav"))
