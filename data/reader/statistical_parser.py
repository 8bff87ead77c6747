"""Parse an SPSS, Stata or SAS file in a process of its own, since a damaged one can crash the C library.

Run as a script with the kind of file and the limits on columns and cells. The file comes on standard input, and
goes to standard output as an Arrow table, with its labels and missing codes as metadata. It imports nothing of
Logit Lab, so that it starts quickly.
"""

import io
import json
import sys
from typing import Any

import numpy as np
import pyarrow as pa


def parse(content: bytes, kind: str, max_columns: int, max_cells: int) -> pa.Table:
    """A table past a limit comes back empty, with its shape."""
    import pyreadstat

    def read(**options: Any) -> tuple[dict[str, Any], Any]:
        keep_codes = {"user_missing": True} if kind == "sav" else {}
        reader = getattr(pyreadstat, f"read_{kind}")
        try:
            return reader(io.BytesIO(content), output_format="dict", **keep_codes, **options)
        except UnicodeDecodeError:  # SAS transport files name no encoding
            return reader(io.BytesIO(content), output_format="dict", encoding="WINDOWS-1252", **keep_codes, **options)

    _, header = read(metadataonly=True)
    columns = len(header.column_names)
    rows = header.number_rows or 0
    if kind == "xport":  # which does not count its rows
        rows = len(content) // sum(header.variable_storage_width.values())
    if columns > max_columns or rows * columns > max_cells:
        return pa.table({}, metadata={"about": json.dumps({"shape": [rows, columns]})})
    data, header = read()
    about = {
        "shape": [len(next(iter(data.values()))), columns],
        "labels": header.column_names_to_labels,
        "value_labels": {name: list(labels.items()) for name, labels in header.variable_value_labels.items()},
        "missing_ranges": header.missing_ranges,
    }
    arrays = {name: _array(data.pop(name), header.readstat_variable_types[name]) for name in header.column_names}
    return pa.table(arrays, metadata={"about": json.dumps(about, default=str)})


def _array(values: Any, stored_as: str) -> pa.Array:
    first = next((value for value in values if value is not None and value == value), 0.0)
    if not isinstance(first, int | float | np.number):  # text, or dates and times, which become ISO text
        texts = ("" if value is None or value != value else str(value).removesuffix(" 00:00:00") for value in values)
        return pa.array(texts, pa.string())
    numbers = np.array(values, dtype=float)
    if stored_as == "float":  # single precision, in which 22.3 would otherwise read 22.299999237
        numbers = numbers.astype(np.float32).astype(str).astype(float)
    return pa.array(numbers, from_pandas=True)


if __name__ == "__main__":
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would put patients on the disk
    table = parse(sys.stdin.buffer.read(), sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
    with pa.ipc.new_stream(sys.stdout.buffer, table.schema) as stream:
        stream.write_table(table)
