"""Scoring a file of patients: one row out for each row in, with the user's own cells unchanged."""

import numpy as np
import pandas as pd

from logitlab.core import Model
from logitlab.data import read_cells
from logitlab.report.blocks import Text
from logitlab.report.file_match import FileMatch
from logitlab.ui.state import (
    BATCH,
    Upload,
)
from logitlab.ui.visit import cached
from logitlab.ui.widgets import (
    download_csv,
    matching_panel,
    preview,
    show,
    upload_slot,
)


def draw(model: Model) -> None:
    if (upload := upload_slot(BATCH, "A file with one row for each patient")) is None:
        needed = ", ".join(each.axis_title for each in model.predictors)
        show(
            Text(f"It needs these columns: {needed}. It stays in the server's memory, for your session alone.", "note")
        )
        return
    match = matching_panel(model, upload.table, "score.matching", upload.reading.units, with_outcome=False)
    if match.table is None:
        return
    table, scored = cached(scored_table, upload, match)
    rest = f" The other {len(table) - scored:,} have their reason in the problem column." * (scored < len(table))
    show(Text(f"Scored {scored:,} of {len(table):,} rows for {model.outcome.statement}.{rest}"))
    options = upload.reading.options
    separator = options.separator if options.separator in (";", "\t") else ","
    download_csv("Download with risks", "scored.csv", lambda: table, separator, options.decimal or ".")
    preview(table[[*table.columns[-5:], *table.columns[:-5]]], "The first rows of the scored file, results first")


def scored_table(upload: Upload, match: FileMatch) -> tuple[pd.DataFrame, int]:
    scores = match.model.predict(match.table)
    table = read_cells(upload.content, upload.options)
    added = {
        "risk": scores.risk,
        "risk_lower": scores.lower,
        "risk_upper": scores.upper,
        "problem": scores.problem,
        "caution": scores.caution,
    }
    for name, values in added.items():
        while name in table:  # never over a column of the user's own
            name = f"new_{name}"
        table[name] = values
    return table, int(np.isfinite(scores.risk).sum())
