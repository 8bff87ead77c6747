"""Every choice that a visitor has made, and fingerprints of their files. No rows."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Annotated, Any, Self

from logitlab.core import VERSION, InputError, Recipe
from logitlab.ui.state import schema
from logitlab.ui.state.compare_choices import CompareChoices
from logitlab.ui.state.data_choices import DataChoices
from logitlab.ui.state.evaluate_choices import EvaluateChoices
from logitlab.ui.state.files import FIRST, SECOND, FileRecord
from logitlab.ui.state.learn_choices import LearnChoices
from logitlab.ui.state.paths import Path, with_value
from logitlab.ui.state.report_choices import ReportChoices
from logitlab.ui.state.score_choices import ScoreChoices
from logitlab.ui.state.simulation import Simulation
from logitlab.ui.state.sources import REALISTIC, SOURCES, starting_recipe
from logitlab.ui.state.train_choices import TrainChoices

FORMAT, FORMAT_VERSION = "logit-lab-project", 1
MOST_BYTES = 10 * 2**20


@dataclass(frozen=True)
class Analysis:
    """The choices that belong to one source of data. Each source keeps its own."""

    recipe: Recipe = field(default_factory=lambda: starting_recipe(REALISTIC))  # a draft: see Project.fitted_recipe
    data: DataChoices = field(default_factory=DataChoices)
    train: TrainChoices = field(default_factory=TrainChoices)
    evaluate: EvaluateChoices = field(default_factory=EvaluateChoices)
    report: ReportChoices = field(default_factory=ReportChoices)
    data_files: Mapping[str, FileRecord] = field(default_factory=dict)  # the first and the second
    removed: FileRecord | None = None  # a first file that has gone, whose set-up waits for its correction

    @staticmethod
    def starting(source: str) -> "Analysis":
        return Analysis(recipe=starting_recipe(source), train=TrainChoices.starting(source))


@dataclass(frozen=True)
class Project(Analysis):
    """The analysis of the current source, with the choices that outlast a change of source."""

    source: Annotated[str, SOURCES] = REALISTIC
    shelved: Mapping[Annotated[str, SOURCES], Analysis] = field(default_factory=dict)
    simulation: Simulation = field(default_factory=Simulation)
    compare: CompareChoices = field(default_factory=CompareChoices)
    score: ScoreChoices = field(default_factory=ScoreChoices)
    learn: LearnChoices = field(default_factory=LearnChoices)
    other_files: Mapping[str, FileRecord] = field(default_factory=dict)
    views: Mapping[str, Any] = field(default_factory=dict)  # open tabs and the like, which change no result
    visited: tuple[str, ...] = ()  # pages

    @cached_property
    def fitted_recipe(self) -> Recipe:
        """The draft as it is fitted: with the solver's settings, and without those of columns not in use."""
        return self.recipe.applicable().changed(**self.train.arguments(self.source))

    @property
    def analysis(self) -> Analysis:
        return Analysis(**_parts(self))

    @property
    def has_own_model(self) -> bool:
        """Whether the visitor has met the model that they train: on Data or Train, or in an experiment's address."""
        is_untouched = (self.source, self.analysis, self.simulation) == (REALISTIC, Analysis(), Simulation())
        return not is_untouched or not {"data", "train"}.isdisjoint(self.visited)

    def with_choice(self, path: Path, value: Any) -> Self:
        return self.with_source(value) if path == "source" else with_value(self, path, schema.frozen(value))

    def with_analysis(self, analysis: Analysis) -> Self:
        return replace(self, **_parts(analysis))

    def with_source(self, source: str) -> Self:
        shelved = {**self.shelved, self.source: self.analysis}
        analysis = shelved.pop(source, None) or Analysis.starting(source)
        return replace(self.with_analysis(analysis), source=source, shelved=shelved)

    def file(self, slot: str) -> FileRecord | None:
        return getattr(self, _holder(slot)).get(slot)

    def with_file(self, slot: str, record: FileRecord | None) -> Self:
        return self.with_choice((_holder(slot), slot), record)

    def every_file(self) -> list[FileRecord]:
        analyses = (self, *self.shelved.values())
        return [*self.other_files.values(), *(record for each in analyses for record in each.data_files.values())]

    def to_json(self, indent: int | None = 1) -> str:
        document = {"format": FORMAT, "version": FORMAT_VERSION, "software": VERSION, **schema.to_json(self)}
        return json.dumps(document, indent=indent)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        if len(text) > MOST_BYTES:
            raise InputError(f"A project file is at most {MOST_BYTES // 2**20} MB, so this is something else.")
        try:
            document = json.loads(text)
        except (ValueError, RecursionError):
            raise InputError("This is not a project file, or it is cut short.") from None
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise InputError("This is not a project file. A model file is opened on the Score page.")
        if document.get("version") != FORMAT_VERSION:
            raise InputError("This project was saved by a newer Logit Lab. Update this one to open it.")
        return schema.from_json(cls, document, "project")


def _parts(analysis: Analysis) -> dict[str, Any]:
    return {each.name: getattr(analysis, each.name) for each in fields(Analysis)}


def _holder(slot: str) -> str:
    return "data_files" if slot in (FIRST, SECOND) else "other_files"
