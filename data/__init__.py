"""Files in and out, and the bundled cohort and models."""

from .bundled_models import bundled_model_files
from .cohort import load_cohort
from .columns import Stray
from .export import to_csv
from .limits import MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_UNPACKED_BYTES
from .options import ENCODINGS, MISSING_TEXTS, SEPARATORS, FileError, ReadOptions
from .reading import Reading, read_cells, read_file, read_table
from .workbook import sheet_names

__all__ = [
    "ENCODINGS",
    "MAX_BYTES",
    "MAX_CELLS",
    "MAX_COLUMNS",
    "MAX_UNPACKED_BYTES",
    "MISSING_TEXTS",
    "SEPARATORS",
    "FileError",
    "ReadOptions",
    "Reading",
    "Stray",
    "bundled_model_files",
    "load_cohort",
    "read_cells",
    "read_file",
    "read_table",
    "sheet_names",
    "to_csv",
]
