"""Checking what callers pass, with errors that name the argument."""

import math
import os
import reprlib
from typing import Any, NamedTuple

import numpy as np

from hybsur.core.errors import InputError
from hybsur.core.jit import kernel
from hybsur.core.types import Array

_POSITIVE = frozenset({"q", "mass1", "mass2", "total_mass", "distance", "dt", "delta_t"})
_NON_NEGATIVE = frozenset({"f_low", "f_ref", "frequencies"})
_SCALARS = (float, int, np.floating, np.integer)
_PHYSICAL_MEMORY = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")


def number(name: str, value: Any) -> float:
    """One finite number as a float64, positive or non-negative if its name requires that."""
    if type(value) is float and 0 < value < math.inf:
        return value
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
    array = _real_array(name, value)
    if array.size:
        number(name, array.min())
        number(name, array.max())
    return array


class Samples(NamedTuple):
    """Times or frequencies as ``given``, the same ``rising``, and the ``order`` that sorted them if one was needed."""

    given: Array
    rising: Array
    order: Array | None = None

    def restore(self, results: Array) -> Array:
        """Put results at the rising samples into the given order, along the last axis."""
        if self.order is None:
            return results
        restored = np.empty_like(results)
        restored[..., self.order] = results
        return restored


def sorted_samples(name: str, value: Any) -> Samples:
    """A one-dimensional, contiguous array of times or frequencies. It may be the caller's own."""
    given = _real_array(name, value)
    if given.ndim != 1:
        raise InputError(f"{name} must be a one-dimensional array, not one of shape {given.shape}")
    if not given.flags.carray:  # any other kind of array would compile every kernel anew
        given = given.copy()
    order = None if _rises(given) else np.argsort(given)
    rising = given if order is None else given[order]
    if len(rising):  # NaN sorts last
        number(name, rising.item(0))
        number(name, rising.item(-1))
    return Samples(given, rising, order)


def samples(name: str, value: Any) -> Array:
    return sorted_samples(name, value).given


def parameter_rows(**named: Any) -> tuple[Array, tuple[int, ...]]:
    """The arguments broadcast together, as rows (n, arguments), and their common shape: () for one binary."""
    scalars = [number(name, value) for name, value in named.items() if isinstance(value, _SCALARS)]
    if len(scalars) == len(named):
        return np.array([scalars]), ()
    arrays = {name: numbers(name, value) for name, value in named.items()}
    try:
        columns = np.broadcast_arrays(*arrays.values())
    except ValueError:
        shapes = ", ".join(f"{name} {array.shape}" for name, array in arrays.items() if array.ndim)
        raise InputError(f"the parameters' shapes do not match: {shapes}") from None
    require_memory(32.0 * len(columns) * columns[0].size, "ask for fewer binaries")
    return np.column_stack([column.ravel() for column in columns]), columns[0].shape


def require_memory(size: float, remedy: str) -> None:
    """Refuse a result of ``size`` bytes that could not fit, before any of it is allocated."""
    if size > 0.8 * _PHYSICAL_MEMORY:
        raise InputError(
            f"the result would take {size / 1e9:.3g} GB, and this machine has {_PHYSICAL_MEMORY / 1e9:.3g} GB: {remedy}"
        )


def _real_array(name: str, value: Any) -> Array:
    try:
        array = np.asarray(value)
    except ValueError:  # ragged
        array = np.asarray(None)
    if array.dtype.kind not in "fiu":
        raise InputError(f"{name} must be a real number or an array of them, not {reprlib.repr(value)}")
    require_memory(24.0 * array.size, f"{name} has too many entries")
    return array.astype(float, copy=False)


@kernel
def _rises(values: Array) -> bool:
    falls = 0
    for j in range(len(values) - 1):
        falls += not values[j] <= values[j + 1]
    return not falls
