"""A ringdown model's held-out predictions, beside the runs and their own fits (NRSur3dq8_RD, section V)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hybsur.core.frames import relative_error
from hybsur.core.qnm import Label, QnmTable
from hybsur.core.ringdown import as_complex
from hybsur.core.types import Array, Mode
from hybsur.ringdown.admission import AmplitudeStudy, amplitude_errors
from hybsur.ringdown.extraction import mismatch, qnm_strain
from hybsur.ringdown.remnant import RemnantStudy
from hybsur.ringdown.ringdowns import Ringdown, is_symmetric, read_ringdowns
from hybsur.ringdown.survey import Survey
from hybsur.ringdown.tables import read_tables
from hybsur.settings.ringdown import RingdownSettings


class Comparison(NamedTuple):
    """One run's modes, those of its own quasinormal fit, and those of a surrogate that never saw it."""

    times: Array
    run: dict[Mode, Array]
    fit: dict[Mode, Array]
    surrogate: dict[Mode, Array]

    def mismatches(self, modes: Sequence[Mode]) -> list[float]:
        """Equation 3 for run and surrogate, fit and surrogate, and run and fit."""
        pairs = ((self.run, self.surrogate), (self.fit, self.surrogate), (self.run, self.fit))
        return [
            mismatch(self.times, first, {mode: second[mode] for mode in modes}) for first, second in pairs
        ]


@dataclass(frozen=True)
class RingdownResults:
    """All that the tables and figures are made from."""

    runs: list[Ringdown]
    remnants: RemnantStudy
    amplitudes: AmplitudeStudy
    survey: Survey
    table: QnmTable
    settings: RingdownSettings

    @classmethod
    def read(
        cls,
        ringdowns: Path,
        remnant: Path,
        amplitudes: Path,
        survey: Path,
        qnms: Path,
        settings: RingdownSettings,
    ) -> RingdownResults:
        studies = RemnantStudy.read(remnant), AmplitudeStudy.read(amplitudes), Survey.read(survey)
        return cls(read_ringdowns(ringdowns), *studies, read_tables(qnms)[0], settings)

    @property
    def names(self) -> list[str]:
        return [run.spec.name for run in self.runs]

    @property
    def binaries(self) -> Array:
        return self.amplitudes.held_out.binaries

    @property
    def spins(self) -> Array:
        return np.array([run.spin for run in self.runs])

    @property
    def modes(self) -> list[Mode]:
        """The model's spherical modes."""
        return list(self.comparisons[0].surrogate)

    @property
    def retrograde(self) -> Array:
        return self.survey.retrograde_runs(self.spins, self.settings.start_time)

    def excited(self, label: Label) -> Array:
        """The runs in which symmetry does not forbid this mode."""
        return np.array([not (label[1] % 2 and is_symmetric(run.spec.binary)) for run in self.runs])

    def amplitude_errors(self, label: Label) -> Array:
        """Held-out errors (3, runs) of the real part, imaginary part and modulus. NaN where the mode vanishes."""
        held_out = self.amplitudes.of_labels([label])
        errors = amplitude_errors(as_complex(held_out.values)[:, 0], as_complex(held_out.predicted)[:, 0])
        return np.where(self.excited(label), errors, np.nan)

    @cached_property
    def comparisons(self) -> list[Comparison]:
        labels, start = self.amplitudes.admitted, self.settings.start_time
        held_out, remnants = self.amplitudes.of_labels(labels), self.remnants.predictions(self.names)
        comparisons = []
        for run, extracted, predicted, remnant in zip(
            self.runs, as_complex(held_out.values), as_complex(held_out.predicted), remnants, strict=True
        ):
            times, modes = run.between(start, self.settings.end_time)
            fit = qnm_strain(run.spectrum(self.table, labels), extracted, times - start)
            surrogate = qnm_strain(self.table.spectrum(labels, *remnant), predicted, times - start)
            comparisons.append(Comparison(times, modes, fit, surrogate))
        return comparisons

    def mismatches(self, modes: Sequence[Mode] | None = None) -> Array:
        """:meth:`Comparison.mismatches` (3, runs), over these modes or all of the model's."""
        return np.array([comparison.mismatches(modes or self.modes) for comparison in self.comparisons]).T

    def resolution_errors(self, coarse: Sequence[Ringdown], modes: Sequence[Mode]) -> list[float]:
        """Equation 9 between each run and its lower resolution."""
        fine, errors = dict(zip(self.names, self.runs, strict=True)), []
        for run in coarse:
            other = fine[run.spec.name]
            window = self.settings.start_time, min(self.settings.end_time, run.times[-1], other.times[-1])
            times, lower = run.between(*window)
            shared = {mode: lower[mode] for mode in modes if mode in lower}
            errors.append(relative_error(times, other.between(*window)[1], shared))
        return errors
