"""The parts that a report can have, in order, each made of the sections that the pages show."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from logitlab.report.assessment import Assessment
from logitlab.report.blocks import Block, Chart, Text
from logitlab.report.comparison import Contest
from logitlab.report.privacy import SMALLEST_GROUP
from logitlab.report.rare_levels import note_on, stand_ins, unnamed, unnamed_model
from logitlab.report.sections import external, figures, groups, internal, participants, performance
from logitlab.report.sections import model as about_model
from logitlab.report.sections.characteristics import BY_SHAPE
from logitlab.report.sections.diagnostics import inflation
from logitlab.report.sections.effects import effects
from logitlab.report.sections.missing import missing_values
from logitlab.report.sections.nomogram import nomogram_section
from logitlab.report.sections.selection import selection
from logitlab.report.sections.training import against_truth, loss_chart

PARTICIPANTS, MODEL, PERFORMANCE = "Participants", "The model", "Performance"
TEXT, CODE, CHECKLIST = "text", "code", "checklist"
LEFT_OUT_UNLESS_ASKED = ("profile", "inflation")


@dataclass(frozen=True)
class Options:
    left_out: Sequence[str] = LEFT_OUT_UNLESS_ASKED  # keys of PARTS, or TEXT, CODE and CHECKLIST
    columns: Sequence[str] | None = None  # of the tables of characteristics; by default the predictors
    summary: str = BY_SHAPE
    tests: bool = False
    external_code: str = ""  # a Python expression for the second table
    further: Mapping[str, Sequence[Block]] = field(default_factory=dict)  # more sections on performance, by title
    contest: Contest | None = None  # the comparison of models, if that is among them


class Part(NamedTuple):
    chapter: str
    title: str
    blocks: Callable[[Assessment, Options], Sequence[Block]]
    applies: Callable[[Assessment], object] = lambda _: True  # quick to tell, so that a page can offer just these


def is_developed(assessment: Assessment) -> bool:
    return assessment.study.is_development


def can_show_rows(assessment: Assessment) -> bool:
    """With so few on either side, a curve's steps or a threshold would be single patients' risks."""
    result = assessment.shown()[1]
    return min(result.events, result.rows - result.events) >= SMALLEST_GROUP


def _unnamed(assessment: Assessment) -> Assessment:
    """For the parts that name the model's levels. Performance is not worked out again from it."""
    return replace(assessment, study=unnamed(assessment.study))


def _flow(assessment: Assessment, _: Options) -> list[Block]:
    study, second = assessment.study, assessment.external
    blocks = participants.flow(study) if study.is_development else []
    if second:
        diagram = participants.flow_chart(second.result.flow, study.recipe)
        blocks.append(diagram.captioned(f"Flow of the rows of {second.name}", "external-flow"))
    return blocks


def _characteristics(assessment: Assessment, options: Options) -> list[Block]:
    study, second = assessment.study, assessment.external
    rows = (second.table, second.result) if second else None
    chosen = options.columns, options.summary, options.tests
    if rows and not study.is_development:
        return participants.external_characteristics(study, rows, *chosen)
    return [*participants.characteristics(study, *chosen), *participants.data_sets(study, rows, *chosen)]


def _coefficients(assessment: Assessment, _: Options) -> list[Block]:
    note, shown = note_on(stand_ins(assessment.study)), _unnamed(assessment)
    study, model = shown.study, shown.model
    table = about_model.coefficients(study, model is not study.model)
    return [*about_model.equation(model), *[Text(note, "note")] * bool(note), *table]


def _run(assessment: Assessment, _: Options) -> list[Block]:
    study = unnamed(assessment.study)
    chart = loss_chart(study, {}).captioned("The loss as the solver ran", "loss")
    truth = (each for each in against_truth(study) if isinstance(each, Chart))
    return [chart, *(each.captioned("Estimated coefficients beside the true ones", "truth") for each in truth)]


