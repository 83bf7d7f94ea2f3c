"""Checks on a run before anything is trained on it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.interpolate import make_lsq_spline

from hybsur.core.frames import Waveform, total_power
from hybsur.core.modes import DOMINANT, MODES, mode_label
from hybsur.core.runs import Run
from hybsur.core.types import Mode
from hybsur.settings.sources import CheckSettings

_KNOTS_PER_ORBIT = 6


@dataclass(frozen=True)
class Finding:
    """The result of one check. ``status`` is ``passed``, ``warning`` or ``refused``."""

    check: str
    status: str
    detail: str


def refusal(run: Run, check: str, mode: Mode, problem: str, remedy: str) -> Finding:
    detail = f"run {run.spec.name}, mode {mode_label(mode)}: {problem}. Remedy: {remedy}, or list the run under `exclude`."
    return Finding(check, "refused", detail)


def quality(run: Run, check: str, mode: Mode, what: str, value: float, limit: float) -> Finding:
    """Compare a measure with the setting ``checks.max_<check>``. The paper's own runs only warn."""
    if value <= limit:
        return Finding(check, "passed", f"{value:.1e}")
    problem = f"{what} is {value:.1e}, above the limit of {limit:.1e}"
    finding = refusal(run, check, mode, problem, f"raise `checks.max_{check}` if that is acceptable")
    return Finding(check, "warning", finding.detail) if run.spec.trusted else finding


def check_data(run: Run) -> Finding:
    """Whether the samples can be used at all: finite, in order, gap-free, through a merger, and in our convention."""
    return next(_data_faults(run), Finding("data", "passed", f"{len(run.times)} samples"))


def _data_faults(run: Run) -> Iterator[Finding]:
    times, steps = run.times, np.diff(run.times)
    if not np.all(steps > 0):
        where = int(np.argmin(steps > 0))
        yield refusal(
            run,
            "data",
            DOMINANT,
            f"time does not rise after t = {times[where]:g}",
            "sort the samples and drop repeats",
        )
    for mode, strain in run.modes.items():
        if not np.all(np.isfinite(strain)):
            where = int(np.argmin(np.isfinite(strain)))
            yield refusal(run, "data", mode, f"NaN or infinity at t = {times[where]:g}", "repair the file")

    power = total_power({mode: run.modes[mode] for mode in MODES if mode in run.modes})
    peak = int(np.argmax(power))
    if times[-1] - times[peak] < 50 or power[-1] > 0.04 * power[peak]:
        problem = (
            f"no merger and ringdown: the amplitude is largest {times[-1] - times[peak]:.0f}M before the end"
        )
        yield refusal(
            run, "data", DOMINANT, problem + " and has not died away", "use a run that goes 50M past the peak"
        )
    if times[peak] - times[0] < 50:
        yield refusal(
            run,
            "data",
            DOMINANT,
            "the amplitude is largest at the very start",
            "cut junk with `reference_time`",
        )
    if not 0.02 < np.sqrt(power[peak]) / run.spec.binary.eta < 20:
        problem = (
            f"the peak amplitude is {np.sqrt(power[peak]):.1e}, which is not that of a merger in r h / M"
        )
        yield refusal(run, "data", DOMINANT, problem, "rescale the strain")

    strain = run.modes[DOMINANT][: peak + 1]
    advance = -np.angle(strain[1:] * strain[:-1].conj())
    if np.median(advance) < 0:
        problem = "the phase turns the wrong way, as in the conjugate convention"
        yield refusal(run, "data", DOMINANT, problem, "switch the `conjugate` setting")
    # A gap is a step far longer than its neighbours, in which the phase moves on appreciably.
    neighbours = np.maximum(np.append(steps[1:], 0), np.append(0, steps[:-1]))[:peak]
    rate = np.median(advance / steps[:peak])
    gaps = (steps[:peak] > 5 * neighbours) & (steps[:peak] * rate > 0.5) | (strain[1:] == 0)
    if gaps.any():
        where = int(np.argmax(gaps))
        yield refusal(
            run,
            "data",
            DOMINANT,
            f"a gap in the data after t = {times[where]:g}",
            "fill it from the simulation",
        )


def check_inspiral(run: Run, waveform: Waveform, start: float, settings: CheckSettings) -> list[Finding]:
    """Eccentricity, precession and glitches, from ``start`` (on the run's clock) to the merger."""
    peak = waveform.peak_time()
    early = waveform.between(start, peak - 0.25 * (peak - start))
    eccentricity = max(run.spec.eccentricity or 0.0, _eccentricity(early, peak))
    mode, glitch = _largest_glitch(waveform.between(start, peak + 15), peak)
    findings = [
        quality(run, "eccentricity", DOMINANT, "the eccentricity", eccentricity, settings.max_eccentricity),
        quality(
            run, "glitch", mode, "a glitch, relative to the (2,2) amplitude,", glitch, settings.max_glitch
        ),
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


def _largest_glitch(waveform: Waveform, peak: float) -> tuple[Mode, float]:
    """The mode that strays furthest from a stiff spline, and how far."""
    # The knots follow the signal's own time scale: the orbit at first, then the merger.
    times, phase = waveform.times, np.maximum.accumulate(waveform.phase)
    orbital = np.interp(np.arange(phase[0], phase[-1], 4 * np.pi / _KNOTS_PER_ORBIT), phase, times)
    wanted = np.union1d(orbital[orbital < peak - 40], peak + np.arange(-36, 15, 3.0))
    knots = times[(np.searchsorted(times, wanted) // 3 * 3).clip(4, len(times) - 5)]
    columns = np.column_stack([waveform.phase, *waveform.coorbital.values()]).view(float)
    spline = make_lsq_spline(times, columns, np.r_[[times[0]] * 4, np.unique(knots), [times[-1]] * 4])
    residuals = np.abs((columns - spline(times)).view(complex))
    sizes = np.max(residuals[:, 1:] / np.abs(waveform.coorbital[DOMINANT])[:, None], axis=0)
    # A glitch in (2,2) shakes the co-orbital frame, but the other modes feel that only in proportion.
    sizes[0] = max(sizes[0], residuals[:, 0].max())
    return list(waveform.coorbital)[int(np.argmax(sizes))], float(sizes.max())
