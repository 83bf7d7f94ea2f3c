"""Other generators, called as their users call them, with the same source, start and sampling as ours."""

import os
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Any

import lal
import lalsimulation

from hybsur.benchmark.harness import DELTA_T, F_LOW, Call, Source, geometric_sampling
from hybsur.core.types import Array

_MPC = 1e6 * lal.PC_SI


def lal_time_domain(approximant: str) -> Call:
    number = lalsimulation.GetApproximantFromString(approximant)
    return lambda source: lalsimulation.SimInspiralChooseTDWaveform(
        *_bodies(source), *_observer(source), DELTA_T, F_LOW, F_LOW, None, number
    )


def lal_modes(approximant: str) -> Call:
    number = lalsimulation.GetApproximantFromString(approximant)
    return lambda source: lalsimulation.SimInspiralChooseTDModes(
        0.0, DELTA_T, *_bodies(source), F_LOW, F_LOW, source["distance"] * _MPC, None, 5, number
    )


def phenom_on_grid(delta_f: float) -> Call:
    """IMRPhenomXHM with its default multibanding, on multiples of ``delta_f`` up to the Nyquist frequency."""
    return lambda source: lalsimulation.SimInspiralChooseFDWaveform(
        *_bodies(source),
        *_observer(source),
        delta_f,
        F_LOW,
        0.5 / DELTA_T,
        F_LOW,
        None,
        lalsimulation.IMRPhenomXHM,
    )


def phenom_at(frequencies: Array) -> Call:
    sequence = lal.CreateREAL8Sequence(len(frequencies))
    sequence.data = frequencies
    return lambda source: lalsimulation.SimInspiralChooseFDWaveformSequence(
        source["phase"],
        *_bodies(source),
        F_LOW,
        *_observer(source)[:2],
        None,
        lalsimulation.IMRPhenomXHM,
        sequence,
    )


def point_lal_at(export: Path) -> None:
    """Make LAL's NRHybSur3dq8 read this file. LAL reads it once in a process."""
    os.environ["LAL_DATA_PATH"] = str(export.parent)


class GwSurrogate:
    """gwsurrogate on a file in its format. Raises ImportError where it is not installed."""

    def __init__(self, export: Path) -> None:
        with redirect_stdout(StringIO()):
            import gwsurrogate

            self._model = gwsurrogate.LoadSurrogate(str(export))

    def time_domain(self, source: Source) -> Any:
        physical = {"M": source["mass1"] + source["mass2"], "dist_mpc": source["distance"], "units": "mks"}
        angles = {"inclination": source["inclination"], "phi_ref": source["phase"]}
        return self._model(*self._binary(source), f_low=F_LOW, dt=DELTA_T, **physical, **angles)

    def modes(self, source: Source) -> Any:
        return self._model(*self._binary(source), **geometric_sampling(source))

    @staticmethod
    def _binary(source: Source) -> tuple[float, list[float], list[float]]:
        return source["mass1"] / source["mass2"], [0, 0, source["spin1z"]], [0, 0, source["spin2z"]]


def _bodies(source: Source) -> tuple[float, ...]:
    masses = source["mass1"] * lal.MSUN_SI, source["mass2"] * lal.MSUN_SI
    return *masses, 0.0, 0.0, source["spin1z"], 0.0, 0.0, source["spin2z"]


def _observer(source: Source) -> tuple[float, ...]:
    return source["distance"] * _MPC, source["inclination"], source["phase"], 0.0, 0.0, 0.0
