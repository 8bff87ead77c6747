"""The app, reporting each file that it opens to write, and for each line of input what it holds of a marked upload."""

import gc
import io
import os
import sys
import threading

import pandas as pd
from streamlit.runtime import Runtime

from logitlab import launcher
from logitlab.ui import workarounds

LEAST_BYTES = 20_000


def report_writing(event, arguments):
    if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR) and "__pycache__" not in str(arguments[0]):
        print("Opened to write:", arguments[0], file=sys.stderr, flush=True)


def is_marked(held, mark):
    if isinstance(held, io.BytesIO) and not held.closed:
        held = held.getvalue()
    if isinstance(held, bytes):
        return len(held) > LEAST_BYTES and mark.encode() in held[:200]
    return type(held) is pd.DataFrame and mark in held.columns


def answer():
    for line in sys.stdin:
        gc.collect()
        # Bytes, and tuples and dictionaries of them, are not among the objects that the collector lists.
        found = gc.get_objects()
        for _ in range(2):
            found += [each for each in gc.get_referents(*found) if not gc.is_tracked(each)]
        copies = len({id(each) for each in found if is_marked(each, line.strip())})
        del found
        print(copies, Runtime.instance().uploaded_file_mgr._file_count, flush=True)


if __name__ == "__main__":
    if os.environ.get("SPOOL"):
        workarounds.keep_uploads_off_the_disk = lambda _: None
    sys.addaudithook(report_writing)
    threading.Thread(target=answer, daemon=True).start()
    launcher.main()
