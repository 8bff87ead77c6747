"""`write_report`: from a model and its table to a file."""

from collections.abc import Sequence
from pathlib import Path

from logitlab.core import InputError, Model, listed
from logitlab.core.table import Table, pick_columns
from logitlab.report.assessment import Assessment, Choices
from logitlab.report.document import Document
from logitlab.report.drawing import FORMATS
from logitlab.report.exports import to_figures, to_html, to_word, to_workbook
from logitlab.report.paper.assembly import assemble
from logitlab.report.paper.parts import Options
from logitlab.report.sections.external import external_validation
from logitlab.report.study import Study

WRITERS = {
    ".docx": to_word,
    ".html": lambda document: to_html(document).encode(),
    ".xlsx": to_workbook,
    ".zip": lambda document: to_figures(document, FORMATS),
}


def write_report(
    model: Model,
    table: Table,
    path: str | Path,
    external: Table = None,
    *,
    columns: Sequence[str] | None = None,
    threshold: float | None = None,
    subgroup: str | None = None,
) -> None:
    """The paper as .docx or .html, its tables as .xlsx, or its figures as .zip.

    `table` is the model's own rows. A model that was not fitted on it is validated on it instead.
    """
    if (write := WRITERS.get(Path(path).suffix.lower())) is None:
        raise InputError(f"A report's name ends in one of {listed(WRITERS)}, unlike “{Path(path).name}”.")
    Path(path).write_bytes(write(report_of(model, table, external, columns, threshold, subgroup)))


def report_of(
    model: Model,
    table: Table,
    external: Table = None,
    columns: Sequence[str] | None = None,
    threshold: float | None = None,
    subgroup: str | None = None,
) -> Document:
    """The report itself, whose `figures` and `tables` can be saved or shown one at a time."""
    if threshold is not None and not 0 < threshold < 1:
        raise InputError(f"The threshold is a risk between 0 and 1, not {threshold}.")
    pick_columns(table, [name for name in columns or () if name not in model.derive])
    study, choices = Study.of(model, table), Choices(threshold=threshold, subgroup=subgroup)
    assessment = Assessment.of(study, external if study.is_development else None, choices)
    if subgroup != assessment.subgroup:
        raise InputError(f"“{subgroup}” cannot make subgroups. These can: {listed(assessment.subgroup_columns)}.")
    further = {}
    if external is not None and not study.is_development:
        further["A second external table"] = external_validation(Assessment.of(study, external))
    return assemble(assessment, Options(columns=columns, further=further))
