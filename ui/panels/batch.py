"""Scoring a file of patients: one row out for each row in, with the user's own cells unchanged."""

import numpy as np
import pandas as pd

from logitlab.core import Model
from logitlab.core.model.model import Scores
from logitlab.data import read_cells
from logitlab.report.blocks import Text
from logitlab.ui.panels import matching
from logitlab.ui.show import download_csv, preview, show
from logitlab.ui.uploads import Slot, Upload


def draw(model: Model) -> None:
    slot = Slot.named("batch")
    slot.draw("A file with one row for each patient")
    if (upload := slot.upload) is None:
        needed = ", ".join(each.axis_title for each in model.predictors)
        show(
            Text(f"It needs these columns: {needed}. It stays in the server's memory, for your session alone.", "note")
        )
        return
    titles = {each.name: each.title for each in model.predictors}
    matching.draw(upload, titles, "batch")
    if None in (mapping := matching.matched(upload, titles)).values():
        return
    table, scored = upload.memo(
        "scored", lambda: scored_table(upload, model.predict(matching.renamed(upload, mapping))), (model, mapping)
    )
    rest = f" The other {len(table) - scored:,} have their reason in the problem column." * (scored < len(table))
    show(Text(f"Scored {scored:,} of {len(table):,} rows for {model.outcome.statement}.{rest}"))
    options = upload.reading.options
    separator = options.separator if options.separator in (";", "\t") else ","
    download_csv("Download with risks", "scored.csv", lambda: table, separator, options.decimal or ".")
    preview(table[[*table.columns[-5:], *table.columns[:-5]]], "The first rows of the scored file, results first")


def scored_table(upload: Upload, scores: Scores) -> tuple[pd.DataFrame, int]:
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
