"""Room for results."""

import math
import weakref
from collections import deque
from contextlib import suppress

import numpy as np

from hybsur.core.types import Array

_SMALLEST, _LARGEST = 2**20, 2**29  # bytes
#: Blocks that no result uses any more.
spares: deque[Array] = deque(maxlen=4)


def new_result(shape: tuple[int, ...], dtype: type) -> Array:
    """Like ``np.empty``, but a long result takes the memory of an earlier one that its caller has dropped.

    Fresh pages cost a long waveform as much as computing it does, and more in a virtual machine.
    """
    size = math.prod(shape) * np.dtype(dtype).itemsize
    if not _SMALLEST <= size <= _LARGEST:
        return np.empty(shape, dtype)
    block = _block(size)
    # Behind a memoryview, this array is the base of every view of it, so it dies only with the last of them.
    result: Array = np.frombuffer(block.data[:size], dtype)
    weakref.finalize(result, spares.append, block)
    return result.reshape(shape)


def _block(size: int) -> Array:
    """The tightest spare block that fits, or a new one."""
    taken = []
    with suppress(IndexError):  # popping until it is empty is safe among threads
        while True:
            taken.append(spares.popleft())
    fitting = [block for block in taken if size <= len(block) <= 3 * size]
    if not fitting:
        # The new block takes over from any that are a little shorter, so a loop soon keeps just its longest.
        spares.extend(block for block in taken if not size / 2 < len(block) < size)
        return np.empty(size, np.uint8)
    chosen = min(fitting, key=len)
    spares.extend(block for block in taken if block is not chosen)
    return chosen
