"""Files in and out, and the bundled cohort."""

from .cohort import load_cohort
from .columns import Stray
from .export import to_csv
from .limits import MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_UNPACKED_BYTES
from .options import ENCODINGS, MISSING_TEXTS, SEPARATORS, FileError, ReadOptions
from .reading import Reading, read_cells, read_file, read_table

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
    "load_cohort",
    "read_cells",
    "read_file",
    "read_table",
    "to_csv",
]
