"""The Compare page's findings."""

from logitlab.report import words
from logitlab.report.blocks import Block, Table, Text
from logitlab.report.comparison import Comparison, Fit, Pair
from logitlab.report.study import Study

AGREEMENT = 1e-6


def same_objective(study: Study, comparison: Comparison) -> list[Block]:
    pair = comparison.same_objective
    if pair.weight_gap < AGREEMENT:
        finding = f"Given the same objective and a tight tolerance, the two agree: {_gaps(pair)}."
    else:
        finding = (
            f"The two differ: {_gaps(pair)}. That happens when the data are separated, or nearly so. No "
            "finite optimum exists then, so scikit-learn stops wherever its tolerance falls, while Logit "
            "Lab gives Firth's estimate."
        )
    speed = f"Logit Lab took {_duration(pair.ours)} and scikit-learn {_duration(pair.theirs)}, both by Newton's method."
    return [Text(f"{finding} {speed}"), _table(study, comparison, pair)]


def defaults(study: Study, comparison: Comparison) -> list[Block]:
    pair = comparison.defaults
    moved = abs(pair.theirs.weights - comparison.same_objective.theirs.weights).max()
    text = (
        "Unless told otherwise, scikit-learn applies an L2 penalty with C = 1, which here moves a weight "
        f"by up to {moved:.2g}. Logit Lab with l2 = 1 matches it as closely as its default tolerance "
        f"allows: {_gaps(pair)}."
    )
    return [Text(text), _table(study, comparison, pair)]


def probabilities(comparison: Comparison, rows: int = 10) -> Table:
    fits = [*comparison.same_objective[:2], *comparison.defaults[:2]]
    y = fits[0].result.y[:rows]
    cells = [
        [str(row + 1), "Yes" if event else "No", *(words.number(fit.result.risks[row], 7) for fit in fits)]
        for row, event in enumerate(y)
    ]
    return Table([comparison.rows, "Event", *(fit.name for fit in fits)], cells)


def _gaps(pair: Pair) -> str:
    return f"weights differ by at most {pair.weight_gap:.0e} and probabilities by {pair.risk_gap:.0e}"


def _duration(fit: Fit) -> str:
    return f"{words.significant(1000 * fit.seconds, 2)} ms"


def _table(study: Study, comparison: Comparison, pair: Pair) -> Table:
    titles, rows = words.term_titles(study.model), comparison.rows.lower()

    def column(fit: Fit) -> list[str]:
        result = fit.result
        figures = [result.confusion().accuracy.value, None if result.one_class else result.auc, result.log_loss]
        return [
            *(words.number(value, 7) for value in fit.weights),
            *(words.number(value, 4) for value in figures),
            f"{fit.iterations:,}",
            _duration(fit),
        ]

    names = [
        *(titles[place] for place in study.model.kept),
        f"Accuracy, {rows}",
        f"AUC, {rows}",
        f"Log loss, {rows}",
        "Iterations",
        "Time",
    ]
    header = ["Standardised weights" if comparison.is_standardized else "Weights", pair.ours.name, pair.theirs.name]
    return Table(header, list(zip(names, column(pair.ours), column(pair.theirs), strict=True)))
