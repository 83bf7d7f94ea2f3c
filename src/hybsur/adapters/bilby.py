"""A frequency-domain source model for bilby's ``WaveformGenerator``."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from hybsur.adapters.common import find_model, require_aligned
from hybsur.core.errors import InputError, OutOfRangeError
from hybsur.core.types import Array, Mode

#: Settings of LAL's models, which bilby_pipe passes to every source model.
_IGNORED = frozenset(
    {"waveform_approximant", "pn_spin_order", "pn_tidal_order", "pn_phase_order", "pn_amplitude_order"}
)


def binary_black_hole(
    frequency_array: Array,
    mass_1: float,
    mass_2: float,
    luminosity_distance: float,
    a_1: float,
    tilt_1: float,
    phi_12: float,
    a_2: float,
    tilt_2: float,
    phi_jl: float,
    theta_jn: float,
    phase: float,
    *,
    hybsur_model: Any = None,
    reference_frequency: float = 50.0,
    minimum_frequency: float = 20.0,
    maximum_frequency: float = math.inf,
    mode_array: Iterable[Mode] | None = None,
    extrapolate: bool = False,
    catch_waveform_errors: bool = False,
    frequencies: Array | None = None,
    frequency_bin_edges: Array | None = None,
    fiducial: int = 0,
    **others: Any,
) -> dict[str, Array] | None:
    """``plus`` and ``cross``, with the parameters and defaults of bilby's ``lal_binary_black_hole``.

    The keywords come from ``waveform_arguments``. ``hybsur_model`` is a path or a model, and defaults to
    the environment's ``HYBSUR_MODEL``. With ``catch_waveform_errors``, a binary that the model refuses
    gives None, which is zero likelihood. The multiband likelihood sets ``frequencies``, and the
    relative-binning one ``frequency_bin_edges`` and ``fiducial``.
    """
    if unknown := others.keys() - _IGNORED:
        raise InputError(f"unknown waveform argument {', '.join(sorted(unknown))}")
    model = find_model(hybsur_model)
    if frequencies is None and not fiducial:
        frequencies = frequency_bin_edges
    f_low, padding = None, 0
    if frequencies is None:
        count = int(frequency_array.searchsorted(maximum_frequency, "right"))
        frequencies, f_low, padding = frequency_array[:count], minimum_frequency, len(frequency_array) - count
    try:
        require_aligned("tilt_1", a_1 * math.sin(tilt_1))
        require_aligned("tilt_2", a_2 * math.sin(tilt_2))
        plus, cross = model.frequency_domain(
            frequencies,
            mass1=mass_1,
            mass2=mass_2,
            spin1z=a_1 * math.cos(tilt_1),
            spin2z=a_2 * math.cos(tilt_2),
            distance=luminosity_distance,
            inclination=theta_jn,
            phase=phase,
            f_low=f_low,
            f_ref=reference_frequency or minimum_frequency,
            modes=mode_array,
            extrapolate=extrapolate,
        )
    except OutOfRangeError:
        if catch_waveform_errors:
            return None
        raise
    if padding:
        plus, cross = (np.concatenate([strain, np.zeros(padding)]) for strain in (plus, cross))
    return {"plus": plus, "cross": cross}
