"""Delimited text as people save it, checked against the table it was made from."""

import csv
import random

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import logitlab.data.reader.limits
from logitlab.data import FileError, ReadOptions, load_cohort, read_cells, read_file, read_table, with_columns
from tests.shared import shared_file

CLEAN = load_cohort().head(40).astype({"hdl": "int64"})
TEXT = CLEAN.to_csv(index=False)
HEADER, BODY = TEXT.split("\n", 1)
TOTALS = f"{CLEAN.age.sum()},,{CLEAN.bmi.sum():.1f},,,,,,{CLEAN.diabetes.sum()}\n"

SAVED = {
    "clean": TEXT,
    "bare CR": TEXT.replace("\n", "\r"),
    "doubled CR": TEXT.replace("\n", "\r\r\n"),
    "blank lines": "\n\n" + TEXT.replace("\n", "\n \n") + ",,,\n\x1a",
    "title": "Clinic, spring 2024; draft\n\n" + TEXT,
    "details": "Exported:,2024-01-02\nPatients,40\n" + TEXT,
    "long preamble": "# a remark\n" * 150 + TEXT,
    "remark with commas": "# a, b, c, d, e, f\n" + TEXT,
    "sep line": "sep=;\n" + TEXT.replace(",", ";"),
    "group names": "Person,Person,Body,Body,Body,Lab,Other,Other,Other\n" + TEXT,
    "units": HEADER + "\nyears,,kg/m2,cm,mmHg,mg/dL,,,0/1\n" + BODY,
    "header again": TEXT[: TEXT.index("\n", 500) + 1] + HEADER + TEXT[TEXT.index("\n", 500) :],
    "totals": TEXT + "Total,,1,2,3,4,,,5\n",
    "unlabelled totals": TEXT + TOTALS,
    "summaries and notes": TEXT + "\nMean,,1,2,3,4,,,5\nSD,,1,2,3,4,,,5\n\n* fasting\nSource: a, b, c\n",
    "long footnote": TEXT + "Abbreviations: a, b, c, d, e, f, g, h, i, j, k\n",
    "offset": "\n\n\n" + "".join(f",{line},\n" for line in TEXT.splitlines()),
    "trailing separators": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "padded": TEXT.replace(",", " , "),
    "spaced quotes": CLEAN.to_csv(index=False, quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "quoted decimal commas": CLEAN.to_csv(index=False, decimal=","),
    "spaces": CLEAN.to_csv(index=False, sep=" ", na_rep="NA"),
    "fence": f"```csv\n{TEXT}```\n",
}


def read(text, **options):
    return read_file(text.encode(), ReadOptions(**options))


def columns(text, **options):
    table = read(text, **options).table
    return table.astype(object).where(table.notna(), None).to_dict("list")


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_saved_gives_the_clean_table(name):
    reading = read(SAVED[name])
    assert_frame_equal(reading.table, CLEAN)
    assert_frame_equal(read_file(SAVED[name].encode(), reading.options).table, CLEAN)
    assert read_cells(SAVED[name].encode()).shape == CLEAN.shape


@pytest.mark.parametrize("name", ["nhanes_2015_2016", "endometrial"])
def test_real_files_read_as_pandas_reads_them(name):
    path = shared_file(f"data/{name}.csv")
    assert_frame_equal(read_table(path), pd.read_csv(path))
    assert read_file(path).decisions == ()


@pytest.mark.parametrize("seed", range(150))
def test_any_slice_saved_in_any_style_reads_back(seed):
    pick = random.Random(seed)
    table = load_cohort().sample(pick.randint(5, 150), random_state=seed, ignore_index=True)
    table = table[pick.sample(list(table), pick.randint(2, 9))].dropna(how="all", ignore_index=True)
    text = pick.choice(["", "Screening study\n", "Site: North\n\n"]) + table.to_csv(
        index=False,
        sep=pick.choice(",;\t|"),
        decimal=pick.choice(".,"),
        na_rep=pick.choice(["", "NA", "?", ".", "#N/A"]),
        quoting=pick.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        lineterminator=pick.choice(["\n", "\r\n", "\r"]),
    )
    content = text.encode(pick.choice(["utf-8", "utf-8-sig", "utf-16"]))
    assert_frame_equal(read_table(content), table, check_dtype=False)


def test_damaged_text_is_read_or_refused_but_never_crashes():
    pick = random.Random(0)
    pieces = [*',,,;\t\n\n\n\r" .-%\0', "1", "2.5", "1,234", "a", "NA", "Total", "é", "1e999", "kg", "#"]
    for _ in range(500):
        content = "".join(pick.choices(pieces, k=pick.randint(1, 30))).encode()
        try:
            assert read_file(content).table.shape == read_cells(content).shape
            risks = np.arange(len(read_file(content, every_row=True).table)) + 0.125
            assert with_columns(content, "a.csv", ReadOptions(decimal="."), {"p": risks}).content.count(b".125") == len(
                risks
            )
        except FileError:
            continue


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("gbk", ["高血压患者", "没有糖尿病"]),
        ("cp1251", ["мужской пол", "женский пол"]),
        ("cp1252", ["fumeur régulier", "a arrêté de fumer"]),
        ("cp932", ["高血圧の治療を受けている", "糖尿病の家族歴なし"]),
    ],
)
def test_legacy_encodings(encoding, labels):
    table = CLEAN.assign(note=labels * 20)
    assert_frame_equal(read_table(table.to_csv(index=False).encode(encoding)), table)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a;b\n1,234;1\n2,500;0", [1.234, 2.5]),
        ("a\tb\n1,234\t1\n0,123\t0", [1.234, 0.123]),
        ("a\tb\n1,234\t1,5\n2,500\t0", [1.234, 2.5]),
        ('a,b\n"1,234",1.5\n"2,500",0', [1234, 2500]),
        ("a;b\n1.234;1,5\n2.500;0", [1234, 2500]),
        ("a,b\n1.234,1\n2.500,0", [1.234, 2.5]),
        ("a;b\n1.234,5;1\n1 234,5;0\n1'234,5;0", [1234.5] * 3),
        ("a;b\n1.5;1\n2,5;0", [1.5, 2.5]),
        ("a\n1,5\n2,25\n3", [1.5, 2.25, 3]),
        ("a\n1,5\nNA\n3,5", [1.5, None, 3.5]),
        ("a,b\n12%,1\n7.5 %,0", [12, 7.5]),
        ("a,b\n−1.5,1\n１２,0\n+1E2,1", [-1.5, 12, 100]),
        ("a,b\n1234567890123456789,1\n1234567890123456788,0", [1234567890123456789, 1234567890123456788]),
        ("a,b\n1234567890123456789,1\n,0", ["1234567890123456789", None]),
        ("a,b\nNone,1\nMild,0\nn/a,1", ["None", "Mild", None]),
        ("a,b\n+,1\n-,0\n++,1", ["+", "-", "++"]),
        ("a,b\n-,0\n+,1\n++,1", ["-", "+", "++"]),
        ("a,b\nmale,1\nMale,0\n Male ,1\nFemale,0", ["Male", "Male", "Male", "Female"]),
        ("a,b\nAA,1\nAa,0\naa,1", ["AA", "Aa", "aa"]),
        ("a,b\n5'11\",1\n6'1\",0", ["5'11\"", "6'1\""]),
        ('a,b\n"one, two\nthree",1\nx,0', ["one, two\nthree", "x"]),
        ("a,b\nP1,1\nP2,0\nP3,1\nTotal hip,1", ["P1", "P2", "P3", "Total hip"]),
        ("a,b\nTotal,1\nPartial,0\nPartial,1\nTotal,2", ["Total", "Partial", "Partial", "Total"]),
        ("a,b,c\nP1,1,2\nP2,0,3\nP3,,", ["P1", "P2", "P3"]),
        ("a,b,c\nNA,NA,NA\n1,2,3\nNA,NA,NA", [None, 1, None]),
        ("a,b,c\nP1,<5,<3\nP2,7,4\nP3,8,5", ["P1", "P2", "P3"]),
        ("a\nMexican American\nOther Hispanic\nWhite", ["Mexican American", "Other Hispanic", "White"]),
        ("a,b\n1,2", [1]),
        ("a,b\nAnn,50\nBo,60\nMax,70", ["Ann", "Bo", "Max"]),
        ("a,b,c\nAnn Lee,50,0\nBo Li,60,1\nJean de Brie,,", ["Ann Lee", "Bo Li", "Jean de Brie"]),
        ("a,b\nA1,n/d\nA2,5\nA3,6", ["A1", "A2", "A3"]),
        ("a,x,y,z\n1,1,0,1\n2,0,1,0\n3,1,1,1\n4,,2,2", [1, 2, 3, 4]),
        ("a,b\n1,2\n3,4\n\nc,d\n5,6", ["1", "3", "c", "5"]),
    ],
)
def test_values(text, expected):
    assert columns(text)["a"] == expected


