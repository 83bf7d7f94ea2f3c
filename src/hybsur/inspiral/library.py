"""LALSimulation's models, in geometric units."""

from typing import Any

import lal
import lalsimulation
import numpy as np

from hybsur.core.binary import Binary
from hybsur.core.errors import InputError
from hybsur.core.types import Array, Mode

_MASS = 60.0  # any total mass will do: it is scaled out again
_SECONDS = _MASS * lal.MTSUN_SI
_UNIT_DISTANCE = _MASS * lal.MRSUN_SI  # the distance at which strain is r h / M


def library_modes(
    approximant: str, binary: Binary, orbital_frequency: float, step: float
) -> tuple[Array, dict[Mode, Array]]:
    """Times (M) and the m > 0 modes (r h / M) of a LAL model, from ``orbital_frequency`` (rad / M)."""
    start = orbital_frequency / np.pi / _SECONDS
    node = _call(
        lalsimulation.SimInspiralChooseTDModes,
        (0.0, step * _SECONDS, *_bodies(binary), start, start, _UNIT_DISTANCE, None, 5),
        approximant,
        binary,
    )
    first_time, modes = float(node.mode.epoch) / _SECONDS, {}
    while node:
        if node.m > 0:
            modes[node.l, node.m] = node.mode.data.data
        node = node.next
    return first_time + step * np.arange(len(modes[2, 2])), modes


def face_on_strain(
    approximant: str, binary: Binary, orbital_frequency: float, step: float
) -> tuple[Array, Array]:
    """h+ and hx of a LAL model seen face on, sampled every ``step`` M from ``orbital_frequency``."""
    start = orbital_frequency / np.pi / _SECONDS
    arguments = (
        *_bodies(binary),
        _UNIT_DISTANCE,
        0.0,
        0.0,
        0.0,
        0.0,
        0.0,
        step * _SECONDS,
        start,
        start,
        None,
    )
    plus, cross = _call(lalsimulation.SimInspiralChooseTDWaveform, arguments, approximant, binary)
    return plus.data.data, cross.data.data


def remnant_fit(binary: Binary) -> tuple[float, float]:
    """Remnant mass (in M) and signed spin from the fits of Jimenez-Forteza et al., arXiv:1611.00332."""
    arguments = (min(binary.eta, 0.25), binary.chi1z, binary.chi2z)
    return lalsimulation.SimIMRPhenomXFinalMass2017(*arguments), lalsimulation.SimIMRPhenomXFinalSpin2017(
        *arguments
    )


def fundamental_frequency(mode: Mode, mass: float, spin: float) -> complex:
    """The n = 0 quasinormal frequency in 1 / M, with a negative imaginary part."""
    frequency, quality = lalsimulation.SimBlackHoleRingdownMode(mass, spin, *mode, -2)
    return 2 * np.pi * frequency * (1 - 0.5j / quality)


def _bodies(binary: Binary) -> tuple[float, ...]:
    lighter = _MASS * lal.MSUN_SI / (1 + binary.q)
    return binary.q * lighter, lighter, 0.0, 0.0, binary.chi1z, 0.0, 0.0, binary.chi2z


def _call(function: Any, arguments: tuple[Any, ...], approximant: str, binary: Binary) -> Any:
    try:
        return function(*arguments, lalsimulation.GetApproximantFromString(approximant))
    except RuntimeError as error:
        raise InputError(f"LAL's {approximant} failed for {binary}: {error}") from error
