"""Surrogate models of black-hole waveforms. Start with :func:`load`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from hybsur.core.errors import (
    ExtrapolationWarning,
    FileError,
    HybsurError,
    InputError,
    OutOfRangeError,
    SamplingWarning,
    StandInWarning,
)

if TYPE_CHECKING:
    from os import PathLike

__version__ = "0.1.0"
__all__ = [
    "ExtrapolationWarning",
    "FileError",
    "HybsurError",
    "InputError",
    "OutOfRangeError",
    "SamplingWarning",
    "StandInWarning",
    "load",
]


def load(path: str | PathLike[str]) -> Any:
    """Open a waveform or ringdown model: one of ours, or a file in gwsurrogate's or LAL's format.

    Returns a :class:`hybsur.evaluate.model.WaveformModel` or a
    :class:`hybsur.evaluate.ringdown.RingdownModel`.
    """
    # Imported here so that PyCBC's plug-in scan and short pipeline jobs do not pay for Numba.
    from hybsur.loading import load_model

    return load_model(path)
