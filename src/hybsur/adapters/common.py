"""What the adapters share: finding the model, and checking what other tools ask of it."""

from __future__ import annotations

import os
from functools import lru_cache
from typing import Any

import numpy as np

from hybsur import load
from hybsur.core.errors import FileError, InputError, OutOfRangeError
from hybsur.core.types import Array

_TELLTALES = {"waveform": "frequency_domain", "ringdown": "remnant", None: "modes"}
_IN_PLANE_ROUNDING = 1e-7  # a tilt of pi, even in single precision, leaves less than this


def find_model(given: Any, kind: str | None = "waveform") -> Any:
    """The model that is ``given``, itself or as a path, or else the one that the environment names."""
    variable = "HYBSUR_RINGDOWN_MODEL" if kind == "ringdown" else "HYBSUR_MODEL"
    given = given or os.environ.get(variable) or os.environ.get("HYBSUR_MODEL")
    if not given:
        raise InputError(f"no model is chosen: pass hybsur_model=PATH, or set {variable}")
    model = given
    if isinstance(given, str | os.PathLike):
        try:
            status = os.stat(os.path.expanduser(given))  # noqa: PTH111, PTH116 (pathlib costs 5 microseconds a call)
        except OSError as error:
            raise FileError(f"cannot read the model {given}: {error.strerror}") from error
        model = _load_once(os.fspath(given), status.st_dev, status.st_ino, status.st_mtime_ns)
    if not hasattr(model, _TELLTALES[kind]):
        raise InputError(f"{given} is not a {kind or 'hybsur'} model")
    return model


@lru_cache(maxsize=8)
def _load_once(path: str, *identity: int) -> Any:
    """``identity`` makes a rebuilt file, or the same relative path in another folder, load afresh."""
    return load(path)


def require_aligned(name: str, in_plane_spin: float) -> None:
    if not abs(in_plane_spin) <= _IN_PLANE_ROUNDING:
        raise OutOfRangeError(
            f"{name} gives an in-plane spin of {in_plane_spin:.3g}, but the model has aligned spins only"
        )


def uniform_frequencies(step: float, highest: float) -> Array:
    """The multiples of ``step`` from zero to ``highest``."""
    from hybsur.evaluate.arguments import number, require_memory  # keeps Numba out of PyCBC's start-up

    if not 0 < number("delta_f", step) <= number("f_final", highest):
        raise InputError(
            f"delta_f must be positive and at most the highest frequency, {highest:g}, not {step:g}"
        )
    require_memory(72 * highest / step, "raise delta_f or lower the highest frequency")
    frequencies = np.arange(int(highest / step * (1 + 1e-14)) + 1, dtype=float)
    frequencies *= step
    return frequencies
