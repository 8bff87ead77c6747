"""What a column's cells mean."""

import pytest

from logitlab.data import FileError, read_file, read_table
from tests.data.reader.test_read_text import CLEAN, columns, read


def column_of(cells, **options):
    return read("id\tx\n" + "".join(f"{row}\t{cell}\n" for row, cell in enumerate(cells)), **options)


@pytest.mark.parametrize(
    "cells",
    [
        ["-", "1+", "2+"],
        ["-", "±", "+1", "+2", "+3"],
        ["-", "＋", "＋＋"],
        ["-", "+/-", "trace"],
        ["-", "pos", "weak pos"],
        ["-", "+", "2+", "3"],
        ["A/A", "A/a", "a/a"],
        ["AaBb", "AABB", "aabb"],
        ["Ins/ins", "ins/ins"],
    ],
)
def test_grades_and_genotypes_are_levels(cells):
    reading = column_of(cells * 2)
    assert (reading.table["x"].tolist(), reading.strays) == (cells * 2, {})


@pytest.mark.parametrize(
    "cells", [["+1", "-2", "0", "-"], ["0", "1", "2", "3+", "-"], ["1", "2", "#SPILL!"], ["pos", "neg", "-"]]
)
def test_elsewhere_a_dash_or_an_error_is_missing(cells):
    assert column_of(cells).table["x"].isna().tolist()[-2:] == [False, True]


@pytest.mark.parametrize("separator", ",\t")
def test_a_comma_in_one_column_changes_no_other(separator):
    text = 'wbc|signs|sg\n"7,932"|1|1.015\n950|"1,2"|1.020\n"11,400"|3|1.030\n"6,100"|2|1.005\n'.replace("|", separator)
    assert columns(text) == {
        "wbc": [7932, 950, 11400, 6100],
        "signs": ["1", "1,2", "3", "2"],
        "sg": [1.015, 1.02, 1.03, 1.005],
    }
    assert read(text).strays["signs"].cells == ((3, "1,2"),)


def test_a_comma_elsewhere_does_not_settle_an_ambiguous_column():
    with pytest.raises(FileError, match=r"7\.932 or 7932"):
        read('wbc,signs\n"7,932","1,3"\n"6,100","1,2"\n')


def test_with_tabs_a_point_among_columns_of_decimal_commas_is_ambiguous():
    with pytest.raises(FileError, match=r"1\.500 or 1500"):
        read("a\tb\n1.500\t31,7\n2.250\t28,1\n")


def test_one_slip_does_not_change_its_own_column_and_is_named():
    with pytest.warns(UserWarning) as caught:
        table = read_table(b'sg,y\n1.015,0\n"1,02",1\n1.030,0\n1.005,1\n')
    assert table["sg"].tolist() in ([1.015, 1.02, 1.03, 1.005], ["1.015", "1,02", "1.030", "1.005"])
    assert any("row 3" in str(each.message) and '"1,02"' in str(each.message) for each in caught)


def test_a_doubt_about_the_mark_is_a_question_with_the_other_reading():
    text = "a\tb\n1,234\t1,5\n2,500\t0,5"
    (question,) = read(text).questions
    assert columns(text, **{question.option: question.value})["a"] == [1234, 2500]


@pytest.mark.parametrize(
    ("cells", "unit"),
    [
        (["72 kg", "80.5kg", "66 KG"], "kg"),
        (["72 years", "80.5 years", "66 year"], "years"),
        (["72%", "80.5%", "66%"], "%"),
    ],
)
def test_a_unit_in_the_cells(cells, unit):
    reading = column_of(cells * 2)
    assert (reading.table["x"].tolist(), reading.units) == ([72, 80.5, 66] * 2, {"x": unit})


def test_a_second_unit_is_a_stray_and_other_endings_are_labels():
    assert column_of(["72 kg", "80 kg", "160 lb"]).strays["x"].cells == ((4, "160 lb"),)
    assert column_of(["1A", "2A", "3A"]).table["x"].tolist() == ["1A", "2A", "3A"]
    assert column_of(["72 kg", "80 kg"], units_in_cells=False).table["x"].tolist() == ["72 kg", "80 kg"]
    assert column_of(["50", "61", "5 months"]).units == {}


@pytest.mark.parametrize(
    ("name", "unit"),
    [
        ("Age (years)", "years"),
        ("glucose [mmol/L]", "mmol/L"),
        ("Weight, kg", "kg"),
        ("eGFR (mL/min/1.73 m²)", "mL/min/1.73 m²"),
        ("WBC (10^9/L)", "10^9/L"),
        ("年龄（岁）", "岁"),
        ("Weight (baseline)", None),
        ("Smoker (y/n)", None),
        ("Sex (M/F)", None),
        ("Albumin (1 month)", None),
    ],
)
def test_a_unit_in_the_name(name, unit):
    reading = read(f"id\t{name}\n1\t50\n2\t60\n")
    assert (list(reading.table), reading.units.get(name)) == (["id", name], unit)


@pytest.mark.parametrize("encoding", ["gbk", "utf-8", "utf-16-le"])
def test_foreign_names_over_plain_rows(encoding):
    names = ["年龄", "性别", "体重指数", "腰围", "收缩压", "胆固醇", "血糖", "家族史", "糖尿病"]
    assert list(read_file(CLEAN.to_csv(index=False, header=names).encode(encoding)).table) == names


@pytest.mark.parametrize(
    "text",
    ["sg;weight\n1.015;70\n1.020;72,5\n1.005;66\n", 'platelets,y\n"150,100",0\n"7,5",1\n"173,261",1\n"201,000",0\n'],
)
def test_one_slip_does_not_settle_a_column_that_could_be_read_either_way(text):
    with pytest.raises(FileError, match="Choose the decimal mark"):
        read(text)
