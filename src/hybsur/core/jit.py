"""How kernels are compiled."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba

_PACKAGE = Path(__file__).parents[1]
_SOURCES = sorted([*_PACKAGE.glob("core/*.py"), *_PACKAGE.glob("evaluate/**/*.py")])
_SOURCE_DIGEST = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:10]
# Fused multiply-adds and reordered sums let loops vectorise; NaN and infinity keep their meaning.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": {"contract", "nsz", "arcp"}}


def kernel(function: Callable[..., Any], reorder_sums: bool = False) -> Any:
    """Compile a function, caching the machine code wherever Numba finds a writable folder."""
    # Numba notices edits to a kernel's own file only. Naming the cache after all the sources keeps
    # an edited helper from leaving stale code in its callers.
    function.__qualname__ += f"_{_SOURCE_DIGEST}"
    options = _OPTIONS | {"fastmath": _OPTIONS["fastmath"] | ({"reassoc"} if reorder_sums else set())}
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # no writable folder at all
        return numba.njit(**options)(function)


def summing_kernel(function: Callable[..., Any]) -> Any:
    """A kernel whose sums may be reordered, which a vectorised reduction needs."""
    return kernel(function, reorder_sums=True)


def inlined(function: Callable[..., Any]) -> Any:
    """A helper that is merged into its callers' loops, so that they still vectorise."""
    return numba.njit(forceinline=True, **_OPTIONS)(function)
