"""How kernels are compiled."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba

_PACKAGE = Path(__file__).parents[1]
_SOURCES = sorted([*_PACKAGE.glob("core/*.py"), *_PACKAGE.glob("evaluate/**/*.py")])
_SOURCE_DIGEST = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:10]
# Multiply-adds may fuse, but sums keep their order, on which the rounding in vector_math relies.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": {"contract", "nsz", "arcp"}}


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function, caching the machine code wherever Numba finds a writable folder."""
    # Numba notices edits to a kernel's own file only. Naming the cache after all the sources keeps
    # an edited helper from leaving stale code in its callers.
    function.__qualname__ += f"_{_SOURCE_DIGEST}"
    try:
        return numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # no writable folder at all
        return numba.njit(**_OPTIONS)(function)


def inlined(function: Callable[..., Any]) -> Any:
    """A helper that is merged into its callers' loops, so that they still vectorise."""
    return numba.njit(forceinline=True, **_OPTIONS)(function)
