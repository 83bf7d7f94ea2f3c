"""Ringdown spectra, in which spheroidal modes show in their spherical neighbours (section VII.4)."""

import numpy as np

from hybsur.core.frames import Waveform
from hybsur.core.types import Array
from hybsur.validation.overlap import planck_step

MIXING_MODES = ((2, 2), (3, 2), (3, 3), (4, 3))
#: In rad / M.
MIXING_FREQUENCIES = np.linspace(0.1, 1.6, 151)


def ringdown_spectra(*waveforms: Waveform) -> Array:
    """The moduli of the modes' transforms (waveforms, modes, frequencies), tapered over 20M to 40M and the last 10M."""
    step = 0.5
    times = np.arange(20, min(waveform.times[-1] for waveform in waveforms), step)
    window = planck_step((times - 20) / 20) * planck_step((times[-1] - times) / 10)
    transform = step * window[:, None] * np.exp(1j * np.outer(times, MIXING_FREQUENCIES))
    modes = [list(waveform.only(MIXING_MODES).at(times).inertial().values()) for waveform in waveforms]
    return np.abs(np.array(modes) @ transform)
