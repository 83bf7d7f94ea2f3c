"""Sampling sums of quasinormal modes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from hybsur.core.errors import InputError, OutOfRangeError
from hybsur.core.harmonics import harmonic
from hybsur.core.jit import kernel
from hybsur.core.modes import mode_label
from hybsur.core.qnm import Label, label_text, mirror, with_mirrors
from hybsur.core.types import Array, Mode
from hybsur.core.vector_math import cos_sin
from hybsur.evaluate.arguments import number, require_memory, samples
from hybsur.evaluate.ringdown_binaries import Binaries

_DEFAULT_STEP = 0.5  # M
_DAMPING_TIMES = 16.0  # after which the slowest mode is at 1e-7 of its start
_BLOCK = 256  # samples that stay in the first-level cache
_ROUNDING = 1e-12  # a start that has been through a change of units still counts as the start


class Ringing:
    """The quasinormal ``labels`` that ring in the spherical ``modes``. ``units`` (n,) is M in the caller's unit."""

    def __init__(
        self,
        binaries: Binaries,
        modes: Sequence[Mode],
        labels: Sequence[Label],
        units: Array,
        start_time: Any,
    ) -> None:
        surrogate, spectrum = binaries.surrogate, binaries.spectrum()
        orders = {m for _, m in modes}
        used = [k for k, label in enumerate(surrogate.labels) if label in labels and label[1] in orders]
        if not used:
            raise InputError(
                f"none of the qnms {label_text(*labels)} rings in the modes {mode_label(*modes)}"
            )
        self._modes = modes
        # Each one's share of each mode (n, modes, K), at the model's own start time.
        self._weights = (spectrum.shares(modes) * binaries.amplitudes()[:, None])[..., used]
        self._omega = spectrum.frequencies[:, used] / units[:, None]
        self._units, self._origins = units, surrogate.start_time * units
        self._starts = binaries.start(start_time) * units * (1 - _ROUNDING)
        self._padded = start_time is not None

    @property
    def highest_frequency(self) -> float:
        return float(np.abs(self._omega.real).max(initial=0) / (2 * np.pi))

    def times(self, step_name: str, step: Any, times: Any, bytes_per_sample: int) -> Array:
        """One set of times for all binaries, in the caller's units."""
        sample_size = 8.0 + bytes_per_sample * len(self._units)
        if times is not None:
            if step is not None:
                raise InputError(f"give {step_name} or times, not both")
            require_memory(sample_size * np.size(times), "ask for fewer times")
            given = samples("times", times).copy()
            if not self._padded and given.min(initial=np.inf) < self._starts.max(initial=-np.inf):
                raise OutOfRangeError(
                    f"times starts at {given.min():.9g}, but the model's earliest time is "
                    f"{self._origins.max():.9g}: pass start_time to have zero strain before the start"
                )
            return given
        if not len(self._units):
            return np.zeros(0)
        step = _DEFAULT_STEP * self._units.min() if step is None else number(step_name, step)
        ends = self._starts - _DAMPING_TIMES / self._omega.imag.max(axis=1)
        first, last = np.ceil(self._starts.min() / step), np.ceil(ends.max() / step)
        require_memory(sample_size * (last - first), f"raise {step_name}")
        return step * np.arange(first, last + 1)

    def modes(self, times: Array) -> Array:
        """The spherical modes (n, modes, T)."""
        # The mirror image of an m = 0 mode lies in the same harmonic, and cancels one of its two parts.
        parts = np.array([(1, -1j) if m else (0, -2j) if ell % 2 else (2, 0) for ell, m in self._modes])
        count, modes, labels = self._weights.shape
        weights = (self._weights[:, :, None] * parts[..., None]).reshape(count, 2 * modes, labels)
        sums = self._sums(weights, times)
        return sums[:, ::2] + 1j * sums[:, 1::2]

    def polarizations(self, times: Array, scales: Array, inclinations: Array, phases: Array) -> Array:
        """h+ and hx (n, 2, T). ``scales`` (n,) turns r h / M into the caller's strain."""
        factors = _views(np.array(self._modes), scales, inclinations.copy(), phases.copy())
        return self._sums(factors @ self._weights, times)

    def _sums(self, weights: Array, times: Array) -> Array:
        sums = np.zeros((*weights.shape[:2], len(times)))
        weights, omega = np.ascontiguousarray(weights), np.ascontiguousarray(self._omega)
        _add_damped_waves(weights, omega, self._origins, self._starts, times, sums)
        return sums


