"""A fitted model with what its fit learnt of its own errors, and their file."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from hybsur.core.errors import FileError
from hybsur.core.storage import Artifact, grouped, read
from hybsur.core.surrogate import KIND, Surrogate
from hybsur.core.types import Array


class LeftOut(NamedTuple):
    """What each regression does at each run when fitted without it and its near-duplicates, each (runs, J).

    The basis and the hyperparameters are kept, so this is a little kinder than a fold.
    """

    predictions: Array
    errors: Array
    variances: Array


class Fit(NamedTuple):
    surrogate: Surrogate
    left_out: LeftOut

    def to_artifact(self) -> Artifact:
        artifact = self.surrogate.to_artifact()
        return replace(artifact, arrays={**artifact.arrays, **grouped("left_out", self.left_out._asdict())})

    @classmethod
    def read(cls, path: Path) -> Fit:
        artifact = read(path, KIND)
        if not artifact.group("left_out"):
            raise FileError(f"{path} is a finished model, where the output of fit_model is needed")
        return cls(Surrogate.from_artifact(artifact), LeftOut(**artifact.group("left_out")))
