"""The results of comparing two waveforms of one binary, and their files."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hybsur.core.binary import Binary
from hybsur.core.storage import Artifact, grouped, read
from hybsur.core.types import Array


@dataclass(frozen=True)
class Score:
    """``study`` is ``held_out``, ``test``, ``long`` or ``extrapolation`` for the model, and ``eob``,
    ``resolution`` or ``validation_resolution`` for what it is set beside. ``stand_in`` describes the run.

    :mod:`hybsur.validation.comparison` lists the ``results``.
    """

    study: str
    name: str
    binary: Binary
    stand_in: bool
    results: dict[str, Array]


def scores_artifact(scores: Sequence[Score]) -> Artifact:
    arrays = {
        key: value
        for row, score in enumerate(scores)
        for key, value in grouped(str(row), score.results).items()
    }
    rows = [[score.study, score.name, score.binary, score.stand_in] for score in scores]
    return Artifact("scores", arrays, {"rows": rows})


def read_scores(paths: Iterable[Path]) -> dict[str, list[Score]]:
    """The scores in these files by study, each list in the order of the runs' names."""
    scores = []
    for artifact in (read(path, "scores") for path in paths):
        for row, (study, name, binary, stand_in) in enumerate(artifact.meta["rows"]):
            scores.append(Score(study, name, Binary(*binary), stand_in, artifact.group(str(row))))
    studies: dict[str, list[Score]] = {}
    for score in sorted(scores, key=lambda score: score.name):
        studies.setdefault(score.study, []).append(score)
    return studies


def pooled(scores: Iterable[Score], key: str) -> Array:
    """One result of every score that has it, stacked along a new first axis."""
    return np.array([score.results[key] for score in scores if key in score.results])


def by_mass(scores: Sequence[Score]) -> dict[float, Array]:
    """The noise-weighted mismatches of all runs and sky points, at each mass for which any run is long enough."""
    found: dict[float, list[Array]] = {}
    for score in scores:
        for mass, row in zip(score.results["masses"].tolist(), score.results["by_mass"], strict=True):
            found.setdefault(mass, []).append(row)
    return {mass: np.concatenate(found[mass]) for mass in sorted(found)}
