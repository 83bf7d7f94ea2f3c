from pathlib import Path

from hybsur.core import storage
from hybsur.core.runs import Run
from hybsur.core.surrogate import KIND, Surrogate
from hybsur.hybrid.hybrid import Hybrid
from hybsur.settings.surrogate import ValidationSettings
from hybsur.validation.comparison import Comparison
from hybsur.validation.detector import Detector
from hybsur.validation.scores import scores_artifact
from hybsur.validation.studies import score_hybrid, score_validation_run
from hybsur.workflow.job import Job


def score_unseen(
    job: Job,
    model: Path,
    runs: list[Path],
    coarse: list[Path],
    hybrids: list[Path],
    detector: Path,
    output: Path,
    *,
    validation: ValidationSettings,
) -> None:
    """Score the finished model on --runs that it never saw: through --hybrids where they have one, else as they are."""
    surrogate = Surrogate.from_artifact(storage.read(model, KIND))
    comparison = Comparison(validation, Detector.read(detector))
    lower = {run.spec.name: run for run in map(Run.read, coarse)}
    joined = {hybrid.spec.name: hybrid for hybrid in map(Hybrid.read, hybrids)}
    scores = []
    for run in map(Run.read, runs):
        if hybrid := joined.get(run.spec.name):
            scores.append(score_hybrid(comparison, "test", surrogate, hybrid, run))
        else:
            scores += score_validation_run(comparison, surrogate, run, lower.get(run.spec.name))
    job.write(output, scores_artifact(scores))
