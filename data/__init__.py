"""Files in and out, and the bundled cohort and models."""

from logitlab.data.bundled_cohort import load_cohort
from logitlab.data.bundled_models import bundled_model_files
from logitlab.data.example import EXAMPLE_NAME, example_workbook
from logitlab.data.export import to_csv
from logitlab.data.reader.columns import Stray
from logitlab.data.reader.limits import MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_UNPACKED_BYTES
from logitlab.data.reader.log import Question
from logitlab.data.reader.memory import free_memory
from logitlab.data.reader.opening import FILE_TYPES
from logitlab.data.reader.options import ENCODINGS, MISSING_TEXTS, SEPARATORS, FileError, ReadOptions
from logitlab.data.reader.reading import Reading, read_cells, read_file, read_table
from logitlab.data.reader.statistical import statistical_kind
from logitlab.data.reader.workbook import sheet_names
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
