"""The report: one HTML file that opens offline and holds no patient rows."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from datetime import date
from html import escape

from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from logitlab.core import InputError, data_checks
from logitlab.core.version import VERSION
from logitlab.report import words
from logitlab.report.assessment import Assessment
from logitlab.report.blocks import TABLE_STYLE, Block, Chart, SideBySide, Table, Text
from logitlab.report.sections import external, figures, groups, internal, performance
from logitlab.report.sections import model as about_model
from logitlab.report.sections import participants as cohort
from logitlab.report.sections.effects import effects
from logitlab.report.sections.snippet import snippet
from logitlab.report.sections.verdict import verdict

STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #222; overflow-wrap: anywhere; }
body { max-width: 680px; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2rem; border-bottom: 1px solid #ccc; break-after: avoid; }
.note { color: #555; font-size: .85rem; }
.warning { border-left: 4px solid #d55e00; padding-left: .75rem; }
pre { background: #f5f5f5; padding: .75rem; white-space: pre-wrap; font-size: .8rem; }
.ll-table { margin: 1rem 0; max-height: none !important; overflow-wrap: normal; }
.chart, pre, tr { break-inside: avoid; }
"""
# The page may run its own scripts and nothing else, and can fetch nothing.
POLICY = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; img-src data: blob:"
DRAW = """
for (const holder of document.querySelectorAll(".chart")) {
  const figure = JSON.parse(holder.dataset.figure);
  Plotly.newPlot(holder, figure.data, figure.layout, {staticPlot: true, responsive: true});
}
"""


def report(assessment: Assessment) -> str:
    title = escape(f"Risk model for {assessment.study.model.outcome.statement}")
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title}</title>'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}"><style>{TABLE_STYLE}{STYLE}</style></head>'
        f"<body><h1>{title}</h1>{_html(contents(assessment))}"
        f"<script>{get_plotlyjs()}</script><script>{DRAW}</script></body></html>"
    )


def contents(assessment: Assessment) -> Iterator[Block]:
    study = assessment.study
    model, everyone = study.model, study.cohort
    yield Text(f"Data: {study.source.title}. {words.provenance(model)} Logit Lab {VERSION}, {date.today()}.", "note")
    if study.source.is_simulated:
        yield Text(study.source.caption, "warning")
    yield from verdict(assessment)
    yield from (Text(note, "warning") for note in model.notes)
    yield from (
        Text(each.text, "warning") for each in data_checks(study.table, study.recipe) if each not in model.messages
    )
    yield from figures.every_data_set(assessment)

    yield Text("Participants", "heading")
    yield cohort.flow_table(everyone.flow, study.recipe)
    if study.test_share:
        yield Text(
            f"{model.rows_used:,} of the rows used are training rows; the rest were held back as test rows.", "note"
        )
    yield from cohort.characteristics(study)
    yield from external.external_validation(assessment)
    yield from external.recalibration(assessment)

    yield Text("The model", "heading")
    yield from about_model.equation(model)
    has_profile = model.has_tests and about_model.profile_is_quick(model)
    yield from about_model.profile_table(study) if has_profile else about_model.coefficients(study)
    yield Text("Effects", "heading")
    yield from effects(study)
    yield from about_model.curves(study)
    try:
        yield from _performance(assessment)
    except InputError as problem:
        yield Text(str(problem), "warning")
    yield Text("Optimism", "heading")
    yield from internal.internal_validation(assessment)
    yield Text("Sample size", "heading")
    yield from internal.sample_size(model)

    yield Text("To reproduce the fit", "heading")
    settings = asdict(study.recipe.settings) | {
        "max_iter": study.recipe.settings.iterations,
        "tol": study.recipe.settings.tol if study.recipe.settings.tol == 0 else study.recipe.settings.tolerance,
    }
    settings |= {"test_share": study.test_share, "resamples": assessment.resamples, "folds": assessment.folds}
    yield Text(
        f"Settings: {', '.join(f'{name} = {value}' for name, value in settings.items())}. The seed is {study.seed}.",
        "note",
    )
    yield Text(snippet(study), "code")


def _performance(assessment: Assessment) -> Iterator[Block]:
    rows, result = assessment.shown()
    yield Text("Discrimination", "heading")
    yield from performance.discrimination(result, rows)
    yield Text("Calibration", "heading")
    yield from performance.calibration(result, rows)
    yield Text("Decisions", "heading")
    yield from performance.decisions(result, rows, assessment.threshold)
    yield from groups.subgroups(assessment)


def _html(blocks: Iterable[Block]) -> str:
    parts = []
    for block in blocks:
        match block:
            case Text(text, tone):
                tag = {"heading": "h2", "code": "pre"}.get(tone, "p")
                parts.append(f'<{tag} class="{tone}">{escape(text)}</{tag}>')
            case Table():
                parts.append(block.to_html())
            case Chart(figure, alt):
                spec = escape(to_json_plotly(figure))
                parts.append(f'<div class="chart" role="img" aria-label="{escape(alt)}" data-figure="{spec}"></div>')
            case SideBySide(left, right):
                parts.append(_html([*left, *right]))
    return "\n".join(parts)
