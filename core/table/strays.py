"""Text in a column that should hold numbers or dates."""

import numpy as np

from logitlab.core.errors import InputError
from logitlab.core.messages import message
from logitlab.core.table.columns import Labels
from logitlab.core.table.formulas import DATE, NUMBER
from logitlab.core.wording import named_row, plural

MOST_STRAYS_LISTED = 200


@message("stray-text")
def stray_text(
    *, column: str, values: list[str], text: str, rows: int, first_row: int, role: str, in_file: bool = False
) -> str:
    """`values` is empty where there are too many to treat one by one, and `role` where a category would do."""
    first = f"{named_row(first_row, in_file)} holds “{text}” ({plural(rows, 'such cell')} in all)"
    if role == DATE:
        return f"“{column}” must hold dates with four-digit years, but {first}."
    remedies = " or treat it as missing" if role == NUMBER else ", treat it as missing, or make the column a category"
    return f"“{column}” mixes numbers and text: {first}. Correct the text{remedies}."


def stray_refusal(name: str, strays: Labels, role: str = "") -> InputError:
    rows, texts = np.flatnonzero(strays.codes >= 0), list(strays.counts())
    values, text = texts if len(texts) <= MOST_STRAYS_LISTED else [], strays.levels[strays.codes[rows[0]]]
    return InputError(
        stray_text(column=name, values=values, text=text[:60], rows=len(rows), first_row=int(rows[0]), role=role)
    )
