"""The mismatch of NRHybSur3dq8, section VII: two detectors, optimised over time, polarization and orbital phase.

With one detector on each polarization, the inner product is that of h = h+ - i hx over positive and
negative frequencies, and the best polarization angle takes its modulus.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import fft
from scipy.special import expit

from hybsur.core.frames import Waveform
from hybsur.core.harmonics import harmonic
from hybsur.core.modes import DOMINANT, negative_m
from hybsur.core.types import Array, Mode

_START_CYCLES = 1.5
_END_TAPER = 20.0  # M
#: Above this many, frequencies are thinned evenly in their logarithm. Any positive weights make an inner
#: product, so this changes a mismatch by a small fraction of itself rather than adding to it.
_MOST_FREQUENCIES = 2500
_ROTATIONS = np.arange(72) * np.pi / 36


@dataclass(frozen=True)
class Spectra:
    """Fourier transforms of the m >= 0 modes, each (2, F): at +``frequencies``, then at -``frequencies``."""

    frequencies: Array  # cycles per M
    modes: dict[Mode, Array]

    def by_m(self, sky: Array) -> tuple[Array, Array]:
        """The values of m, and each one's share of h at the rows (polar, azimuth) of ``sky``: (sky, m, 2 F)."""
        every = self.modes | {(ell, -m): negative_m(ell, h[::-1]) for (ell, m), h in self.modes.items() if m}
        orders = sorted({m for _, m in every})
        shares = np.zeros((len(sky), len(orders), 2 * len(self.frequencies)), complex)
        for (ell, m), h in every.items():
            shares[:, orders.index(m)] += np.outer([harmonic(ell, m, *angles) for angles in sky], h)
        return np.array(orders), shares


@dataclass(frozen=True)
class Stretch:
    """A span of time with its Planck tapers, and the band over which flat-noise mismatches are taken."""

    times: Array
    window: Array
    f_min: float
    f_max: float

    @classmethod
    def of(cls, reference: Waveform, start: float = -np.inf, end: float = np.inf) -> Stretch:
        """The span of ``reference``, which peaks at t = 0, from ``start`` to ``end`` in M.

        The start is tapered over 1.5 cycles of (2,2). The end is tapered over 20M, or likewise if it
        comes before the ringdown.
        """
        start, end = max(start, reference.times[0]), min(end, reference.times[-1])
        orbit = reference.only([])

        def cycles_from(time: float, cycles: float) -> float:
            wanted = orbit.phase_at(time) + 2 * np.pi * cycles
            return float(np.interp(wanted, np.maximum.accumulate(orbit.phase), orbit.times))

        def frequency(time: float) -> float:
            return (orbit.phase_at(time) - orbit.phase_at(time - 1)) / (2 * np.pi)

        risen = cycles_from(start, _START_CYCLES)
        falling = end - _END_TAPER if end > 2 * _END_TAPER else cycles_from(end, -_START_CYCLES)
        f_max = 5 * frequency(min(end, 0.0))
        times = np.linspace(start, end, int(3 * f_max * (end - start)) + 2)
        window = planck_step((times - start) / (risen - start)) * planck_step((end - times) / (end - falling))
        return cls(times, window, frequency(risen), f_max)

    def spectra(self, modes: Mapping[Mode, Array]) -> Spectra:
        """Transform inertial modes that are sampled at :attr:`times`."""
        size, step = fft.next_fast_len(4 * len(self.times)), self.times[1] - self.times[0]
        first, last = int(np.ceil(self.f_min * size * step)), int(self.f_max * size * step)
        bins = np.arange(first, last + 1)
        if len(bins) > _MOST_FREQUENCIES:
            bins = np.unique(np.geomspace(first, last, _MOST_FREQUENCIES).round().astype(int))
        transforms = {
            mode: fft.fft(h * self.window, size)[[bins, -bins],] for mode, h in modes.items() if mode[1] >= 0
        }
        return Spectra(bins / (size * step), transforms)

    def spectra_of(self, waveform: Waveform) -> Spectra:
        """The same for a co-orbital waveform, which counts as zero after its end."""
        modes = waveform.at(np.clip(self.times, waveform.times[0], waveform.times[-1])).inertial()
        return self.spectra({mode: h * (self.times <= waveform.times[-1]) for mode, h in modes.items()})


def planck_step(x: Array) -> Array:
    """0 for x <= 0 and 1 for x >= 1, with every derivative continuous (McKechan et al., arXiv:1003.2939)."""
    x = np.clip(x, 1e-9, 1 - 1e-9)
    return expit(1 / (1 - x) - 1 / x)


def sky_points(count: int) -> Array:
    """Rows of (polar, azimuth) spread evenly over the sphere, on a Fibonacci lattice."""
    index = np.arange(count) + 0.5
    return np.column_stack([np.arccos(1 - 2 * index / count), np.pi * (1 + np.sqrt(5)) * index % (2 * np.pi)])


