"""Work on many versions with every core."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor

WORTH_A_POOL = 6
MAX_WORKERS = 4  # Each may hold a whole catalogue's XML.


def in_parallel[A, R](work: Callable[[A], R], items: Sequence[A]) -> Iterator[R]:
    """Each item's result, in order, as soon as it is ready."""
    workers = min(os.process_cpu_count() or 1, MAX_WORKERS)
    if len(items) < WORTH_A_POOL or workers == 1:
        yield from map(work, items)
        return
    # A forked child would inherit polars' threads in whatever state they are.
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(workers, context, initializer=_start_worker)
    try:
        yield from pool.map(work, items)
    finally:
        pool.terminate_workers()


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(POLARS_MAX_THREADS="1", OPENBLAS_NUM_THREADS="1")
    gc.set_threshold(200_000)
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
