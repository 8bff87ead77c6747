"""The fitted model itself: its weights, its equation and its effects."""

from collections.abc import Mapping

import numpy as np

from logitlab.core import Model, nonlinearity_test, odds_ratios, predictor_tests, profile_intervals
from logitlab.core.model.predictors import Category, Numeric
from logitlab.report import words
from logitlab.report.blocks import Block, Table, Text
from logitlab.report.charts import risk, training
from logitlab.report.charts.forest import forest
from logitlab.report.study import Study

# Profile limits take dozens of refits, which is instant up to this many rows times terms cubed.
QUICK_PROFILE = 30_000_000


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
        columns["95% interval"] = _spans(found["lower"], found["upper"])
        columns["p"] = [*map(words.p_value, found["p"])]
    note = "Weights are log-odds: per standard deviation when standardised, and otherwise per unit of the predictor."
    return [Table(["Term", *columns], list(zip(titles, *columns.values(), strict=True))), Text(note, "note")]


def true_coefficients(study: Study) -> Mapping[str, float] | None:
    """Only where the model has exactly the terms that the outcome was drawn from."""
    truth = study.source.truth
    return truth if truth and truth.keys() == set(study.model.terms) else None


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


def equation(model: Model) -> list[Block]:
    found = model.coefficients()
    terms = [
        f"{estimate:+.10g} × [{term}]" for term, estimate in zip(found["term"][1:], found["estimate"][1:], strict=True)
    ]
    lines = [
        "risk  = 1 / (1 + exp(-logit))",
        f"logit = {found['estimate'][0]:.10g}",
        *(f"        {term}" for term in terms),
        "",
    ]
    for predictor in model.predictors:
        if isinstance(predictor, Category):
            lines.append(
                f"[{predictor.name}=...] is 1 for that level and 0 otherwise; the reference is {predictor.levels[0]}"
            )
        else:
            knots = (
                f"; knots t1 to t4 are {', '.join(f'{knot:.10g}' for knot in model.design.knots[predictor.name])}"
                if model.design.knots.get(predictor.name, ())
                else ""
            )
            lines.append(f"[{predictor.name}] is {predictor.axis_title}{knots}")
    if splines(model):
        lines.append("[x'] (j = 1) and [x''] (j = 2), where c(t) = max(x - t, 0)^3, are")
        lines.append("        ( c(tj) - c(t3) (t4 - tj) / (t4 - t3) + c(t4) (t3 - tj) / (t4 - t3) ) / (t4 - t1)^2")
    return [Text("\n".join(lines), "code")]


def effects(study: Study) -> list[Block]:
    model, ratios = study.model, odds_ratios(study.model)
    if not ratios:
        return [Text("No predictor varies in these rows, so there are no effects to show.")]
    rows = [
        (f"{each.title}, {each.change}", words.with_interval(each.odds_ratio, (each.lower, each.upper), 2))
        for each in ratios
    ]
    note = (
        f"How the odds of {model.outcome.statement} are multiplied, with the other predictors held fixed. "
        "From the training rows."
    )
    blocks: list[Block] = [
        Text(note),
        forest(ratios),
        Table(["Change", "Odds ratio (95% interval)" if model.has_tests else "Odds ratio"], rows),
    ]
    if model.lr_test:
        tests = study.memo("tests", lambda: predictor_tests(model, study.training))
        judged = [(each.title, tests[each.name]) for each in model.predictors] + [("All predictors", model.lr_test)]
        cells = [(title, words.number(test.chi2, 1), str(test.df), words.p_value(test.p)) for title, test in judged]
        blocks.append(Table(["Likelihood-ratio test of", "χ²", "df", "p"], cells))
        blocks.append(Text(f"A spline or a category is tested whole. AIC: {words.number(model.aic, 1)}.", "note"))
    return blocks


def profile_is_quick(model: Model) -> bool:
    return model.rows_used * max(10, len(model.terms)) ** 3 * (10 if model.method == "firth" else 1) <= QUICK_PROFILE


def profile_table(study: Study) -> list[Block]:
    model, found = study.model, study.model.coefficients()
    limits = study.memo("profile", lambda: profile_intervals(model, study.training))
    titles = [words.term_titles(model)[place] for place in model.kept]
    columns = [
        map(words.significant, found["estimate"]),
        map(words.significant, found["se"]),
        _spans(found["lower"], found["upper"]),
        _spans(limits["lower"], limits["upper"]),
    ]
    table = Table(
        ["Term", "Log-odds", "Standard error", "Wald 95% interval", "Profile 95% interval"],
        list(zip(titles, *columns, strict=True)),
    )
    return [
        table,
        Text("Where the two intervals differ, as in small or separated data, trust the profile one.", "note"),
    ]


def splines(model: Model) -> list[Numeric]:
    return [
        predictor
        for predictor in model.predictors
        if isinstance(predictor, Numeric) and model.design.knots.get(predictor.name, ())
    ]


def curves(study: Study) -> list[Block]:
    model, curved = study.model, splines(study.model)
    if not curved:
        return []
    blocks: list[Block] = [risk.what_if(model, model.typical, curved, "Typical person")]
    if model.has_tests:
        tests = study.memo(
            "curvature", lambda: [nonlinearity_test(model, study.training, each.name) for each in curved]
        )
        for predictor, test in zip(curved, tests, strict=True):
            verdict = "fits better than a straight line" if test.p < 0.05 else "is no clear gain over a straight line"
            blocks.append(Text(f"{predictor.title}: the curve {verdict} (test of non-linearity: {words.test(test)})."))
    return blocks


def _spans(lower: np.ndarray, upper: np.ndarray) -> list[str]:
    return [f"{words.significant(low)} to {words.significant(high)}" for low, high in zip(lower, upper, strict=True)]
