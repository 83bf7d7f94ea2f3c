"""A model's modes as an ``sxs.WaveformModes``."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
import quaternionic
import sxs

from hybsur.adapters.common import find_model
from hybsur.core.errors import InputError
from hybsur.core.types import Mode
from hybsur.evaluate.arguments import number


def waveform_modes(
    model: Any,
    q: float,
    chi1z: float,
    chi2z: float,
    *,
    modes: Iterable[Mode] | None = None,
    coorbital: bool = False,
    catalog_sign: bool = False,
    **sampling: Any,
) -> sxs.WaveformModes:
    """``model.modes`` for one binary, with zeros for the modes that the model lacks.

    ``model`` is a waveform or ringdown model, or its path, and ``sampling`` holds the other arguments of its
    ``modes``. ``w.evaluate(inclination, pi / 2 - phase)`` is h+ - i hx, in LAL's convention. The SXS
    catalog's strain has the opposite overall sign, which ``catalog_sign`` selects. With ``coorbital``,
    ``w.frame`` is the rotation of that frame, so that ``w.to_inertial_frame()`` works.
    """
    model = find_model(model, "waveform" if coorbital else None)
    binary = number("q", q), number("chi1z", chi1z), number("chi2z", chi2z)
    frame: dict[str, Any] = {"frame_type": "inertial"}
    if coorbital:
        times, strain = model.modes(*binary, modes=modes, coorbital=True, **sampling)
        angles = np.outer(model.orbital_phase(*binary, **sampling)[1], [0, 0, 1])
        frame = {"frame_type": "coorbital", "frame": quaternionic.array.from_rotation_vector(angles)}
    else:
        times, strain = model.modes(*binary, modes=modes, **sampling)
    if not (np.diff(times) > 0).all():
        raise InputError("times must rise for sxs to accept them")
    ell_max = max(ell for ell, _ in strain)
    data = np.zeros((len(times), (ell_max + 1) ** 2 - 4), complex)
    for (ell, m), values in strain.items():
        data[:, ell * (ell + 1) + m - 4] = -values if catalog_sign else values
    layout = {"time_axis": 0, "modes_axis": 1, "ell_min": 2, "ell_max": ell_max, "spin_weight": -2}
    scaling = {"data_type": "h", "m_is_scaled_out": True, "r_is_scaled_out": True}
    return sxs.WaveformModes(data, time=times, **layout, **scaling, **frame, stand_in=model.stand_in)