@kernel
def _views(modes: Array, scales: Array, inclinations: Array, phases: Array) -> Array:
    """The factors (n, 2, modes) on the m >= 0 modes for which the real parts of the sums are h+ and hx."""
    factors = np.empty((len(scales), 2, len(modes)), np.complex128)
    for k in range(len(scales)):
        polar, azimuth = inclinations[k], np.pi / 2 - phases[k]
        for index in range(len(modes)):
            ell, m = modes[index, 0], modes[index, 1]
            direct = scales[k] * harmonic(ell, m, polar, azimuth)
            mirrored = scales[k] * (-1) ** ell * np.conj(harmonic(ell, -m, polar, azimuth))
            factors[k, 0, index], factors[k, 1, index] = direct + mirrored, 1j * (direct - mirrored)
    return factors


@kernel
def _add_damped_waves(
    weights: Array, omega: Array, origins: Array, starts: Array, times: Array, sums: Array
) -> None:
    """Add to ``sums`` (n, C, T) the real part of ``weights`` (n, C, K) times exp(-i omega (t - origin)), from each start on."""
    sizes, cosines, sines = np.empty(_BLOCK), np.empty(_BLOCK), np.empty(_BLOCK)
    for row in range(len(sums)):
        for first in range(0, len(times), _BLOCK):
            block, origin = times[first : first + _BLOCK], origins[row]
            for k in range(omega.shape[1]):
                frequency, decay = omega[row, k].real / (2 * np.pi), omega[row, k].imag
                for j in range(len(block)):
                    sizes[j] = np.exp(decay * (block[j] - origin)) if block[j] >= starts[row] else 0.0
                for j in range(len(block)):
                    cosine, sine = cos_sin(frequency * (block[j] - origin))
                    cosines[j], sines[j] = sizes[j] * cosine, sizes[j] * sine
                for channel in range(sums.shape[1]):
                    weight, out = weights[row, channel, k], sums[row, channel, first : first + _BLOCK]
                    if weight != 0:
                        for j in range(len(block)):
                            out[j] += weight.real * cosines[j] + weight.imag * sines[j]


def chosen_modes(available: Sequence[Mode], modes: Iterable[Mode] | None) -> list[Mode]:
    if modes is None:
        return list(available)
    partners = {(ell, sign * m): (ell, m) for ell, m in available for sign in (1, -1)}
    return _chosen("modes", modes, partners, "(2, 2), (3, 3)")


def chosen_labels(available: Sequence[Label], labels: Iterable[Label] | None) -> list[Label]:
    if labels is None:
        return list(available)
    partners = {label: label if label in available else mirror(label) for label in with_mirrors(available)}
    return _chosen("qnms", labels, partners, "(2, 2, 0, 1), (2, 2, 1, 1)")


def _chosen(name: str, given: Any, partners: dict[Any, Any], example: str) -> list[Any]:
    """The stored members of ``given``, in the model's order."""
    try:
        asked = {tuple(item) for item in given}
    except TypeError:
        raise InputError(f"{name} must be a list such as [{example}], not {given!r}") from None
    if not asked:
        raise InputError(f"{name} is empty: name at least one, or leave it out")
    if missing := asked - set(partners):
        raise InputError(
            f"the model has no mode {mode_label(*missing)}; its {name} are {mode_label(*partners)}"
        )
    stored = {partners[item] for item in asked}
    return [item for item in partners if item in stored]
