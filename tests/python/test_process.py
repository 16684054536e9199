"""How a fit shares the process: the GIL, interrupts, forks and memory."""

import multiprocessing
import signal
import sys
import threading
import tracemalloc
from typing import Any

import numpy as np
import pytest
from dirichlet_densifier import DirichletDensifier


def compute_fingerprint(X: Any) -> str:
    return DirichletDensifier().fit(X).fingerprint_


def test_other_threads_run_during_a_fit_and_can_interrupt_it(moons: Any) -> None:
    main_thread_id = threading.get_ident()
    is_done = threading.Event()

    def interrupt_fit() -> None:
        # If the GIL were held, this thread could not observe the main thread inside the core.
        while not is_done.wait(0.005):
            frame = sys._current_frames()[main_thread_id]
            if frame.f_code.co_filename.endswith("_fit.py") and "_threads" in vars(frame.f_locals["self"]):
                signal.raise_signal(signal.SIGINT)
                return

    X = np.random.default_rng(0).normal(size=(20_000, 50))
    model = DirichletDensifier(search="exact", n_jobs=1)
    threading.Thread(target=interrupt_fit).start()
    try:
        pytest.raises(KeyboardInterrupt, model.fit, X)
    finally:
        is_done.set()
    assert not hasattr(model, "labels_")
    assert model.fit(moons[0]).n_clusters_ == 2


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks by default.")
def test_forked_child_can_fit_after_its_parent() -> None:
    X = np.random.default_rng(0).normal(size=(3000, 2))
    expected = compute_fingerprint(X)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(compute_fingerprint, [X]).get(timeout=300) == expected


@pytest.mark.parametrize(("dtype", "order"), [(np.float64, "C"), (np.float32, "F")])
def test_numpy_makes_no_copy_of_an_array(dtype: Any, order: Any) -> None:
    X = np.asarray(np.random.default_rng(0).normal(size=(1000, 300)), dtype=dtype, order=order)
    model = DirichletDensifier(1, method="none", metric="euclidean").fit(X[:20])
    tracemalloc.start()
    model.fit(X)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < X.nbytes / 4
