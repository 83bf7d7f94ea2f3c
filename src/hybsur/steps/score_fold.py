from pathlib import Path

import numpy as np

from hybsur.core.errors import InputError
from hybsur.core.runs import Run
from hybsur.hybrid.hybrid import Hybrid
from hybsur.settings.surrogate import ValidationSettings
from hybsur.surrogate.fitted import Fit
from hybsur.surrogate.training_set import TrainingSet
from hybsur.validation.calibration import calibrated
from hybsur.validation.comparison import Comparison
from hybsur.validation.detector import Detector
from hybsur.validation.scores import scores_artifact
from hybsur.validation.studies import score_hybrid
from hybsur.workflow.job import Job


def score_fold(
    job: Job,
    fit: Path,
    training: Path,
    hybrids: list[Path],
    runs: list[Path],
    detector: Path,
    output: Path,
    *,
    validation: ValidationSettings,
) -> None:
    """Score one fold's fit on the runs that it left out. --hybrids and --runs follow the order of --training."""
    fitted, whole = Fit.read(fit), TrainingSet.read(training)
    if not len(hybrids) == len(runs) == len(whole.names):
        raise InputError(f"--hybrids and --runs must each name the {len(whole.names)} runs of {training}")
    seen = np.isin(whole.names, fitted.surrogate.about["runs"])
    model = calibrated(fitted, whole.select(np.flatnonzero(seen)))
    comparison, scores = Comparison(validation, Detector.read(detector)), []
    for row in np.flatnonzero(~seen):
        hybrid, run = Hybrid.read(hybrids[row]), Run.read(runs[row])
        if not hybrid.spec.name == run.spec.name == whole.names[row]:
            raise InputError(f"{hybrids[row]} and {runs[row]} must both hold the run {whole.names[row]}")
        scores.append(score_hybrid(comparison, "held_out", model, hybrid, run))
    job.write(output, scores_artifact(scores))
