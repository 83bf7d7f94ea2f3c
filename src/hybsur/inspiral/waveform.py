"""The inspiral waveform: PN amplitudes carried on a chosen phase (equations 5 to 17)."""

import numpy as np
from scipy.interpolate import make_interp_spline

from hybsur.core.binary import Binary
from hybsur.core.frames import Waveform
from hybsur.core.modes import DOMINANT, MODES
from hybsur.core.types import Array, Mode
from hybsur.inspiral.amplitudes import pn_mode
from hybsur.inspiral.eob import EobPhase
from hybsur.inspiral.taylor_t4 import taylor_t4
from hybsur.settings.surrogate import InspiralSettings

#: Where each series is cut, as twice its PN order. Real runs favour 3PN for three modes: see docs/departures.md.
AMPLITUDE_ORDERS: dict[Mode, int] = {mode: 7 for mode in MODES if mode[1]} | {(3, 2): 6, (4, 4): 6, (5, 5): 6}
_LAST_TIME = -30.0  # M before the end of the orbit
_LOG_STEP = 0.004


def coorbital_amplitudes(binary: Binary, speed: Array) -> dict[Mode, Array]:
    """The m > 0 modes at orbital speeds ``speed``, in the frame where (2,2) is real (equation 7)."""
    modes = {mode: pn_mode(mode, binary, speed, order) for mode, order in AMPLITUDE_ORDERS.items()}
    offset = np.angle(modes[DOMINANT])
    return {(ell, m): h * np.exp(-0.5j * m * offset) for (ell, m), h in modes.items()}


def inspiral_waveform(binary: Binary, settings: InspiralSettings) -> Waveform:
    """All modes from ``settings.start_frequency`` until just before the merger, which is near t = 0."""
    duration = 1.5 * 5 / 256 / binary.eta * settings.start_frequency ** (-8 / 3)  # Newtonian, with room
    times = np.geomspace(-duration, _LAST_TIME, int(np.log(-duration / _LAST_TIME) / _LOG_STEP))
    if settings.phase == "eob":
        phase = EobPhase.compute(binary, settings.eob_start_frequency)(times)
    else:
        phase = 2 * taylor_t4(np.array([binary]), times)[1][0]
    frequency = make_interp_spline(times, phase, k=5)(times, 1) / 2
    modes = coorbital_amplitudes(binary, np.cbrt(frequency))
    silent = np.zeros(len(times), complex)  # the m = 0 rule, equation 22
    waveform = Waveform(times, phase, {mode: modes.get(mode, silent) for mode in MODES})
    return waveform.between(times[np.argmax(frequency > settings.start_frequency) - 1])
