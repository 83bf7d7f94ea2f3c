"""The time shift, rotation and overall sign that bring a run and its inspiral together (sections V.1 to V.4)."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar

from hybsur.core.errors import InputError
from hybsur.core.frames import Waveform, relative_error
from hybsur.core.runs import Run
from hybsur.core.types import Array, Mode
from hybsur.settings.surrogate import HybridSettings

_WINDOW_SAMPLES = 401
_OPENING = 200.0  # M
_LEAST_TIME_TO_PEAK = 100.0  # M: the inspiral is of no use later than this


class TooShortError(InputError):
    """The matching window does not fit before the merger."""


@dataclass(frozen=True)
class Match:
    """Two waveforms in one frame: the reference shifted in time, and the other rotated and perhaps negated."""

    reference: Waveform
    aligned: Waveform
    cost: float
    worst_mode: Mode
    negated: bool


def matching_window(run: Run, waveform: Waveform, settings: HybridSettings) -> tuple[float, float]:
    """The start and end of the window on the run's clock, in M (section V.3)."""
    # A file that opens without junk was cut from a simulation that started well before it.
    was_cut = run.start_time == run.times[0] and _junk_level(waveform) < settings.junk_level
    delay = 0.0 if was_cut else settings.window_delay
    start = max(run.start_time + delay, run.spec.reference_time or -np.inf, run.times[0])
    peak = waveform.peak_time()
    inspiral = waveform.between(start, peak - _LEAST_TIME_TO_PEAK)
    orbits = (inspiral.phase - inspiral.phase[:1]) / (4 * np.pi)
    if orbits.max(initial=0) < settings.window_orbits:
        raise TooShortError(
            f"only {orbits.max(initial=0):.1f} orbits lie between the start of the matching window and the "
            f"merger (the run has {peak - run.start_time:.0f}M before its peak), and the window needs "
            f"{settings.window_orbits:g}"
        )
    return start, float(np.interp(settings.window_orbits, orbits, inspiral.times))


def _junk_level(waveform: Waveform) -> float:
    """How far phi22 or any mode, relative to (2,2), strays from a smooth trend in the first 200M."""
    opening = waveform.between(end=waveform.times[0] + _OPENING)
    if len(opening.times) < 25:
        return np.inf
    size = np.abs(opening.coorbital[2, 2]).mean()
    columns = np.column_stack([opening.phase, *(h / size for h in opening.coorbital.values())])
    trends = np.polynomial.chebyshev.chebvander(2 * (opening.times - opening.times[0]) / _OPENING - 1, 7)
    return float(np.abs(columns - trends @ np.linalg.lstsq(trends, columns)[0]).max())


def match(run: Waveform, reference: Waveform, window: tuple[float, float], frequency_range: float) -> Match:
    """Minimise equation 19. The run's clock is kept, and so is the reference's frame.

    For each time shift the cost is a trigonometric polynomial in the rotation, so its minimum over
    rotation and sign follows from one overlap for each m. That leaves a search in one dimension.
    """
    times = np.linspace(*window, _WINDOW_SAMPLES)
    modes = [mode for mode in run.coorbital if mode[1] and mode in reference.coorbital]
    target = run.only(modes).at(times)
    target_modes = target.inertial()
    # Modes with m = 2 alone cannot tell a change of sign from a rotation: keep the file's sign then.
    signs = (1, -1) if any(m != 2 for _, m in modes) else (1,)

    def best_frame(shift: float) -> tuple[float, Mode, float, int]:
        shifted = reference.only(modes).at(times - shift).inertial()
        overlaps = {mode: np.trapezoid(target_modes[mode] * shifted[mode].conj()) for mode in modes}
        angle, sign = best_rotation(overlaps, signs)
        turned = {(ell, m): sign * h * np.exp(1j * m * angle) for (ell, m), h in target_modes.items()}
        worst = max(modes, key=lambda mode: float(np.linalg.norm(turned[mode] - shifted[mode])))
        return relative_error(times, turned, shifted), worst, angle, sign

    low, high = _shift_bounds(target, reference, frequency_range)
    options = {"xatol": 1e-5}
    shift = low + minimize_scalar(lambda x: best_frame(low + x)[0], bounds=(0, high - low), options=options).x
    cost, worst, angle, sign = best_frame(shift)
    reference = reference.shifted(time=shift)
    aligned = (run if sign > 0 else run.negated()).shifted(phase=-2 * angle)
    middle = float(np.mean(window))
    turns = round((reference.phase_at(middle) - aligned.phase_at(middle)) / (2 * np.pi))
    return Match(reference, aligned.rebranched(turns), cost, worst, sign < 0)


def best_rotation(overlaps: dict[Mode, complex], signs: tuple[int, ...] = (1,)) -> tuple[float, int]:
    """The angle and sign that maximise the real part of sign times the sum of overlap exp(i m angle)."""
    m, values = np.array([m for _, m in overlaps]), np.array(list(overlaps.values()))
    # Refine every local maximum: those that differ only in the weak odd-m modes are nearly level.
    angles = np.arange(16) * np.pi / 8 + np.zeros((len(signs), 1))
    signed = np.reshape(signs, (-1, 1, 1)) * values
    for _ in range(12):
        terms = signed * np.exp(1j * m * angles[..., None])
        slope, curvature = -(terms.imag @ m), terms.real @ m**2
        angles += np.clip(slope / np.maximum(curvature, 1e-3 * np.abs(values).sum()), -0.2, 0.2)
    heights = np.sum(signed * np.exp(1j * m * angles[..., None]), axis=-1).real
    row, column = np.unravel_index(np.argmax(heights), heights.shape)
    return float(angles[row, column]), signs[row]


def _shift_bounds(target: Waveform, reference: Waveform, frequency_range: float) -> Array:
    """Equations 25 to 27, with the frequency averaged over the window so that noise cannot mislead it."""
    width = target.times[-1] - target.times[0]
    starts = reference.times[reference.times <= reference.times[-1] - width]
    gained = reference.only([]).at(starts + width).phase - reference.phase[: len(starts)]
    wanted = (target.phase[-1] - target.phase[0]) * np.array([1 + frequency_range, 1 - frequency_range])
    if wanted[1] < gained[0]:
        raise InputError(
            "the run starts at a lower frequency than its inspiral: lower `inspiral.start_frequency`"
        )
    return target.times[0] - np.interp(wanted, np.maximum.accumulate(gained), starts)
