import gc

import pytest

from sentinel.workers.startup import loading_libraries


def test_garbage_is_collected_again_even_after_a_failed_import(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    with pytest.raises(ImportError), loading_libraries():
        raise ImportError
    gc.unfreeze()
    assert gc.isenabled()
