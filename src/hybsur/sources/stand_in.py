"""Stand-in runs: IMRPhenomTHM, completed to 11 modes and roughened to look like a simulation.

They are not numerical relativity. Every accuracy quoted for the demo depends on this file.
"""

from dataclasses import dataclass
from zlib import crc32

import numpy as np
from scipy.special import expit

from hybsur.core.binary import Binary
from hybsur.core.frames import Waveform
from hybsur.core.modes import DOMINANT, MODES
from hybsur.core.runs import Resolution, Run, RunSpec
from hybsur.core.types import Array
from hybsur.inspiral.amplitudes import pn_mode
from hybsur.inspiral.library import fundamental_frequency, library_modes, remnant_fit
from hybsur.settings.sources import StandInSettings

_END = 160.0  # M after the peak
#: The (2,2) phase error (rad) by the merger at the coarse resolution; the fine one has a third of it.
_DEPHASING = 0.054
#: Spheroidal mixing: (mode, its louder neighbour) -> roughly their overlap per unit of remnant spin.
_MIXING = {((3, 2), (2, 2)): 0.1, ((4, 2), (2, 2)): 0.004, ((4, 3), (3, 3)): 0.13, ((3, 1), (2, 1)): 0.11}


@dataclass(frozen=True)
class StandInShape:
    """``length`` is the time from the start to the peak, in M."""

    length: float = 4500.0
    eccentricity: float = 0.0


def clean_waveform(binary: Binary, length: float) -> Waveform:
    """The noise-free stand-in in our conventions, from ``length`` M before the peak of (2,2) at t = 0."""
    newtonian_frequency = (binary.eta * (length + 500) / 5) ** (-3 / 8) / 8
    times, modes = library_modes("IMRPhenomTHM", binary, 0.8 * newtonian_frequency, step=0.25)
    # LAL starts with phi22 = 0 and body 1 on +x, so this branch of the phase is ours.
    waveform = Waveform.from_inertial(times, modes)
    keep = (times >= -length) & (times <= _END) & ((times > -200) | (np.arange(len(times)) % 4 == 0))
    speed = np.cbrt(np.gradient(waveform.phase, times)[keep] / 2)
    waveform = Waveform(
        times[keep], waveform.phase[keep], {k: h[keep] for k, h in waveform.coorbital.items()}
    )
    return _completed(waveform, binary, speed)


def stand_in_run(
    spec: RunSpec, resolution: Resolution, shape: StandInShape, settings: StandInSettings, seed: int
) -> Run:
    """A run with junk, noise, smooth errors, arbitrary time and phase origins, and SXS's sign."""
    shared = np.random.default_rng([seed, crc32(spec.name.encode())])
    own = np.random.default_rng([seed, crc32(spec.name.encode()), 1 + (resolution == "coarse")])
    waveform = clean_waveform(spec.binary, shape.length)
    elapsed = waveform.times - waveform.times[0]
    waveform = _eccentric(waveform, shape.eccentricity, shared.uniform(0, 2 * np.pi))
    scale = settings.resolution_error * (1 if resolution == "coarse" else 1 / 3)
    waveform = _with_smooth_error(waveform, scale * shared.normal(size=4))
    modes = waveform.negated().shifted(phase=shared.uniform(0, 4 * np.pi)).inertial()

    burst = np.exp(-(((elapsed - 60) / 70) ** 2)) * 0.03 * np.abs(modes[DOMINANT][0])
    for (ell, m), strain in modes.items():
        junk = burst * np.exp(-1j * (shared.uniform(0.3, 0.9) * elapsed + shared.uniform(0, 2 * np.pi)))
        error = junk + settings.noise * (own.normal(size=len(elapsed)) + 1j * own.normal(size=len(elapsed)))
        modes[ell, m] = strain + (error if m else 1j * error.imag if ell % 2 else error.real)
    times = elapsed + shape.length + waveform.times[0] + shared.uniform(-20, 20)
    return Run.from_file_data(spec, times, modes, {"model": "IMRPhenomTHM", "resolution": resolution})


def _completed(waveform: Waveform, binary: Binary, speed: Array) -> Waveform:
    """Add the six missing modes: PN ratios to (2,2) in the inspiral, then their own quasinormal ringing."""
    times, modes = waveform.times, dict(waveform.coorbital)
    amplitude = modes[DOMINANT].real
    mass, spin = remnant_fit(binary)
    ringing, ringing_time = expit(times / 4), 4 * np.logaddexp(0, times / 4)  # a step, and its integral
    dominant = fundamental_frequency(DOMINANT, mass, spin)
    speed = (speed**-8.0 + 0.5**-8) ** (-1 / 8)  # levels off, since the series fails at the merger

    for ell, m in ((3, 2), (3, 1), (4, 3), (4, 2)):
        ratio = pn_mode((ell, m), binary, speed, order=5) / np.abs(pn_mode(DOMINANT, binary, speed, order=5))
        offset = fundamental_frequency((ell, m), mass, spin) - (m / 2 * dominant.real + 1j * dominant.imag)
        modes[ell, m] = amplitude * ratio * np.exp(-1j * offset * ringing_time)
    for (mode, neighbour), overlap in _MIXING.items():
        modes[mode] = modes[mode] + overlap * spin * ringing * modes[neighbour]
    for ell, size in ((2, 0.06 * (1 - 0.5 * spin)), (3, 0.012j * spin)):
        frequency = fundamental_frequency((ell, 0), mass, spin)
        decay = np.exp((frequency - dominant).imag * ringing_time)
        modes[ell, 0] = (
            size * amplitude * expit((times + 5) / 6) * decay * np.cos(frequency.real * times) + 0j
        )
    return Waveform(times, waveform.phase, {mode: modes[mode] for mode in MODES})


def _eccentric(waveform: Waveform, eccentricity: float, anomaly: float) -> Waveform:
    """The leading effect of a small eccentricity, which dies away towards the merger."""
    remaining = np.maximum(waveform.times / waveform.times[0], 0)
    size, angle = (
        eccentricity * remaining**0.4 * expit(-(waveform.times + 60) / 10),
        0.4 * waveform.phase + anomaly,
    )
    modes = {mode: h * (1 + 1.5 * size * np.cos(angle)) for mode, h in waveform.coorbital.items()}
    return Waveform(waveform.times, waveform.phase + 4 * size * np.sin(angle), modes)


def _with_smooth_error(waveform: Waveform, sizes: Array) -> Waveform:
    """Truncation error: dephasing that builds up over the orbits and at the merger, and a drift in amplitude."""
    progress = (waveform.phase - waveform.phase[0]) / (waveform.phase_at(0) - waveform.phase[0])
    progress = progress / (1 + progress**40) ** (1 / 40)
    merger = expit(waveform.times / 15)
    dephasing = _DEPHASING * (sizes[0] * progress**3 + 0.3 * sizes[1] * merger)
    gain = 1 + 5.4e-4 * (sizes[2] * progress**2 + sizes[3] * merger)
    return Waveform(
        waveform.times, waveform.phase + dephasing, {k: h * gain for k, h in waveform.coorbital.items()}
    )
