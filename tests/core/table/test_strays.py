"""Text among numbers or dates is a question that names its cell, wherever the column is used."""

from dataclasses import replace

import pytest

from logitlab.core import InputError, Recipe
from logitlab.core.table import select

TABLE = {"y": [0, 1, 0, 1], "x": [1, 2, 3, 5], "dose": ["1", "2", "<3", "4"], "seen": ["2020-01-31", "", "soon", ""]}


@pytest.mark.parametrize(
    ("arguments", "column", "text"),
    [
        ({"predictors": ["dose"]}, "dose", "<3"),
        ({"predictors": ["x"], "keep": {"dose": {"min": 1}}}, "dose", "<3"),
        ({"predictors": ["wait"], "derive": {"wait": "days(seen, seen)"}}, "seen", "soon"),
    ],
)
def test_a_stray_cell_is_named_and_can_be_renumbered(arguments, column, text):
    with pytest.raises(InputError, match=r"row 2 \(counting from 0\) holds") as refusal:
        select(TABLE, Recipe.of(outcome="y", **arguments))
    question = refusal.value.args[0]
    assert (question.code, question.arguments["column"], question.arguments["values"]) == ("stray-text", column, [text])
    renumbered = replace(question, arguments={**question.arguments, "first_row": 7, "in_file": True})
    assert f"row 7 holds “{text}”" in renumbered.text
