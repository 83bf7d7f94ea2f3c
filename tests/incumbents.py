"""LALSimulation evaluating an exported model, and what a fair comparison with it needs."""

import os
from typing import NamedTuple

import numpy as np
from scipy.signal.windows import kaiser

from hybsur.core.units import SOLAR_MASS_SECONDS

_NAMES = ("mass1", "mass2", "spin1z", "spin2z", "distance", "inclination", "phase")
#: Generic angles, with the heavier body first and second.
SOURCES = {
    "heavier first": dict(zip(_NAMES, (47.0, 13.0, 0.55, -0.3, 410.0, 1.1, 0.7), strict=True)),
    "lighter first": dict(zip(_NAMES, (8.0, 52.0, 0.4, -0.6, 230.0, 2.0, 4.1), strict=True)),
}


class Strain(NamedTuple):
    times: np.ndarray
    plus: np.ndarray
    cross: np.ndarray


def with_mass(source, total_mass):
    scale = total_mass / (source["mass1"] + source["mass2"])
    return source | {"mass1": scale * source["mass1"], "mass2": scale * source["mass2"]}


def lal_strain(folder, source, f_low, f_ref, delta_t, long_asc_nodes=0.0):
    """Run this in a process of its own: LAL keeps the first file that it loads."""
    os.environ["LAL_DATA_PATH"] = str(folder)
    import lal
    import lalsimulation

    masses = (source["mass1"] * lal.MSUN_SI, source["mass2"] * lal.MSUN_SI)
    spins = (0, 0, source["spin1z"], 0, 0, source["spin2z"])
    view = (source["distance"] * 1e6 * lal.PC_SI, source["inclination"], source["phase"], long_asc_nodes)
    plus, cross = lalsimulation.SimInspiralChooseTDWaveform(
        *masses, *spins, *view, 0, 0, delta_t, f_low, f_ref, None, lalsimulation.NRHybSur3dq8
    )
    times = float(plus.epoch) + delta_t * np.arange(plus.data.length)
    return Strain(times, plus.data.data.copy(), cross.data.data.copy())


def with_snapping(model, source, f_ref, times, rank=0):
    """The source, turned by the orbital phase at the sample to which the incumbents move the reference time.

    That is the one of ``times`` (s) whose forward difference is nearest ``f_ref``, or with ``rank`` 1 the
    next nearest. Nothing is fitted, and the turn is checked to be within the step that the snapping can make.
    """
    unit, step = (source["mass1"] + source["mass2"]) * SOLAR_MASS_SECONDS, times[1] - times[0]
    binary = (source["mass1"] / source["mass2"], source["spin1z"], source["spin2z"])
    h22 = model.modes(*binary, f_ref=f_ref * unit, times=times[times < 0] / unit, modes=[(2, 2)])[1][2, 2]
    frequencies = np.angle(h22[:-1] / h22[1:]) / (2 * np.pi * step)
    turn = np.angle(h22[np.argpartition(abs(frequencies - f_ref), rank)[rank]]) / 2
    assert abs(turn) < (1.05 + rank) * np.pi * f_ref * step
    return source | {"phase": source["phase"] + turn}


def spectra(strain, taper_until, duration):
    """Frequencies and the transforms of both polarizations, tapered up to a time, with the peak at time zero."""
    step, rising = strain.times[1] - strain.times[0], int(np.sum(strain.times < taper_until))
    count = round(duration / step)
    assert count >= len(strain.times)
    window = np.ones(len(strain.times))
    window[:rising] = np.cumsum(kaiser(rising, 12)) / np.sum(kaiser(rising, 12))
    frequencies = np.arange(count // 2 + 1) / duration
    shift = step * np.exp(-2j * np.pi * frequencies * strain.times[0])
    return frequencies, *(np.fft.rfft(h * window, count) * shift for h in strain[1:])


def mismatch(ours, theirs):
    """The larger over the polarizations of |difference|^2 / 2 |theirs|^2.

    That is the mismatch with no freedom of time, phase or sign, and it counts a wrong amplitude too.
    """
    pairs = zip(ours, theirs, strict=True)
    return max(np.sum(abs(np.asarray(a) - b) ** 2) / np.sum(abs(b) ** 2) / 2 for a, b in pairs)
