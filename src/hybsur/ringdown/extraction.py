"""Quasinormal amplitudes by linear least squares, across the spherical modes that share an m."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from hybsur.core.frames import multiplicity, total_power
from hybsur.core.qnm import Label, Spectrum, harmonics_of, mirror
from hybsur.core.types import Array, Mode


def measurable(labels: Iterable[Label], modes: Iterable[Mode]) -> tuple[Label, ...]:
    """The labels whose own spherical mode is among ``modes``."""
    present = set(modes)
    return tuple(label for label in labels if label[:2] in present)


def with_axisymmetric_mirrors(labels: Sequence[Label]) -> tuple[Label, ...]:
    """The labels, then the mirror images of those with m = 0, which ring in the same harmonics."""
    return (*labels, *(mirror(label) for label in labels if not label[1]))


def fit_amplitudes(
    times: Array, modes: Mapping[Mode, Array], spectrum: Spectrum, starts: Array, offsets: bool = False
) -> tuple[Array, dict[Mode, Array]]:
    """Minimise the norm of equation 5 from each of ``starts`` to the last of the evenly spaced ``times``.

    Returns the amplitudes (starts, labels), each referred to its own start, and for each spherical
    mode that was fitted a constant (starts,), which is zero unless ``offsets`` lets it vary.
    """
    harmonics = harmonics_of(spectrum.labels)
    amplitudes = np.zeros((len(starts), len(spectrum.labels)), complex)
    constants = {mode: np.zeros(len(starts), complex) for mode in harmonics}
    firsts = np.searchsorted(times, np.asarray(starts) - 1e-9)
    for m in {m for _, m in harmonics}:
        group = [mode for mode in harmonics if mode[1] == m]
        members = [k for k, label in enumerate(spectrum.labels) if label[1] == m]
        frequencies, count = spectrum.frequencies[members], len(members)
        design = spectrum.shares(group)[:, None, members] * np.exp(
            -1j * np.outer(times - times[0], frequencies)
        )
        if offsets:
            design = np.dstack([design, np.repeat(np.eye(len(group))[:, None], len(times), axis=1)])
        data = np.array([modes[mode] for mode in group])
        for row, first in enumerate(firsts):
            weights = np.ones(len(times) - first)
            weights[[0, -1]] = np.sqrt(0.5)  # the trapezium rule
            matrix = (design[:, : len(weights)] * weights[:, None]).reshape(-1, design.shape[2])
            solution = np.linalg.lstsq(matrix, (data[:, first:] * weights).ravel())[0]
            lag = starts[row] - times[first]
            amplitudes[row, members] = solution[:count] * np.exp(-1j * frequencies * lag)
            for mode, constant in zip(group, solution[count:], strict=False):
                constants[mode][row] = constant
    return amplitudes, constants


def qnm_strain(spectrum: Spectrum, amplitudes: Array, elapsed: Array) -> dict[Mode, Array]:
    """Equation 1 for one remnant, ``elapsed`` M after the time of ``amplitudes``. The labels have m >= 0."""
    modes = harmonics_of(spectrum.labels)
    sums = spectrum.shares(modes) * amplitudes @ np.exp(-1j * np.outer(spectrum.frequencies, elapsed))
    return {(ell, m): h if m else h + (-1) ** ell * h.conj() for (ell, m), h in zip(modes, sums, strict=True)}


def mismatch(times: Array, first: Mapping[Mode, Array], second: Mapping[Mode, Array]) -> float:
    """Equation 3, over the modes of ``second`` and their m < 0 partners."""
    overlap = np.sum(
        [multiplicity(mode) * (first[mode].conj() * h).real for mode, h in second.items()], axis=0
    )
    powers = np.trapezoid([total_power({mode: first[mode] for mode in second}), total_power(second)], times)
    return float(1 - np.trapezoid(overlap, times) / np.sqrt(powers.prod()))
