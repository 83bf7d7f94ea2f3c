"""Blending an inspiral into a run across the matching window (section V.5)."""

import numpy as np
from scipy.interpolate import CubicSpline

from hybsur.core.frames import Waveform
from hybsur.core.modes import DOMINANT
from hybsur.core.types import Array

_WINDOW_STEP = 1.0  # M
#: A mode has a usable phase while its amplitude stays within this factor of its largest, on both sides.
_USABLE_AMPLITUDE = 0.3


def stitch(inspiral: Waveform, run: Waveform, window: tuple[float, float], per_mode: bool) -> Waveform:
    """The hybrid of two aligned waveforms.

    The (2,2) amplitude and frequency are blended. The other modes are blended as complex numbers in
    the frame of that phase, which is the m = 0 rule too; this passes through zeros, and leaves the run
    whole after the window. With ``per_mode``, each mode that has a usable phase blends its own amplitude
    and frequency, as in the paper, and keeps the phase offset that this leaves.
    """
    times = np.linspace(*window, int((window[1] - window[0]) / _WINDOW_STEP) + 2)
    before = inspiral.between(end=window[0] - _WINDOW_STEP / 2)
    after = run.between(start=window[1] + _WINDOW_STEP / 2)
    early, late = inspiral.at(times), run.at(times)
    blend = blending(times, window)

    phase = early.phase + _blended_phase(times, blend, late.phase - early.phase)
    modes = {}
    for mode, rest in after.coorbital.items():
        first, second = early.coorbital[mode], late.coorbital[mode]
        joined = (1 - blend) * first + blend * second
        if per_mode and mode != DOMINANT and _has_phase(first, second):
            difference = np.unwrap(np.angle(second / first))
            turn = _blended_phase(times, blend, difference)
            joined = ((1 - blend) * abs(first) + blend * abs(second)) * np.exp(1j * (np.angle(first) + turn))
            rest = rest * np.exp(1j * (turn[-1] - difference[-1]))
        modes[mode] = np.concatenate([before.coorbital[mode], joined, rest])
    return Waveform(
        np.concatenate([before.times, times, after.times]),
        np.concatenate([before.phase, phase, after.phase + phase[-1] - late.phase[-1]]),
        modes,
    )


def blending(times: Array, window: tuple[float, float]) -> Array:
    """Equation 28: 0 before the window and 1 after it."""
    return np.sin(np.pi / 2 * (np.clip(times, *window) - window[0]) / (window[1] - window[0])) ** 2


def _blended_phase(times: Array, blend: Array, difference: Array) -> Array:
    """The integral of ``blend`` times the rate of ``difference``, taken by parts to avoid differentiating noise."""
    blend_rate = CubicSpline(times, blend)(times, 1)
    return blend * difference - CubicSpline(times, blend_rate * difference).antiderivative()(times)


def _has_phase(first: Array, second: Array) -> bool:
    amplitudes = np.abs([first, second])
    return bool(amplitudes.min() > _USABLE_AMPLITUDE * amplitudes.max())
