"""A hybrid waveform, and how it is made from a run and an inspiral."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from hybsur.core.frames import Waveform
from hybsur.core.runs import Run, RunSpec
from hybsur.core.storage import Artifact, read
from hybsur.core.types import Mode
from hybsur.hybrid.matching import match, matching_window
from hybsur.hybrid.stitching import stitch
from hybsur.settings.surrogate import HybridSettings


@dataclass(frozen=True)
class Hybrid:
    """``waveform`` peaks at t = 0, with body 1 on +x wherever phi22 is a multiple of 4 pi.

    ``window`` is the matching window on that clock, and ``peak_time`` the peak on the run's own.
    ``worst_mode`` adds most to ``cost``, and ``negated`` says that the run had the other overall sign (psi = pi/2).
    """

    spec: RunSpec
    waveform: Waveform
    window: tuple[float, float]
    peak_time: float
    cost: float
    worst_mode: Mode
    negated: bool

    def to_artifact(self) -> Artifact:
        meta = {key: value for key, value in vars(self).items() if key != "waveform"}
        return Artifact("hybrid", self.waveform.to_arrays(), meta | {"spec": asdict(self.spec)})

    @classmethod
    def read(cls, path: Path) -> Hybrid:
        artifact = read(path, "hybrid")
        meta: dict[str, Any] = {
            key: tuple(value) if isinstance(value, list) else value for key, value in artifact.meta.items()
        }
        meta["spec"] = RunSpec(**artifact.meta["spec"])
        return cls(waveform=Waveform.from_arrays(artifact.arrays), **meta)


def hybridize(run: Run, inspiral: Waveform, settings: HybridSettings) -> Hybrid:
    waveform = run.waveform()
    window = matching_window(run, waveform, settings)
    found = match(waveform, inspiral, window, settings.frequency_range)
    joined = stitch(found.reference, found.aligned, window, per_mode=settings.stitching == "per_mode")
    peak = joined.peak_time()
    window = (window[0] - peak, window[1] - peak)
    return Hybrid(
        run.spec, joined.shifted(time=-peak), window, peak, found.cost, found.worst_mode, found.negated
    )
