"""A detector's noise, as weights for binaries of each total mass."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hybsur.core.errors import InputError
from hybsur.core.storage import read
from hybsur.core.types import Array
from hybsur.core.units import SOLAR_MASS_SECONDS


@dataclass(frozen=True)
class Detector:
    """The power spectral density at ``frequencies`` (Hz), which span the band, and the total ``masses`` to score."""

    frequencies: Array
    density: Array
    masses: Array

    @classmethod
    def read(cls, path: Path) -> Detector:
        return cls(**read(path, "detector").arrays)

    def lowest_frequencies(self) -> Array:
        """Where the band starts for each mass, in cycles per M."""
        return self.frequencies[0] * self.masses * SOLAR_MASS_SECONDS

    def inverse_noise(self, frequencies: Array) -> Array:
        """1 / S_n at ``frequencies`` (cycles per M), zero outside the band, with shape (masses, frequencies)."""
        hertz = frequencies / (self.masses[:, None] * SOLAR_MASS_SECONDS)
        logarithm = np.log(self.density / self.density.min())
        return np.exp(-np.interp(np.log(hertz), np.log(self.frequencies), logarithm, np.inf, np.inf))


def design_density(frequencies: Array) -> Array:
    """Advanced LIGO's zero-detuned high-power design curve, from PyCBC."""
    from pycbc.psd import aLIGOZeroDetHighPower  # slow to import

    step = 1 / 16
    curve = aLIGOZeroDetHighPower(int(frequencies[-1] / step) + 4, step, frequencies[0] - 2 * step)
    return np.interp(frequencies, curve.sample_frequencies.numpy(), curve.numpy())


def tabulated_density(path: Path, frequencies: Array) -> Array:
    """The curve in a text file of frequency (Hz) and amplitude spectral density, split by spaces or commas."""
    try:
        table = np.loadtxt(
            path.read_text("utf-8-sig").replace(",", " ").splitlines(), usecols=(0, 1), ndmin=2
        )
    except ValueError as error:
        raise InputError(
            f"{path} must hold two columns, frequency and amplitude spectral density: {error}"
        ) from None
    table = table[np.all(np.isfinite(table) & (table > 0), axis=1)]
    hertz, amplitude = table[np.argsort(table[:, 0])].T
    if not len(hertz) or hertz[0] > frequencies[0] or hertz[-1] < frequencies[-1]:
        raise InputError(
            f"{path} does not span {frequencies[0]:g} Hz to {frequencies[-1]:g} Hz: "
            "narrow `validation.f_low` and `validation.f_high`"
        )
    if amplitude.min() < 1e-35:
        raise InputError(
            f"{path} falls to {amplitude.min():.0e}, so it holds a power spectral density: take its root"
        )
    return np.exp(2 * np.interp(np.log(frequencies), np.log(hertz), np.log(amplitude)))