def mismatches(first: Spectra, second: Spectra, sky: Array, inverse_noise: Array | None = None) -> Array:
    """Equation 2 for each row of ``inverse_noise`` (K, F) and each sky point: shape (K, sky).

    ``first`` is seen from the sky point, and ``second`` is shifted and rotated to fit it best. Without
    ``inverse_noise`` the noise is flat and K = 1. Both spectra must share their frequencies.
    """
    weights = np.gradient(first.frequencies) * (np.ones((1, 1)) if inverse_noise is None else inverse_noise)
    signal = first.by_m(sky)[1].sum(axis=1)
    orders, shares = second.by_m(sky)
    products = signal[:, None] * shares.conj()
    results = []
    for weight in weights:
        # Frequencies rise, so a band is a slice. Skipping the rest matters for heavy binaries.
        used = np.flatnonzero(weight)
        band = slice(used[0], used[-1] + 1)

        def in_band(values: Array, band: slice = band) -> Array:
            return values.reshape(*values.shape[:-1], 2, -1)[..., band].reshape(*values.shape[:-1], -1)

        both, template = np.tile(weight[band], 2), in_band(shares)
        gram = (template * both) @ template.conj().transpose(0, 2, 1)
        shift, bandwidth = _time_shift(first, second, weight)
        scaled = in_band(products) * (both / np.sqrt(np.abs(in_band(signal)) ** 2 @ both)[:, None, None])
        results.append(
            1 - np.sqrt(_best_overlap(scaled, gram, orders, first.frequencies[band], shift, bandwidth))
        )
    return np.array(results)


def flat_mismatches(
    first: Waveform, second: Waveform, sky: Array, start: float, end: float = np.inf
) -> Array:
    """The flat-noise mismatch at each sky point, over the stretch of ``first`` from ``start`` to ``end`` (M)."""
    stretch = Stretch.of(first, start, end)
    return mismatches(stretch.spectra_of(first), stretch.spectra_of(second), sky)[0]


def _time_shift(first: Spectra, second: Spectra, weight: Array) -> tuple[float, float]:
    """The shift (M) that best aligns the (2,2) modes, and their bandwidth in rad / M."""
    product = first.modes[DOMINANT][1] * second.modes[DOMINANT][1].conj()
    power = weight * np.abs(product)
    offset = 2 * np.pi * (first.frequencies - np.average(first.frequencies, weights=power))
    variance = np.average(offset**2, weights=power)
    return np.average(offset * np.unwrap(np.angle(product)), weights=power) / variance, np.sqrt(variance)


def _best_overlap(
    products: Array, gram: Array, orders: Array, frequencies: Array, shift: float, bandwidth: float
) -> Array:
    """The largest |<a, b>|^2 / <b, b> over b's time shift and rotation, at each sky point, by Newton's method.

    ``products`` (sky, m, 2 F) holds a conj(b_m) times the weights, for a of unit norm, and ``gram`` (sky, m, m) holds <b_m, b_n>.
    """
    rate = 2j * np.pi * frequencies / bandwidth  # time is measured in 1 / bandwidth, like an angle
    powers = np.concatenate([rate, -rate])[:, None] ** np.arange(3)
    turning = (-1j * orders[:, None]) ** np.arange(3)
    beats = 1j * (orders[:, None] - orders)

    def moments(times: Array) -> Array:
        phases = np.exp(times[:, None] * rate)
        return products @ (np.hstack([phases, phases.conj()])[:, :, None] * powers)  # (sky, m, derivative)

    point = np.zeros((len(products), 2))
    point[:, 0] = shift * bandwidth
    by_m = moments(point[:, 0])
    norms = np.einsum("smn,rmn->sr", gram, np.exp(beats * _ROTATIONS[:, None, None])).real
    scan = np.abs(by_m[:, :, 0] @ np.exp(-1j * np.outer(orders, _ROTATIONS))) ** 2 / norms
    point[:, 1], best = _ROTATIONS[np.argmax(scan, axis=1)], scan.max(axis=1)

    for _ in range(40):
        # z[s, i, j] is the overlap's i-th derivative in time and j-th in angle.
        z = np.einsum("smi,sm,mj->sij", by_m, np.exp(-1j * orders * point[:, 1:]), turning)
        rotated = gram * np.exp(beats * point[:, 1, None, None])
        norm, norm_slope, norm_curve = (np.sum(rotated * beats**k, axis=(1, 2)).real for k in range(3))
        best = np.maximum(best, np.abs(z[:, 0, 0]) ** 2 / norm)
        z = z / z[:, :1, :1]
        slope = np.column_stack([z[:, 1, 0], z[:, 0, 1]])
        second = np.array([[z[:, 2, 0], z[:, 1, 1]], [z[:, 1, 1], z[:, 0, 2]]]).transpose(2, 0, 1)
        gradient, hessian = 2 * slope.real, 2 * (second - slope[:, :, None] * slope[:, None]).real
        gradient[:, 1] -= norm_slope / norm
        hessian[:, 1, 1] -= norm_curve / norm - (norm_slope / norm) ** 2
        # Face on, a rotation is just a change of polarization, so the curvature needs a floor.
        curvatures, axes = np.linalg.eigh(hessian)
        along = np.einsum("sij,si->sj", axes, gradient)
        step = np.clip(along / np.maximum(np.abs(curvatures), 1e-9), -0.3, 0.3)
        if np.all(np.sum(step * along, axis=1) < 1e-13 + 1e-4 * (1 - best)):
            break
        point += np.einsum("sij,sj->si", axes, step)
        by_m = moments(point[:, 0])
    return best
