"""A simulation: its row in the table of runs, and its waveform."""

from __future__ import annotations

import hashlib
import json
import re
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from hybsur.core import storage
from hybsur.core.binary import Binary
from hybsur.core.errors import InputError
from hybsur.core.frames import Waveform, modes_from_arrays, modes_to_arrays
from hybsur.core.modes import DOMINANT, MODES
from hybsur.core.types import Array, Mode

Role = Literal["train", "test", "long", "extrapolation", "remnant"]
Resolution = Literal["fine", "coarse"]


@dataclass(frozen=True)
class RunSpec:
    """What is known of a run before its waveform is read. Times are in M and masses in total mass.

    ``role`` is ``train``; ``test``, ``long`` or ``extrapolation`` for runs that only validate; or
    ``remnant`` for metadata that only the remnant fit uses. ``resolutions`` maps ``fine``, and
    ``coarse`` if there is one, to whatever the source needs to produce that waveform.
    """

    name: str
    q: float
    chi1z: float
    chi2z: float
    source: Literal["stand_in", "local", "sxs"]
    role: Role = "train"
    resolutions: dict[str, dict[str, Any]] = field(default_factory=dict)
    #: The file labels the lighter body 1, so its odd-m modes need a change of sign.
    exchanged: bool = False
    #: When the parameters were measured, on the file's clock. Earlier data holds junk radiation.
    reference_time: float | None = None
    eccentricity: float | None = None
    in_plane_spin: float | None = None
    remnant_mass: float | None = None
    remnant_spin: float | None = None
    remnant_velocity: list[float] | None = None
    #: ``superrest`` for waveforms already in the remnant's superrest frame.
    frame: str = "inertial"
    #: One of the paper's own runs, for which quality checks only warn.
    trusted: bool = False
    stand_in: bool = False

    @property
    def binary(self) -> Binary:
        return Binary(self.q, self.chi1z, self.chi2z)

    @property
    def key(self) -> str:
        """The name in a form that is safe in paths and shell commands."""
        if re.fullmatch(r"[A-Za-z0-9][\w.:-]{0,60}", self.name, re.ASCII):
            return self.name.replace(":", "_")
        readable = re.sub(r"[^A-Za-z0-9]+", "_", self.name)[:40].strip("_") or "run"
        return f"{readable}-{hashlib.sha256(self.name.encode()).hexdigest()[:8]}"

    def heavier_first(self) -> RunSpec:
        if self.q >= 1:
            return self
        q, chi1z, chi2z = self.binary.exchanged()
        return replace(self, q=q, chi1z=chi1z, chi2z=chi2z, exchanged=not self.exchanged)

    def to_json(self) -> str:
        return storage.to_json(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> RunSpec:
        return cls(**json.loads(text))


def read_table(path: Path) -> list[RunSpec]:
    """The rows of a build's ``runs.json``."""
    return [RunSpec(**row) for row in storage.read_json(path)["runs"]]


@dataclass(frozen=True)
class Run:
    """A run's inertial modes, r h / M against time in M, with body 1 the heavier.

    Modes with m < 0 are present only if the file had them. ``start_time`` is when the simulation
    began, even where its first part has been cut. ``origin`` records the data's identity.
    """

    spec: RunSpec
    times: Array
    modes: dict[Mode, Array]
    start_time: float
    origin: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def from_file_data(
        cls, spec: RunSpec, times: Array, modes: dict[Mode, Array], origin: dict[str, Any]
    ) -> Run:
        """Order the bodies, and drop zero padding, data before the reference time, and unused modes."""
        if DOMINANT not in modes:
            raise InputError(f"run {spec.name} has no (2,2) mode, which every model needs")
        signal = np.flatnonzero(modes[DOMINANT] != 0)
        if len(signal) < 50:
            raise InputError(f"run {spec.name}: mode (2,2) has only {len(signal)} samples that are not zero")
        first = signal[0]
        if spec.reference_time is not None:
            # A margin, so that interpolation at the reference time has samples on both sides.
            first = max(first, min(np.searchsorted(times, spec.reference_time) - 20, signal[-50]))
        keep = slice(first, signal[-1] + 1)
        wanted = {
            (ell, m): (-1) ** (m * spec.exchanged % 2) * h[keep]
            for (ell, m), h in modes.items()
            if ell <= 4 or (ell, abs(m)) in MODES
        }
        return cls(spec, times[keep], wanted, float(times[signal[0]]), origin)

    def waveform(self) -> Waveform:
        """The modes that a waveform model can hold, in the co-orbital frame."""
        return Waveform.from_inertial(self.times, {k: self.modes[k] for k in MODES if k in self.modes})

    def to_artifact(self) -> storage.Artifact:
        meta = {"spec": asdict(self.spec), "start_time": self.start_time, "origin": self.origin}
        return storage.Artifact("run", {"times": self.times, **modes_to_arrays(self.modes)}, meta)

    @classmethod
    def read(cls, path: Path) -> Run:
        artifact = storage.read(path, "run")
        meta, arrays = artifact.meta, artifact.arrays
        spec = RunSpec(**meta["spec"])
        return cls(spec, arrays["times"], modes_from_arrays(arrays), meta["start_time"], meta["origin"])