def test_a_clue_late_in_a_long_file_counts():
    assert columns("a\tb\n" + "1,234\t1\n" * 60_000 + "0,5\t0\n")["a"][0] == 1.234
    assert columns("a,b\n" + "x,1\n" * 60_000 + "Müller,0\n")["a"][-1] == "Müller"
    assert read("a,b\n" + "1.5,1\n" * 60_000 + "high,0\n").strays["a"].cells == ((60_002, "high"),)


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ('"","age","sex"\n"1",50,"F"\n"2",60,"M"', ["column_1", "age", "sex"], 2),
        ('"age","sex"\n"1",50,"F"\n"2",60,"M"', ["column_1", "age", "sex"], 2),
        (",age\n0,50\n1,60", ["column_1", "age"], 2),
        ("a, a ,a_2,Na\n1,2,3,4", ["a", "a_3", "a_2", "Na"], 1),
        ("id,2019,2020\nP1,3.5,4\nP2,5.5,6", ["id", "2019", "2020"], 2),
        ("0,1,2,y\n0.5,1,2,1\n1.5,0,3,0", ["0", "1", "2", "y"], 2),
        ("id,BP,,sex\n,sys,dia,\n1,120,80,F\n2,130,85,M", ["id", "BP sys", "BP dia", "sex"], 2),
        ("Date,2024-01-01,Site,North\nid,age,sex,y\n1,50,F,0\n2,60,M,1", ["id", "age", "sex", "y"], 2),
        ("#,age\n1,50\n2,60", ["#", "age"], 2),
        ("Source:,Clinic\nage,event\n50,1\n60,0", ["age", "event"], 2),
        ("sex,smoker\nF,Yes\nM,No\nF,No", ["sex", "smoker"], 3),
        ("F,Yes\nM,No\nF,No\nM,Yes", ["column_1", "column_2"], 4),
        ("63,1.5,?\n70,2.5,1\n41,2.0,0", ["column_1", "column_2", "column_3"], 3),
        (BODY, [f"column_{n}" for n in range(1, 10)], 40),
        ("  age   bmi\n   50  22.5\n  101  30.0", ["age", "bmi"], 2),
    ],
)
def test_names(text, names, rows):
    table = read(text).table
    assert (list(table), len(table)) == (names, rows)


