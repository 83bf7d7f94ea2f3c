"""Checks on a run before anything is trained on it."""

from collections.abc import Iterator

import numpy as np

from hybsur.core.errors import InputError
from hybsur.core.frames import Waveform, total_power
from hybsur.core.modes import DOMINANT, MODES
from hybsur.core.runs import Run
from hybsur.core.types import Array, Mode
from hybsur.settings.sources import CheckSettings
from hybsur.sources.findings import Finding, quality, refusal

_RINGDOWN = 50.0  # M after the peak: every run must have this much, and it is checked like the rest
_LONGEST_MERGER_STEP = 3.0  # M
_KNOTS_PER_ORBIT = 6

#: The mode, the problem and the remedy.
_Fault = tuple[Mode, str, str]


def check_data(run: Run) -> Finding:
    """Whether the samples can be used at all: finite, in order, gap-free, through a merger, and in our convention."""
    for fault in _data_faults(run):
        return refusal(run, "data", *fault)
    return Finding("data", "passed", f"{len(run.times)} samples")


def require_comparable(run: Run) -> None:
    """Stop at a fault that would spoil even a run that only validates, which need not reach the merger."""
    for fault in _value_faults(run):
        raise InputError(refusal(run, "data", *fault).detail)


def _data_faults(run: Run) -> Iterator[_Fault]:
    """Each test relies on those before it, so only the first fault means anything."""
    yield from _value_faults(run)
    # The m = 0 modes are left out, since memory does not die away.
    modes = {mode: run.modes[mode] for mode in MODES if mode in run.modes and mode[1]}
    power = total_power(modes)
    yield from _merger_faults(run, modes, power)
    yield from _sampling_faults(run, run.times[np.argmax(power)])


def _value_faults(run: Run) -> Iterator[_Fault]:
    rising = np.diff(run.times) > 0
    if not rising.all():
        problem = f"time does not rise after t = {run.times[np.argmin(rising)]:g}"
        yield DOMINANT, problem, "sort the samples and drop repeats"
    for mode, strain in run.modes.items():
        if not np.isfinite(strain).all():
            problem = f"NaN or infinity at t = {run.times[np.argmin(np.isfinite(strain))]:g}"
            yield mode, problem, "repair the file"
    if _typical_frequency(run.times, run.modes[DOMINANT]) < 0:
        problem = "the phase turns the wrong way, as in the conjugate convention"
        yield DOMINANT, problem, "switch `conjugate`, in the settings or in a column of the run's table"


def _merger_faults(run: Run, modes: dict[Mode, Array], power: Array) -> Iterator[_Fault]:
    times, peak = run.times, int(np.argmax(power))
    if np.ptp(times) < 100:
        yield DOMINANT, f"too short: its times span only {np.ptp(times):.2g}", "give times in M"
    if times[peak] - times[0] < 50:
        yield DOMINANT, "the amplitude is largest at the very start", "cut junk with `reference_time`"
    # No merger quadruples its power within 8M.
    if np.interp(times[peak] - 8, times, power) < 0.25 * power[peak]:
        loudest = max(modes, key=lambda mode: abs(modes[mode][peak]))
        problem = f"a glitch at t = {times[peak]:g} is louder than the merger"
        yield loudest, problem, "repair the file, cut junk with `reference_time`"
    if times[-1] - times[peak] < _RINGDOWN or power[-1] > 0.04 * power[peak]:
        problem = (
            f"no merger and ringdown: the amplitude is largest {times[-1] - times[peak]:.0f}M before the end, "
            f"and ends at {np.sqrt(power[-1] / power[peak]):.0%} of that"
        )
        yield DOMINANT, problem, f"use a run that goes {_RINGDOWN:g}M past the peak"
    if not 0.02 < np.sqrt(power[peak]) / run.spec.binary.eta < 20:
        problem = (
            f"the peak amplitude is {np.sqrt(power[peak]):.1e}, which is not that of a merger in r h / M"
        )
        yield DOMINANT, problem, "rescale the strain"


def _sampling_faults(run: Run, peak: float) -> Iterator[_Fault]:
    used = slice(int(np.searchsorted(run.times, peak + _RINGDOWN)) + 1)
    times, strain = run.times[used], run.modes[DOMINANT][used]
    steps = np.diff(times)
    rate = _typical_frequency(times, strain)
    # A gap is a step far longer than usual, in which the phase moves on appreciably, or a stretch of zeros.
    nearby = np.lib.stride_tricks.sliding_window_view(np.pad(steps, 4, mode="reflect"), 9)
    gaps = (steps > 5 * np.median(nearby, axis=1)) & (steps * rate > 0.5) | (strain[1:] == 0)
    if gaps.any():
        problem = f"a gap in the data after t = {times[np.argmax(gaps)]:g}"
        yield DOMINANT, problem, "fill it from the simulation"
    if (step := steps[times[1:] > peak - _RINGDOWN].max()) > _LONGEST_MERGER_STEP:
        problem = f"a gap of {step:.1f}M between samples near the merger"
        yield DOMINANT, problem, f"sample it at least every {_LONGEST_MERGER_STEP:g}M"


