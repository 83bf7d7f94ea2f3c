"""Comparing a waveform with a hybrid or a run (sections VII.1 to VII.4). Results are named arrays:

- ``flat`` (sky): flat-noise mismatches over the late inspiral and merger.
- ``masses`` (k) and ``by_mass`` (k, sky): noise-weighted mismatches, where every mode is in band from its start.
- ``modes`` (k, 2), ``mode_errors`` (k, 2) and, for held-out runs, ``raw_mode_errors`` (k, 2): see :func:`mode_errors`.
- ``segments`` (k, 2) and ``by_segment`` (k, sky): each segment's end in M and in orbits, and its mismatches.
- ``example`` (3, times): time and both h+ where the flat-noise mismatch is worst.
- ``ringdown`` (2, modes, frequencies): see :func:`ringdown_spectra`.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hybsur.core.binary import Binary
from hybsur.core.errors import OutOfRangeError
from hybsur.core.frames import Waveform, relative_error, total_power
from hybsur.core.harmonics import strain_towards
from hybsur.core.types import Array, Mode
from hybsur.settings.surrogate import ValidationSettings
from hybsur.validation.detector import Detector
from hybsur.validation.long_spectra import coarse_frequencies, long_spectra
from hybsur.validation.mixing import MIXING_MODES, ringdown_spectra
from hybsur.validation.overlap import Spectra, Stretch, flat_mismatches, mismatches, sky_points
from hybsur.validation.waveforms import aligned

_SEGMENT_SPACING = 1000.0  # M
_EXAMPLE_START = -1000.0  # M


@dataclass(frozen=True)
class Comparison:
    """Waveforms peak at t = 0. The first of each pair is the reference."""

    settings: ValidationSettings
    detector: Detector

    @cached_property
    def sky(self) -> Array:
        return sky_points(self.settings.sky_points)

    def with_hybrid(
        self, hybrid: Waveform, other: Waveform, binary: Binary, run_start: float
    ) -> dict[str, Array]:
        """Against a hybrid whose simulation data starts at ``run_start`` (M). Each keeps all its modes."""
        hybrid = hybrid.between(end=other.times[-1] + 1e-9)
        start = max(self.settings.start_time, run_start)
        flat = flat_mismatches(hybrid, other, self.sky, start)
        results = {"flat": flat, **self._details(hybrid, aligned(hybrid, other, start, 50), start, flat)}
        lowest = max(map(_complete_from, (hybrid, other)))
        frequencies = coarse_frequencies(max(lowest, self.detector.lowest_frequencies().min()))
        try:
            spectra = [long_spectra(waveform, binary, run_start, frequencies) for waveform in (hybrid, other)]
        except OutOfRangeError:  # too short for stationary phase, and so short enough to sample
            return results | self._by_mass_sampled(hybrid.between(other.times[0]), other)
        return results | self._by_mass(spectra, lowest)

    def with_run(self, run: Waveform, other: Waveform, segments: bool = False) -> dict[str, Array]:
        """Against a run that was not hybridized, in the modes and over the times that both have."""
        shared = [mode for mode in run.coorbital if mode in other.coorbital]
        run, other = run.only(shared).between(other.times[0], other.times[-1]), other.only(shared)
        start, end = max(self.settings.start_time, run.times[0]), run.times[-1]
        late = aligned(run, other, start, min(end, 50))
        flat = flat_mismatches(run, late, self.sky, start)
        results = {"flat": flat, **self._by_mass_sampled(run, late)}
        return (
            results
            | self._details(run, late, start, flat)
            | (self._by_segment(run, other) if segments else {})
        )

    def _by_mass_sampled(self, reference: Waveform, other: Waveform) -> dict[str, Array]:
        stretch = Stretch.of(reference)
        lowest = stretch.f_min * max(m for _, m in reference.coorbital) / 2
        return self._by_mass([stretch.spectra_of(reference), stretch.spectra_of(other)], lowest)

    def _by_mass(self, spectra: list[Spectra], lowest: float) -> dict[str, Array]:
        weights = self.detector.inverse_noise(spectra[0].frequencies)
        usable = (self.detector.lowest_frequencies() >= lowest) & (np.count_nonzero(weights, axis=1) > 10)
        found = mismatches(spectra[0], spectra[1], self.sky, weights[usable])
        return {"masses": self.detector.masses[usable], "by_mass": found.reshape(-1, len(self.sky))}

    def _by_segment(self, run: Waveform, other: Waveform) -> dict[str, Array]:
        length = self.settings.segment_length
        ends = np.arange(0, run.times[0] + length, -_SEGMENT_SPACING)
        found = []
        for end in np.minimum(ends, run.times[-1]):
            # Shifted before the tapers are applied, so that they fall on the same cycles of both.
            shifted = aligned(run, other, end - length, end)
            found.append(flat_mismatches(run, shifted, self.sky, end - length, end))
        orbits = np.interp(np.append(ends, 0), run.times, run.phase) / (4 * np.pi)
        segments = np.column_stack([ends, orbits[:-1] - orbits[-1]])
        return {"segments": segments, "by_segment": np.reshape(found, (-1, len(self.sky)))}

    def _details(self, reference: Waveform, other: Waveform, start: float, flat: Array) -> dict[str, Array]:
        other = in_sign_of(reference, other, start)
        modes = [mode for mode in reference.coorbital if mode in other.coorbital]
        times = np.arange(max(_EXAMPLE_START, start), min(reference.times[-1], other.times[-1], 100), 0.5)
        strains = [
            strain_towards(waveform.at(times).inertial(), *self.sky[np.argmax(flat)]).real
            for waveform in (reference, other)
        ]
        results = {
            "modes": np.array(modes),
            "mode_errors": mode_errors(reference, other, modes, start),
            "example": np.array([times, *strains], np.float32),
        }
        if set(MIXING_MODES) <= set(modes) and times[-1] > 90:
            results["ringdown"] = ringdown_spectra(reference, other)
        return results


def in_sign_of(reference: Waveform, other: Waveform, start: float) -> Waveform:
    """``other``, aligned already, or else its negative aligned anew, whichever the higher modes favour."""
    shared = [mode for mode in reference.coorbital if mode in other.coorbital]
    negated = aligned(reference, other.negated(), start, min(reference.times[-1], 50))
    return min(
        other, negated, key=lambda waveform: mode_errors(reference, waveform, shared, start)[:, 1].sum()
    )


def mode_errors(reference: Waveform, other: Waveform, modes: list[Mode], start: float) -> Array:
    """Equation 18 for each mode of aligned waveforms: against its own power, and against that of all modes."""
    times = np.arange(max(start, other.times[0]), min(reference.times[-1], other.times[-1]))
    first, second = (waveform.only(modes).at(times).inertial() for waveform in (reference, other))
    powers = np.array([total_power({mode: first[mode]}).sum() for mode in modes])
    with np.errstate(invalid="ignore", divide="ignore"):  # a mode may vanish by symmetry
        own = np.array([relative_error(times, first, {mode: second[mode]}) for mode in modes])
        return np.column_stack([own, np.nan_to_num(own * powers) / powers.sum()])


def _complete_from(waveform: Waveform) -> float:
    """The frequency (cycles per M) at which the fastest mode starts."""
    rate = (waveform.phase[1] - waveform.phase[0]) / (waveform.times[1] - waveform.times[0])
    return rate / (4 * np.pi) * max(m for _, m in waveform.coorbital)