def _on_rows_shown(section: Callable[..., list[Block]], at_threshold: bool = False) -> Callable[..., list[Block]]:
    def blocks(assessment: Assessment, _: Options) -> list[Block]:
        rows, result = assessment.shown()
        if not can_show_rows(assessment):
            return [Text(f"{rows}: withheld, since under {SMALLEST_GROUP} rows have the event, or do not.", "note")]
        return section(result, rows, *[assessment.threshold] * at_threshold)

    return blocks


def _recalibration(assessment: Assessment, _: Options) -> list[Block]:
    if (done := assessment.recalibration) is None:
        return []
    return [
        *external.recalibration(assessment),
        Text("The recalibrated model is:"),
        *about_model.equation(unnamed_model(done.model, stand_ins(assessment.study))),
    ]


def _has_gaps(assessment: Assessment) -> bool:
    study = assessment.study
    return study.is_development and any(study.flow.missing.get(name) for name in study.recipe.inputs)


PARTS = {
    "flow": Part(PARTICIPANTS, "Flow diagram", _flow),
    "characteristics": Part(PARTICIPANTS, "Characteristics", _characteristics),
    "missing": Part(PARTICIPANTS, "Missing values", lambda each, _: missing_values(unnamed(each.study)), _has_gaps),
    "selection": Part(
        MODEL, "Tuning", lambda each, _: selection(unnamed(each.study)), lambda each: each.study.model.tuning
    ),
    "run": Part(
        MODEL,
        "The solver's run",
        _run,
        lambda each: each.study.recipe.settings.solver != "newton" and each.study.history.losses,
    ),
    "equation": Part(MODEL, "Equation and coefficients", _coefficients),
    "profile": Part(
        MODEL,
        "Profile intervals",
        lambda each, _: about_model.profile_table(unnamed(each.study)),
        lambda each: each.study.model.uncertainty == "wald" and about_model.can_test(each.study),
    ),
    "effects": Part(
        MODEL,
        "Odds ratios",
        lambda each, _: effects(unnamed(each.study), each.choices.increments, each.at, _unnamed(each).model),
    ),
    "curves": Part(
        MODEL,
        "Curves",
        lambda each, _: about_model.curves(unnamed(each.study), _unnamed(each).model),
        lambda each: each.study.model.design.knots,
    ),
    "tests": Part(
        MODEL,
        "Joint tests",
        lambda each, _: about_model.joint_tests(each.study),
        lambda each: about_model.can_test(each.study),
    ),
    "inflation": Part(
        MODEL,
        "Variance inflation",
        lambda each, _: inflation(unnamed(each.study).model),
        lambda each: each.study.model.has_tests,
    ),
    "nomogram": Part(MODEL, "Nomogram", lambda each, _: nomogram_section(_unnamed(each).model)),
    "performance": Part(PERFORMANCE, "Every data set", lambda each, _: figures.every_data_set(each)),
    "discrimination": Part(PERFORMANCE, "Discrimination", _on_rows_shown(performance.discrimination)),
    "calibration": Part(PERFORMANCE, "Calibration", _on_rows_shown(performance.calibration)),
    "decisions": Part(PERFORMANCE, "Decisions", _on_rows_shown(performance.decisions, at_threshold=True)),
    "internal": Part(
        PERFORMANCE, "Internal validation", lambda each, _: internal.internal_validation(each), is_developed
    ),
    "size": Part(PERFORMANCE, "Sample size", lambda each, _: internal.sample_size(each.study.model), is_developed),
    "subgroups": Part(PERFORMANCE, "Subgroups", lambda each, _: groups.subgroups(each), lambda each: each.subgroup),
    "sites": Part(PERFORMANCE, "Sites", lambda each, _: groups.sites(each), lambda each: each.site_column),
    "external": Part(
        PERFORMANCE,
        "External validation",
        lambda each, _: external.external_validation(each),
        lambda each: each.external,
    ),
    "recalibration": Part(PERFORMANCE, "Recalibration", _recalibration, lambda each: each.recalibration),
}
