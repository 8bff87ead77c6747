import statsmodels.formula.api as smf
from pandas.testing import assert_frame_equal

from logitlab.data import ReadOptions, example_workbook, read_file
from scripts.make_example_workbook import build


def test_both_sheets_are_read_without_a_question():
    for sheet, rows in [(None, 1200), ("2024", 500)]:
        reading = read_file(example_workbook(), ReadOptions(sheet=sheet))
        table = reading.table
        assert (len(table), reading.options.totals_row, reading.questions, reading.strays) == (rows, True, (), {})
        assert (set(table["Sex"]), set(table["Diabetes"])) == ({"Female", "Male"}, {"Yes", "No", "Unknown"})
        assert (reading.units["HDL"], table["Systolic BP"].max()) == ("mmol/L", 999)
        assert 0.1 < table["HDL"].isna().mean() < 0.2


def test_the_file_is_what_its_script_makes():
    assert_frame_equal(read_file(example_workbook()).table, read_file(build()).table)


def test_age_is_clearly_not_linear():
    table = read_file(example_workbook()).table.query("Diabetes != 'Unknown'")
    table = table.assign(y=(table["Diabetes"] == "Yes").astype(int))
    assert smf.logit("y ~ Age + I(Age ** 2)", table).fit(disp=0).pvalues.iloc[-1] < 1e-4
