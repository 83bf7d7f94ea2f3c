"""What every part of the benchmark is given."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from hybsur import load
from hybsur.benchmark.harness import Source, random_sources
from hybsur.evaluate.model import WaveformModel


@dataclass(frozen=True)
class Bench:
    """``scratch`` is an empty folder that lasts as long as the benchmark."""

    model_path: Path
    scratch: Path
    seed: int

    @cached_property
    def model(self) -> WaveformModel:
        return load(self.model_path)

    def sources(self, total_mass: float, count: int = 8) -> list[Source]:
        return random_sources(self.model.surrogate.coverage, total_mass, count, self.seed)
