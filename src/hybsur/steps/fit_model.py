from pathlib import Path

import numpy as np

from hybsur.core.folds import assign_folds
from hybsur.settings.regression import RegressionSettings
from hybsur.settings.surrogate import BasisSettings
from hybsur.surrogate.fit import fit_surrogate
from hybsur.surrogate.training_set import TrainingSet
from hybsur.workflow.job import Job


def fit_model(
    job: Job,
    training: Path,
    output: Path,
    fold: int | None = None,
    folds: int = 20,
    *,
    basis: BasisSettings,
    regression: RegressionSettings,
    seed: int,
) -> None:
    """Fit basis, nodes and regressions (section VI.3): to all runs, or to all but those of one --fold."""
    runs = TrainingSet.read(training)
    held_out = (
        np.zeros(len(runs.names), bool) if fold is None else assign_folds(runs.binaries, folds, seed) == fold
    )
    fit = fit_surrogate(runs.select(np.flatnonzero(~held_out)), basis, regression, seed)
    print(f"{len(fit.surrogate.basis)} regressions from {np.sum(~held_out)} runs")
    job.write(output, fit.to_artifact())