def _typical_frequency(times: Array, strain: Array) -> float:
    return float(np.median(-np.angle(strain[1:] * strain[:-1].conj()) / np.diff(times)))


def check_inspiral(run: Run, waveform: Waveform, start: float, settings: CheckSettings) -> list[Finding]:
    """Eccentricity, precession and glitches, from ``start`` (on the run's clock) on."""
    peak = waveform.peak_time()
    early = waveform.between(start, peak - 0.25 * (peak - start))
    eccentricity = max(run.spec.eccentricity or 0.0, _eccentricity(early, peak))
    findings = [
        quality(run, "eccentricity", DOMINANT, "the eccentricity", eccentricity, settings.max_eccentricity),
        _check_glitches(run, waveform.between(start, peak + _RINGDOWN), peak, settings.max_glitch),
    ]
    if run.spec.in_plane_spin is not None:
        what = "precession: the in-plane spin"
        findings.append(
            quality(run, "in_plane_spin", DOMINANT, what, run.spec.in_plane_spin, settings.max_in_plane_spin)
        )
    if (2, -2) in run.modes:
        during = (run.times >= start) & (run.times <= peak)
        positive, negative = run.modes[DOMINANT][during], run.modes[2, -2][during]
        asymmetry = float(np.linalg.norm(positive - negative.conj()) / np.linalg.norm(positive))
        what = "precession: the difference from the conjugate of (2,2)"
        findings.append(quality(run, "asymmetry", (2, -2), what, asymmetry, settings.max_asymmetry))
    return findings


def _eccentricity(waveform: Waveform, peak: float) -> float:
    """A quarter of the amplitude with which phi22 oscillates about its trend (Mroue et al., arXiv:1004.4697)."""
    samples = waveform.only([]).at(np.linspace(waveform.times[0], waveform.times[-1], 1000))
    orbits = np.ptp(samples.phase) / (4 * np.pi)
    age = (peak - samples.times) ** (5 / 8)
    trend = np.polynomial.Polynomial.fit(age, samples.phase, int(np.clip(orbits, 3, 8)))
    return float(np.sqrt(2) * np.std(samples.phase - trend(age)) / 4)


def _check_glitches(run: Run, waveform: Waveform, peak: float, limit: float) -> Finding:
    """Refuse a jump that is large beside (2,2). Warn of any bump in the inspiral that is large beside its own mode."""
    modes = list(waveform.coorbital)

    def largest(sizes: Array, beside: str, limit: float) -> Finding:
        row, column = np.unravel_index(np.argmax(sizes), sizes.shape)
        what = f"a glitch at t = {waveform.times[column]:.0f}, relative to {beside},"
        return quality(run, "glitch", modes[row], what, sizes[row, column], limit, "repair the file")

    jump = largest(_jumps(waveform, peak), "the (2,2) amplitude", limit)
    inspiral = waveform.between(end=peak - 100)
    if jump.status != "passed" or len(inspiral.times) < 20:
        return jump
    bump = largest(_bumps(inspiral, peak), "the mode's own amplitude", 10 * limit)
    return jump if bump.status == "passed" else bump.as_warning()


def _bumps(inspiral: Waveform, peak: float) -> Array:
    """How far each mode strays from a PN-like series, over that series' own size, with shape (modes, times)."""
    modes = np.array(list(inspiral.coorbital.values()))
    terms = np.vander((peak - inspiral.times) ** (-1 / 4), 5)
    trends = (terms @ np.linalg.lstsq(terms, modes.T)[0]).T
    # The floor keeps the noise in modes that all but vanish from counting.
    return np.abs(modes - trends) / (np.abs(trends) + 0.005 * np.abs(trends[0]))


def _jumps(waveform: Waveform, peak: float) -> Array:
    """How far each mode strays from a stiff spline, over the (2,2) amplitude so far, with shape (modes, times)."""
    from scipy.interpolate import make_lsq_spline  # slow to import, and the checks of the data do without it

    # The knots follow the signal's own time scale: the orbit at first, then the merger.
    times, phase = waveform.times, np.maximum.accumulate(waveform.phase)
    orbital = np.interp(np.arange(phase[0], phase[-1], 4 * np.pi / _KNOTS_PER_ORBIT), phase, times)
    wanted = np.union1d(orbital[orbital < peak - 40], peak + np.arange(-36, _RINGDOWN, 3.0))
    knots = times[(np.searchsorted(times, wanted) // 3 * 3).clip(4, len(times) - 5)]
    columns = np.column_stack([waveform.phase, *waveform.coorbital.values()]).view(float)
    spline = make_lsq_spline(times, columns, np.r_[[times[0]] * 4, np.unique(knots), [times[-1]] * 4])
    of_phase, *jumps = np.abs((columns - spline(times)).view(complex)).T
    # A glitch in (2,2) shakes the co-orbital frame, but the other modes feel that only in proportion.
    amplitude = np.abs(waveform.coorbital[DOMINANT])
    jumps[0] = np.maximum(jumps[0], of_phase * amplitude)
    return jumps / np.maximum.accumulate(amplitude)
