"""Files in and out, and the bundled cohort and models."""

from logitlab.data.bundled_cohort import load_cohort
from logitlab.data.bundled_models import bundled_model_files
from logitlab.data.example import EXAMPLE_NAME, example_workbook
from logitlab.data.export import to_csv
from logitlab.data.reader import (
    ENCODINGS,
    FILE_TYPES,
    MAX_BYTES,
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_UNPACKED_BYTES,
    MISSING_TEXTS,
    SEPARATORS,
    FileError,
    Question,
    Reading,
    ReadOptions,
    Stray,
    free_memory,
    read_cells,
    read_file,
    read_table,
    sheet_names,
    statistical_kind,
)
from logitlab.data.returned_file import Download, with_columns

__all__ = [
    "ENCODINGS",
    "EXAMPLE_NAME",
    "FILE_TYPES",
    "MAX_BYTES",
    "MAX_CELLS",
    "MAX_COLUMNS",
    "MAX_UNPACKED_BYTES",
    "MISSING_TEXTS",
    "SEPARATORS",
    "Download",
    "FileError",
    "Question",
    "ReadOptions",
    "Reading",
    "Stray",
    "bundled_model_files",
    "example_workbook",
    "free_memory",
    "load_cohort",
    "read_cells",
    "read_file",
    "read_table",
    "sheet_names",
    "statistical_kind",
    "to_csv",
    "with_columns",
]
