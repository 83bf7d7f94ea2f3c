"""Prepared ringdowns, and the file that holds a set of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path

import numpy as np

from hybsur.core import storage
from hybsur.core.binary import Binary
from hybsur.core.frames import modes_from_arrays, modes_to_arrays
from hybsur.core.qnm import Label, QnmTable, Spectrum
from hybsur.core.runs import RunSpec
from hybsur.core.types import Array, Mode
from hybsur.ringdown.extraction import fit_amplitudes, qnm_strain, with_axisymmetric_mirrors

KIND = "ringdowns"


@dataclass(frozen=True)
class Ringdown:
    """A run's m >= 0 modes (r h / M) at even times, in M after the peak, in the model's frame."""

    spec: RunSpec
    mass: float
    spin: float
    #: How the frame, the overall sign and the remnant were found, in words.
    frame: str
    sign: str
    remnant_source: str
    #: The peak on the file's own clock, and the speed of the remnant that was removed.
    peak_time: float
    kick: float
    times: Array
    modes: dict[Mode, Array]

    def spectrum(self, table: QnmTable, labels: Sequence[Label]) -> Spectrum:
        return table.spectrum(labels, self.mass, self.spin)

    def between(self, start: float, end: float) -> tuple[Array, dict[Mode, Array]]:
        """The times and modes from ``start`` to ``end``, both included."""
        keep = (self.times > start - 1e-9) & (self.times < end + 1e-9)
        return self.times[keep], {mode: h[keep] for mode, h in self.modes.items()}

    def amplitudes(
        self,
        table: QnmTable,
        labels: Sequence[Label],
        starts: Array,
        end: float,
        reference: float | None = None,
    ) -> Array:
        """Amplitudes (starts, labels) of fits that begin at ``starts``, at those times or at ``reference``."""
        spectrum = self.spectrum(table, with_axisymmetric_mirrors(labels))
        amplitudes, _ = fit_amplitudes(*self.between(starts.min(), end), spectrum, starts)
        if reference is not None:
            amplitudes *= np.exp(1j * np.outer(starts - reference, spectrum.frequencies))
        return amplitudes[:, : len(labels)]

    def best_fit(
        self, table: QnmTable, labels: Sequence[Label], start: float, end: float
    ) -> dict[Mode, Array]:
        """The paper's "QNM model": the modes that the fitted amplitudes give, at the times of :meth:`between`."""
        amplitudes = self.amplitudes(table, labels, np.array([start]), end)[0]
        return qnm_strain(self.spectrum(table, labels), amplitudes, self.between(start, end)[0] - start)


def is_symmetric(binary: Binary) -> bool:
    """Whether exchanging the bodies changes nothing, so that modes of odd m vanish."""
    return bool(np.allclose(binary, binary.exchanged(), rtol=0, atol=1e-2))


def shared_modes(ringdowns: Sequence[Ringdown]) -> list[Mode]:
    """The spherical modes that every run has."""
    return [mode for mode in ringdowns[0].modes if all(mode in run.modes for run in ringdowns)]


def to_artifact(ringdowns: Sequence[Ringdown], warnings: list[str]) -> storage.Artifact:
    arrays: dict[str, Array] = {}
    for index, run in enumerate(ringdowns):
        arrays |= storage.grouped(str(index), {"times": run.times, **modes_to_arrays(run.modes)})
    described = [field.name for field in fields(Ringdown) if field.name not in ("times", "modes")]
    rows = [
        {name: getattr(run, name) for name in described} | {"spec": asdict(replace(run.spec, resolutions={}))}
        for run in ringdowns
    ]
    return storage.Artifact(KIND, arrays, {"runs": rows, "warnings": warnings})


def read_ringdowns(path: Path) -> list[Ringdown]:
    artifact = storage.read(path, KIND)
    ringdowns = []
    for index, row in enumerate(artifact.meta["runs"]):
        arrays = artifact.group(str(index))
        described = row | {"spec": RunSpec(**row["spec"])}
        ringdowns.append(Ringdown(**described, times=arrays["times"], modes=modes_from_arrays(arrays)))
    return ringdowns
