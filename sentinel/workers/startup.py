"""Keeps the cost of importing the vision libraries down. It is paid by every run of a command."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading_libraries() -> Iterator[None]:
    # NumPy and SciPy each start a spinning thread per core, and our matrices are tiny.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Modules last as long as the process, so searching them for garbage finds none.
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
