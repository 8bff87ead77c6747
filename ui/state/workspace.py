"""All that one visitor has: their project, its files, the way back, and the results computed from it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from logitlab.core.regression import Watcher
from logitlab.data import EXAMPLE_NAME, FileError, ReadOptions, example_workbook
from logitlab.report import Study
from logitlab.ui.state import correction, datasets
from logitlab.ui.state.cache import Cache
from logitlab.ui.state.datasets import Dataset
from logitlab.ui.state.files import FIRST, FileNeeded, FileRecord, Refused, Upload, fingerprint
from logitlab.ui.state.fitting import run_study
from logitlab.ui.state.paths import Path
from logitlab.ui.state.project import Analysis, Project
from logitlab.ui.state.sources import NHANES, UPLOAD

MOST_UNDO_STEPS = 100
# Undo leaves these parts of a project as they are.
NOT_UNDONE = ("score", "learn", "other_files", "views", "visited")


class Workspace:
    def __init__(self, project: Project | None = None) -> None:
        self.cached = Cache()
        self.refused: dict[str, Refused] = {}  # by slot
        self.notices: list[str] = []  # what the visitor should be told of their last file, project or link
        self._contents: dict[str, bytes] = {}  # by fingerprint
        self._uploads: list[Upload] = []
        self._earlier: list[Project] = []
        self._is_step_open = False
        self._become(project or Project())

    def edit(self, project: Project) -> None:
        """Every change comes through here. Those before the next `end_step` are undone together."""
        if not self._is_step_open and self._undone_to(project) != self.project:
            self._earlier = [*self._earlier, self.project][-MOST_UNDO_STEPS:]
            self._is_step_open = True
        self._become(project)

    def choose(self, path: Path, value: Any) -> None:
        if path == "source" and value != self.project.source:
            self.notices = []  # they were about the other data
        self.edit(self.project.with_choice(path, value))

    def describe(self, **arguments: Any) -> None:
        """Changes the recipe, by the arguments of `fit`."""
        self.choose("recipe", self.project.recipe.changed(**arguments))

    def end_step(self) -> None:
        self._is_step_open = False

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    def undo(self) -> None:
        if self._earlier:
            self._become(self._undone_to(self._earlier.pop()))
            self._is_step_open, self.notices = False, []

    def open(self, project: Project) -> None:
        """Takes up a saved project. A file that is already here is used for it if it could be that project's."""
        at_hand = {slot: self.upload(slot) for slot in project.data_files if self.project.source == project.source}
        self.edit(project)
        self.notices = []
        for slot, upload in at_hand.items():
            wanted = project.data_files[slot]
            if upload and not self.upload(slot) and correction.is_related(project, slot, wanted, upload.record):
                self.receive(slot, upload.name, upload.content)

    def upload(self, slot: str) -> Upload | None:
        """None if the slot is empty, or if the project names a file that is not in memory."""
        record = self.project.file(slot)
        if record is None or record.fingerprint not in self._contents:
            return None
        upload = next((each for each in self._uploads if _is_reading_of(record, each)), None)
        if upload is None:
            upload = Upload.read(record.name, self._contents[record.fingerprint], record.options)
            self._uploads = [*self._uploads, upload]
        return upload

    def awaited(self, slot: str) -> FileRecord | None:
        """The file that the project names for this slot, if it has yet to be given again."""
        record = self.project.file(slot)
        return record if record and record.fingerprint not in self._contents else None

    def receive(self, slot: str, name: str, content: bytes, options: ReadOptions | None = None) -> None:
        """Without `options`, a correction is read as its forerunner was. If it cannot be read, that one stays."""
        if slot == FIRST:
            self.choose("source", UPLOAD)
        before = self.project.file(slot) or (self.project.removed if slot == FIRST else None)
        upload = self._read_as_before(slot, name, content, before) if before and options is None else None
        options = options or ReadOptions()
        try:
            upload = upload or Upload.read(name, content, options)
        except FileError as refusal:
            self.refused[slot] = Refused(name, content, options, str(refusal), refusal.option)
        else:
            self._accept(slot, upload, before)

    def start_afresh(self) -> None:
        """Without the visitor's own data, or anything that was chosen for them."""
        self.refused.clear()
        self.edit(self.project.with_source(UPLOAD).with_analysis(Analysis.starting(UPLOAD)))

    def remove(self, slot: str) -> None:
        self.refused.pop(slot, None)
        project, self.notices = self.project, []
        if slot == FIRST:
            project = replace(project, removed=project.file(slot) or project.removed)
        self.edit(project.with_file(slot, None))

    def dataset(self) -> Dataset:
        project = self.project
        if project.source == NHANES:
            return self.cached(datasets.nhanes)
        if project.source != UPLOAD:
            return self.cached(datasets.simulated, project.source, project.simulation.arguments(project.source))
        if upload := self.upload(FIRST):
            return self.cached(datasets.uploaded, upload, project.data.distinct)
        awaited = self.awaited(FIRST)
        raise FileNeeded(f"This needs your file {awaited.name} again." if awaited else "No file has been given yet.")

    def study(self, watch: Watcher | None = None, progress: Callable[[float], None] | None = None) -> Study:
        """`watch` follows a solver, and `progress` follows imputing and tuning."""
        project, train = self.project, self.project.train
        inputs = project.fitted_recipe, train.hold_out or train.test, project.data.accepted
        return self.cached(run_study, self.dataset(), *inputs, progress=(watch, progress))

    def copy(self) -> "Workspace":
        """For a duplicated tab. The two share what cannot change."""
        twin = Workspace(self.project)
        twin._contents, twin._uploads, twin._earlier = dict(self._contents), self._uploads, list(self._earlier)
        return twin

    @property
    def file_bytes(self) -> int:
        return sum(map(len, [*self._contents.values(), *(each.content for each in self.refused.values())]))

    def drop_results(self) -> None:
        """Frees all that can be computed again."""
        self.cached, self._uploads = Cache(), []

    def _undone_to(self, project: Project) -> Project:
        return replace(project, **{name: getattr(self.project, name) for name in NOT_UNDONE})

    def _become(self, project: Project) -> None:
        """A file that the project no longer names leaves memory, with every result that might hold a part of it."""
        self.project, records = project, project.every_file()
        named = {record.fingerprint for record in records}
        uploads = [each for each in self._uploads if any(_is_reading_of(record, each) for record in records)]
        if len(uploads) < len(self._uploads) or not named.issuperset(self._contents):
            self._contents = {key: content for key, content in self._contents.items() if key in named}
            self.cached, self._uploads = Cache(), uploads
        for record in records:
            # The example ships with the app, so nobody need be asked for it.
            is_missing_example = record.name == EXAMPLE_NAME and record.fingerprint not in self._contents
            if is_missing_example and fingerprint(content := example_workbook()) == record.fingerprint:
                self._contents[record.fingerprint] = content

    def _read_as_before(self, slot: str, name: str, content: bytes, before: FileRecord) -> Upload | None:
        """With all of the earlier options, or else with those that do not depend on where things are in the file."""
        usual = ReadOptions()
        of_values = replace(usual, missing=before.options.missing, merge_labels=before.options.merge_labels)
        attempts = (before.options, replace(of_values, sheet=before.options.sheet), of_values)
        for options in dict.fromkeys(each for each in attempts if each != usual):
            try:
                upload = Upload.read(name, content, options)
            except FileError:
                continue
            if correction.is_related(self.project, slot, before, upload.record):
                return upload
        return None

    def _accept(self, slot: str, upload: Upload, before: FileRecord | None) -> None:
        project, record, notices = self.project, upload.record, []
        is_other_file = before is not None and before.fingerprint != record.fingerprint
        if is_other_file and (awaited := self.awaited(slot)):
            notices.append(f"These data differ from the {awaited.name} that the project used, so figures may differ.")
        if before is None or not correction.is_related(project, slot, before, record):
            project = correction.started_clean(project, slot, upload)
            if is_other_file and slot == FIRST:
                notices.append(f"{record.name} has other columns, so its set-up starts afresh.")
        elif slot == FIRST and before != record:
            project, changes = correction.corrected(project, before, upload)
            if is_other_file and before.options != record.options:
                changes.append("Some of your choices on how to read the file did not suit this one.")
            notices += [f"Your set-up is kept for {record.name}."] * is_other_file + changes
        self.refused.pop(slot, None)
        self._contents[record.fingerprint] = upload.content
        self._uploads = [upload, *(each for each in self._uploads if not _is_reading_of(record, each))]
        self.notices = notices
        self.edit((replace(project, removed=None) if slot == FIRST else project).with_file(slot, record))


def _is_reading_of(record: FileRecord, upload: Upload) -> bool:
    return (record.fingerprint, record.name, record.options) == (upload.record.fingerprint, upload.name, upload.options)
