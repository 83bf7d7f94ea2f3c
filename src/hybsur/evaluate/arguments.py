"""Checking what callers pass, with errors that name the argument."""

import math
import os
from typing import Any

import numpy as np

from hybsur.core.errors import InputError
from hybsur.core.types import Array

_POSITIVE = frozenset({"q", "mass1", "mass2", "distance", "dt", "delta_t"})
_NON_NEGATIVE = frozenset({"f_low", "f_ref", "frequencies"})
_SCALARS = (float, int, np.floating, np.integer)
_PHYSICAL_MEMORY = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")


def number(name: str, value: Any) -> float:
    """One finite number as a float64, positive or non-negative if its name requires that."""
    if not isinstance(value, _SCALARS):
        array = numbers(name, value)
        if array.ndim:
            raise InputError(f"{name} must be one number, not an array of shape {array.shape}")
        value = array
    value = float(value)
    if not math.isfinite(value):
        raise InputError(f"{name} must be finite, not {value}")
    if value <= 0 and (name in _POSITIVE or (value < 0 and name in _NON_NEGATIVE)):
        raise InputError(
            f"{name} must be {'positive' if name in _POSITIVE else 'zero or positive'}, not {value}"
        )
    return value


def numbers(name: str, value: Any) -> Array:
    """A float64 array of any shape, each entry checked as :func:`number` does. It may be the caller's own."""
    try:
        array = np.asarray(value)
    except ValueError:
        array = np.asarray(None)
    if array.dtype.kind not in "fiu":
        raise InputError(f"{name} must be a real number or an array of them, not {value!r}")
    array = array.astype(float, copy=False)
    if array.size:
        number(name, array.min())
        number(name, array.max())
    return array


def samples(name: str, value: Any) -> Array:
    """A one-dimensional, contiguous array of times or frequencies."""
    array = numbers(name, value)
    if array.ndim != 1:
        raise InputError(f"{name} must be a one-dimensional array, not one of shape {array.shape}")
    return np.require(array, requirements="CAW")


def parameter_rows(**named: Any) -> tuple[Array, tuple[int, ...]]:
    """The arguments broadcast together, as rows (n, arguments), and their common shape: () for one binary."""
    if all(isinstance(value, _SCALARS) for value in named.values()):
        return np.array([[number(name, value) for name, value in named.items()]]), ()
    arrays = {name: numbers(name, value) for name, value in named.items()}
    try:
        columns = np.broadcast_arrays(*arrays.values())
    except ValueError:
        shapes = ", ".join(f"{name} {array.shape}" for name, array in arrays.items() if array.ndim)
        raise InputError(f"the parameters' shapes do not match: {shapes}") from None
    return np.column_stack([column.ravel() for column in columns]), columns[0].shape


def require_memory(size: float, remedy: str) -> None:
    """Refuse a result of ``size`` bytes that could not fit, before any of it is allocated."""
    if size > 0.8 * _PHYSICAL_MEMORY:
        raise InputError(
            f"the result would take {size / 1e9:.3g} GB, and this machine has {_PHYSICAL_MEMORY / 1e9:.3g} GB: {remedy}"
        )
