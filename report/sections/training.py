"""The weights that a run ended on, as a student reads them."""

import numpy as np

from logitlab.report import words
from logitlab.report.blocks import Block, Table, Text
from logitlab.report.charts import training
from logitlab.report.sections.model import true_coefficients
from logitlab.report.study import Study


def weights_table(study: Study) -> list[Block]:
    model, found = study.model, study.model.coefficients()
    titles = np.array(words.term_titles(model), dtype=object)[model.kept]
    standardized = study.standardized[0][model.kept]
    columns = {
        "Standardised": [words.number(weight, 8) for weight in standardized],
        "Natural units": [*map(words.significant, found["estimate"])],
    }
    if truth := true_coefficients(study):
        columns["True value"] = [words.significant(truth[term]) for term in found["term"]]
    if model.covariance is not None:
        columns["95% interval"] = words.spans(found["lower"], found["upper"])
        columns["p"] = [*map(words.p_value, found["p"])]
    note = "Weights are log-odds: per standard deviation when standardised, and otherwise per unit of the predictor."
    return [Table(["Term", *columns], list(zip(titles, *columns.values(), strict=True))), Text(note, "note")]


def against_truth(study: Study) -> list[Block]:
    truth, model = true_coefficients(study), study.model
    if not truth or len(model.kept) < 2:
        return []
    found, slopes = model.coefficients(), model.kept[1:]
    sd = study.standardized[1][np.array(slopes) - 1]
    scaled = [found[key][1:] * sd for key in ("estimate", "lower", "upper")]
    titles = [words.term_titles(model)[place] for place in slopes]
    return [
        training.against_truth(
            titles, scaled[0], scaled[1], scaled[2], np.array([truth[term] for term in found["term"][1:]]) * sd
        )
    ]