@pytest.mark.parametrize("cell", ["<5", "high", "inf", "1e999", "10²", "5%", "1-2"])
def test_stray_text_is_kept_and_named(cell):
    text = f"Title\n\nid;crp;y\n1;1,5;0\n2;{cell};1\n3;1.234,5;0\n4;NA;1"
    assert columns(text)["crp"] == ["1.5", cell, "1234.5", None]
    assert read(text).strays["crp"].cells == ((5, cell),)
    with pytest.warns(UserWarning, match=f'"crp".* row 5 .*"{cell}"'):
        read_table(text.encode())


def test_decisions_are_reported_and_can_be_overridden():
    text = "Title\nage;sex;bmi\nyears;;kg/m2\n50;F;22,5\n60;f;999\n70;F;?\nTotal;;1"
    reading = read(text)
    assert reading.units == {"age": "years", "bmi": "kg/m2"}
    assert (reading.options.header_row, reading.options.separator, reading.options.decimal) == (2, ";", ",")
    for clue in ["row 1", "Row 3", "row 7", "decimal comma", '"?"', '"f" as "F"']:
        assert any(clue in decision for decision in reading.decisions)
    assert columns(text, missing=("999", "?"))["bmi"] == [22.5, None, None]
    assert columns(text, merge_labels=False)["sex"] == ["F", "f", "F"]
    assert columns(text, units_row=False, totals_row=False)["age"] == ["years", "50", "60", "70", "Total"]
    assert columns("a,b\n1,2\n3,4", header_row=0)["column_1"] == ["a", "1", "3"]
    assert columns("a,b\n1,2\n3,4", totals_row=True)["a"] == [1]
    assert columns('a,b\n"1,234",1', decimal=".")["a"] == [1234]
    assert columns('a,b\n"1,234",1', decimal=",")["a"] == [1.234]


