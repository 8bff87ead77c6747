"""How a model does on one set of rows. `rows` names that set, and every figure says it."""

from collections.abc import Mapping

import numpy as np

from logitlab.core import Model, minimum_sample_size
from logitlab.core.validation import Confusion
from logitlab.core.validation.evaluation import Evaluation
from logitlab.core.validation.internal import Bootstrap
from logitlab.report import words
from logitlab.report.blocks import Block, SideBySide, Table, Text
from logitlab.report.charts import performance as charts

CORRECTED = "Optimism-corrected"


def figures_table(results: Mapping[str, Evaluation], corrected: Bootstrap | None = None) -> Table:
    columns = {rows: _figures(result) for rows, result in results.items() if not result.one_class}
    names = list(next(iter(columns.values())))
    if corrected:
        figures = {
            "AUC": words.number(corrected.auc),
            "Calibration slope": words.number(corrected.calibration_slope, 2),
            "Brier score": words.number(corrected.brier),
        }
        columns[CORRECTED] = figures
    return Table(
        ["Figure", *columns], [[name, *(column.get(name, "") for column in columns.values())] for name in names]
    )


def _figures(result: Evaluation) -> dict[str, str]:
    return {
        "Rows (events)": f"{result.rows:,} ({result.events:,})",
        "AUC": words.with_interval(result.auc, result.auc_ci),
        "Calibration slope": words.with_interval(result.calibration_slope, result.calibration_slope_ci, 2),
        "Calibration-in-the-large": words.with_interval(
            result.calibration_in_the_large, result.calibration_in_the_large_ci, 2
        ),
        "Observed over expected": words.number(result.observed_over_expected, 2),
        "Brier score": words.number(result.brier),
        "Log loss": words.number(result.log_loss),
        "Nagelkerke's R²": words.number(result.r2_nagelkerke),
    }


def discrimination(result: Evaluation, rows: str) -> list[Block]:
    text = (
        f"{rows}: the AUC is {words.with_interval(result.auc, result.auc_ci)}. That is how often someone "
        "with the event gets a higher risk than someone without it. Average precision is "
        f"{result.average_precision:.3f}, against {result.observed:.3f} for guessing."
    )
    return [Text(text), SideBySide([charts.roc(result)], [charts.precision_recall(result)])]


def calibration(result: Evaluation, rows: str) -> list[Block]:
    text = f"{rows}: the average risk is {result.mean_predicted:.1%}, and {result.observed:.1%} have the event."
    note = (
        "Perfect risks have a slope of 1, calibration-in-the-large of 0 and observed over expected of 1. A "
        "slope below 1 means that risks are too extreme; calibration-in-the-large above 0, that they are "
        "too low."
    )
    detail: list[Block] = [figures_table({rows: result}), Text(note, "note")]
    if result.calibration_slope is None:
        detail.append(Text("The slope has no finite value: the risks are all equal, or separate these rows."))
    return [Text(text), SideBySide([charts.calibration(result)], detail)]


def confusion_table(confusion: Confusion) -> Table:
    rows = [("Has the event", confusion.tp, confusion.fn), ("Does not", confusion.fp, confusion.tn)]
    return Table(
        ["", "Predicted: event", "Predicted: no event"], [(name, f"{yes:,}", f"{no:,}") for name, yes, no in rows]
    )


def decisions(result: Evaluation, rows: str, threshold: float) -> list[Block]:
    confusion = result.confusion(threshold)
    shares = {
        "Sensitivity": confusion.sensitivity,
        "Specificity": confusion.specificity,
        "Positive predictive value": confusion.positive_predictive_value,
        "Negative predictive value": confusion.negative_predictive_value,
    }
    table = Table(
        [f"At {threshold:.0%}", rows],
        [(name, words.proportion(share, result.has_intervals)) for name, share in shares.items()],
    )
    model, everyone = (float(benefit[0]) for benefit in result.decisions.net_benefit(np.array([threshold])))
    verdict = "better than" if model > max(everyone, 0) else "no better than"
    text = (
        f"{rows}: acting on a risk of {threshold:.0%} or more finds {confusion.tp:,} of {result.events:,} "
        f"events, with {words.count(confusion.fp, 'false alarm')}. Its net benefit of {words.number(model)} "
        f"is {verdict} the best of treating all ({words.number(everyone)}) and none (0)."
    )
    return [Text(text), SideBySide([confusion_table(confusion), table], [charts.decision_curve(result, threshold)])]


def optimism(corrected: Bootstrap) -> list[Block]:
    own = corrected.apparent
    pairs = {
        "AUC": (own.auc, corrected.auc),
        "Calibration slope": (own.calibration_slope, corrected.calibration_slope),
        "Brier score": (own.brier, corrected.brier),
    }
    rows = [
        (
            name,
            words.number(before, 4),
            words.number(None if before is None or after is None else before - after, 4),
            words.number(after, 4),
        )
        for name, (before, after) in pairs.items()
    ]
    counts = (
        f"Of {corrected.requested:,} resamples, {corrected.separated:,} were separated and refitted by "
        f"Firth's method, and {corrected.failed:,} failed and were left out."
    )
    moves = (
        "Fitted again on a resample, the model moves a person's risk by "
        f"{100 * corrected.mean_risk_change:.1f} percentage points on average."
    )
    text = "A model flatters itself on its own rows. Harrell's bootstrap measures by how much, and takes that off."
    return [
        Text(text),
        SideBySide(
            [Table(["Figure", "Training rows", "Optimism", CORRECTED], rows), Text(counts, "note"), Text(moves)],
            [charts.instability(corrected.instability)],
        ),
    ]


def sample_size(model: Model) -> list[Block]:
    needed = minimum_sample_size(model)
    if needed is None:
        return [Text("The predictors explain no more than chance would, so no sample size can be worked out.")]
    criteria = {
        "To overfit by no more than 10%": needed.n_shrinkage,
        "To overstate R² by no more than 0.05": needed.n_optimism,
        "To know the average risk within 5 points": needed.n_intercept,
        "Riley's minimum, the largest of these": needed.n_minimum,
        "This model has": model.rows_used,
    }
    note = (
        f"For {words.count(needed.parameters, 'term')}, {model.prevalence:.1%} with the event and an "
        f"adjusted Cox-Snell R² of {needed.r2_cox_snell_adjusted:.3f}, all from the training rows."
    )
    return [
        Table(["Rows needed", "Number"], [(name, f"{rows:,}") for name, rows in criteria.items()]),
        Text(note, "note"),
    ]


def subgroups(groups: Mapping[str, Evaluation], column: str, rows: str) -> list[Block]:
    shown = ["Rows (events)", "AUC", "Calibration slope", "Calibration-in-the-large", "Observed over expected"]
    measured = {level: _figures(group) for level, group in groups.items() if not group.one_class}
    table = Table(
        [column, *shown], [[level, *(figures[name] for name in shown)] for level, figures in measured.items()]
    )
    unmeasured = [Text(f"{level}: {group.one_class}") for level, group in groups.items() if group.one_class]
    return [
        Text(f"{rows}, by {column}. Small groups have wide intervals.", "note"),
        *[table] * bool(measured),
        *unmeasured,
    ]
