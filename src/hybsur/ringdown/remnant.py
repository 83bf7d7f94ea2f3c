"""The fit of the remnant's mass and signed spin, which needs no waveform."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hybsur.core import storage
from hybsur.core.errors import InputError
from hybsur.core.ringdown import remnant_baseline
from hybsur.core.runs import RunSpec
from hybsur.core.types import Array
from hybsur.inspiral.library import remnant_fit
from hybsur.ringdown.cross_validation import Calibration, HeldOut, cross_validate
from hybsur.settings.ringdown import RingdownSettings

KIND = "remnant_fit"
MEASURED, LIBRARY = "the run's table or metadata", "the library fit of arXiv:1611.00332"


def remnant_of(spec: RunSpec) -> tuple[float, float, str]:
    """The remnant's mass (in M) and signed spin, and where they come from."""
    mass, spin = spec.remnant_mass, spec.remnant_spin
    if mass is None and spin is None:
        return *remnant_fit(spec.binary), LIBRARY
    if mass is None or spin is None:
        raise InputError(f"run {spec.name} needs both remnant_mass and remnant_spin, or neither")
    if not (0.8 < mass <= 1 and abs(spin) < 1):
        raise InputError(
            f"run {spec.name} has remnant_mass {mass:g} and remnant_spin {spin:g}, but the mass must be a fraction "
            "of the binary's, between 0.8 and 1, and the spin must lie between -1 and 1"
        )
    if abs(spin - (expected := remnant_fit(spec.binary)[1])) > 0.1:
        raise InputError(
            f"run {spec.name} has remnant_spin {spin:g}, where about {expected:.2f} is expected: "
            "it is the dimensionless component along the orbital angular momentum, with its sign"
        )
    return mass, spin, LIBRARY if spec.source == "stand_in" else MEASURED


def tally(descriptions: Iterable[str]) -> str:
    """Such as ``superrest, as given (3 runs)``."""
    return "; ".join(f"{text} ({n} run{'s' * (n > 1)})" for text, n in Counter(descriptions).most_common())


@dataclass(frozen=True)
class RemnantStudy:
    """The fit and its cross-validation, both of mass and spin less :func:`remnant_baseline`."""

    names: list[str]
    source: str
    calibration: Calibration
    held_out: HeldOut

    @classmethod
    def of(cls, specs: Sequence[RunSpec], settings: RingdownSettings, seed: int) -> RemnantStudy:
        binaries = np.array([spec.binary for spec in specs])
        masses, spins, sources = zip(*map(remnant_of, specs), strict=True)
        values, even = np.column_stack([masses, spins]) - remnant_baseline(binaries), np.ones(2)
        held_out = cross_validate(binaries, values, even, settings.remnant_regression, settings.folds, seed)
        calibration = Calibration.of(held_out, even, settings.remnant_regression, seed)
        return cls([spec.name for spec in specs], tally(sources), calibration, held_out)

    def rows(self, names: Iterable[str]) -> list[int]:
        return [self.names.index(name) for name in names]

    def predictions(self, names: Iterable[str]) -> Array:
        """The held-out mass and spin (n, 2) of these runs."""
        return (self.held_out.predicted + remnant_baseline(self.held_out.binaries))[self.rows(names)]

    def errors(self, names: Iterable[str]) -> Array:
        """Their held-out errors (n, 2): relative in mass and absolute in spin, equations 10 and 11."""
        errors = self.held_out.errors
        errors[:, 0] /= 1 + self.held_out.values[:, 0]
        return errors[self.rows(names)]

    def describe(self) -> dict[str, str]:
        """Lines for ``hybsur info``."""
        mass, spin = np.median(self.errors(self.names), axis=0)
        return {
            "remnants from": self.source,
            "accuracy of the remnant": f"median held-out error from those values: {mass:.1e} in mass, {spin:.1e} in spin",
        }

    def to_artifact(self) -> storage.Artifact:
        arrays = storage.grouped("fit", self.calibration.to_arrays()) | storage.grouped(
            "held_out", self.held_out.to_arrays()
        )
        return storage.Artifact(KIND, arrays, {"names": self.names, "source": self.source})

    @classmethod
    def read(cls, path: Path) -> RemnantStudy:
        artifact = storage.read(path, KIND)
        calibration = Calibration.from_arrays(artifact.group("fit"))
        held_out = HeldOut.from_arrays(artifact.group("held_out"))
        return cls(artifact.meta["names"], artifact.meta["source"], calibration, held_out)
