"""Making the memory of a large upload's working arrays go back to the system when they are freed."""

import ctypes
import platform
from functools import cache

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8
LARGE_ARRAY = 2**21


def return_large_arrays() -> None:
    """glibc would keep them in one heap for each thread, and each run of a page is a new thread."""
    if glibc := _glibc():
        glibc.mallopt(M_MMAP_THRESHOLD, LARGE_ARRAY)
        glibc.mallopt(M_TRIM_THRESHOLD, 4 * LARGE_ARRAY)
        glibc.mallopt(M_ARENA_MAX, 1)


def return_free_pages() -> None:
    if glibc := _glibc():
        glibc.malloc_trim(0)


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
