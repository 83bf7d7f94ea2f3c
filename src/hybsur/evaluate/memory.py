"""Room for results."""

import math
import weakref
from collections import deque
from contextlib import suppress

import numpy as np

from hybsur.core.types import Array

_SMALLEST, _LARGEST = 2**20, 2**28  # bytes
_spares: deque[Array] = deque(maxlen=3)


def new_result(shape: tuple[int, ...], dtype: type) -> Array:
    """Like ``np.empty``, but a long result takes the memory of an earlier one that its caller has dropped.

    Fresh pages cost a long waveform as much as computing it does, and more in a virtual machine.
    """
    size = math.prod(shape) * np.dtype(dtype).itemsize
    if not _SMALLEST <= size <= _LARGEST:
        return np.empty(shape, dtype)
    block = _take_spare(size)
    # Behind a memoryview, this array is the base of every view of it, so it dies only with the last of them.
    result = np.frombuffer(memoryview(block)[:size], dtype)
    weakref.finalize(result, _spares.append, block)
    return result.reshape(shape)


def _take_spare(size: int) -> Array:
    with suppress(IndexError):  # another thread took the last one
        for _ in range(len(_spares)):
            block = _spares.popleft()
            if size <= len(block) <= 3 * size:
                return block
            _spares.append(block)
    # Room for the next signal to be longer. Pages that are never touched cost nothing.
    return np.empty(min(2 * size, _LARGEST), np.uint8)
