"""Spectra of whole hybrids, on a coarse grid of frequencies. Their cost does not grow with the signal's length."""

import numpy as np

from hybsur.core.binary import Binary
from hybsur.core.frames import Waveform
from hybsur.core.pieces import decompose
from hybsur.core.surrogate import Surrogate
from hybsur.core.types import Array
from hybsur.evaluate.engine import Engine
from hybsur.validation.overlap import Spectra

_HIGHEST = 0.35  # cycles per M: above the fastest (5,5) ringdown
_PER_DECADE = 400


def coarse_frequencies(lowest: float) -> Array:
    """Frequencies in cycles per M, evenly spaced in their logarithm."""
    return np.geomspace(lowest, _HIGHEST, int(_PER_DECADE * np.log10(_HIGHEST / lowest)))


def long_spectra(waveform: Waveform, binary: Binary, smooth_before: float, frequencies: Array) -> Spectra:
    """Transform each mode as the evaluator does: by stationary phase before ``smooth_before`` (M)."""
    pieces = decompose(waveform.times, waveform.phase, waveform.coorbital, binary.eta)
    engine = Engine(Surrogate.exact(waveform.times, pieces, binary, smooth_before))
    count = len(engine.surrogate.modes)
    orbits = engine.orbits(np.tile(binary, (count, 1)), np.zeros(count), np.zeros(count))
    one_mode_each = np.stack([np.eye(count), np.zeros((count, count))], axis=2) + 0j
    plus, cross = np.zeros((2, count, len(frequencies)), complex)
    engine.add_spectra(orbits, one_mode_each, frequencies, np.ones(count), plus, cross, 0)
    both_signs = np.stack([plus - 1j * cross, plus.conj() - 1j * cross.conj()], axis=1)
    return Spectra(frequencies, dict(zip(engine.surrogate.modes, both_signs, strict=True)))
