"""Sharing a batch among threads. The kernels release Python's lock."""

import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor


def in_chunks(task: Callable[[slice], None], count: int, threads: int | None, most: int = 32) -> None:
    """Call ``task`` on slices that cover ``range(count)``, by default on every core that we may use.

    Slices of up to ``most`` hide Python's share of a task. The last ones shrink, so the threads finish together.
    """
    if count == 1:
        return task(slice(1))
    if threads is None:
        threads = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    chunks, start = deque[slice](), 0
    while start < count:
        chunks.append(slice(start, start + min(most, max((count - start) // (2 * threads), 2))))
        start = chunks[-1].stop

    def work() -> None:
        try:
            while chunk := _next(chunks):
                task(chunk)
        finally:
            chunks.clear()  # an error or an interrupt stops the other threads too

    with ThreadPoolExecutor(threads) as pool:
        others = [pool.submit(work) for _ in range(min(threads, len(chunks)) - 1)]
        work()
        for other in others:
            other.result()


def _next(chunks: deque[slice]) -> slice | None:
    try:
        return chunks.popleft()
    except IndexError:
        return None
