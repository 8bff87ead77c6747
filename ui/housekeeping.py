"""Once for each server: keeping patients' rows off the disk, and out of memory when their visitor has gone."""

import gc
import threading
import time
from functools import cache

from starlette.formparsers import MultiPartParser

from logitlab.data import MAX_BYTES

SECONDS_BETWEEN_COLLECTIONS = 20


@cache
def start() -> None:
    # Streamlit's web server would otherwise pass any upload over a megabyte through a temporary file.
    MultiPartParser.spool_max_size = 2 * MAX_BYTES
    threading.Thread(target=_collect_for_ever, daemon=True).start()


def _collect_for_ever() -> None:
    """Only a full collection frees an ended session. Streamlit's own, after every run, is off because it is slow."""
    while True:
        time.sleep(SECONDS_BETWEEN_COLLECTIONS)
        gc.collect()