def test_cells_are_the_users_own_text():
    cells = read_cells(b"Title\nid;x;note\n00123;12,5; a \n1234567890123456789;NA;\n")
    assert cells.to_numpy().tolist() == [["00123", "12,5", " a "], ["1234567890123456789", "NA", ""]]


@pytest.mark.parametrize(
    ("content", "cause", "option"),
    [
        (b"", "empty", None),
        (b" \n,,\n", "empty", None),
        (b"age,sex\n", "no rows", None),
        (b"%PDF-1.7\n1 0 obj\n", "neither a text table nor a workbook", None),
        (b"<html><table></table></html>", "web page", None),
        (b'a,b\n"1,234",1\n', '"a", row 2, "1,234"', "decimal"),
        (b"a;b\n1.234;1\n", "1.234 or 1234", "decimal"),
        (b"id,bmi\n1,22,5\n2,30,1\n", "decimal comma", "separator"),
        (b"a,b,c\n1,2,3\n4,5,6,7\n1,2,3\n", "Row 3 has more cells", "separator"),
        (b'a,b,c\n1,"x,3\n4,y,6\n7,z,9\n', "quotation mark .* row 2", None),
        (b'a,b,c\n1,x,"3\n4,y,6\n7,z,9\n', "quotation mark .* row 2", None),
        (b'a,b,c\n1,",3\n4,",6\n7,z,9\n', "quotation mark .* row 2", None),
        (b'"id,age,sex"\n"1,50,F"\n', "one cell", None),
        (",".join(f"c{n}" for n in range(2001)).encode(), "2,000", None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refusals_name_the_cause(content, cause, option):
    with pytest.raises(FileError, match=cause) as error:
        read_file(content)
    assert error.value.option == option


@pytest.mark.parametrize(
    "options",
    [{"encoding": "ascii"}, {"encoding": "x"}, {"header_row": 9}, {"decimal": ";"}, {"separator": ""}],
)
def test_an_option_that_does_not_fit_is_named(options):
    with pytest.raises(FileError) as error:
        read("é,b\n1,2", **options)
    assert [error.value.option] == list(options)


def test_a_missing_or_oversized_file_is_refused(tmp_path, monkeypatch):
    with pytest.raises(FileError, match="cannot be opened"):
        read_table(tmp_path / "absent.csv")
    monkeypatch.setattr(logitlab.data.reader.limits, "MAX_BYTES", 100)
    with pytest.raises(FileError, match="larger than the limit"):
        read(TEXT)


def test_the_table_can_be_edited():
    table = read(TEXT).table
    table.loc[0, ["bmi", "sex"]] = np.nan
    assert table.loc[0].isna().sum() >= 2
