from pathlib import Path

from hybsur.core import storage
from hybsur.core.runs import Run
from hybsur.hybrid.hybrid import Hybrid
from hybsur.settings.surrogate import ValidationSettings
from hybsur.validation.comparison import Comparison
from hybsur.validation.detector import Detector
from hybsur.validation.scores import scores_artifact
from hybsur.validation.studies import score_eob, score_resolution
from hybsur.workflow.job import Job


def score_baselines(
    job: Job,
    training: Path,
    hybrids: list[Path],
    fine: list[Path],
    coarse: list[Path],
    detector: Path,
    output: Path,
    *,
    validation: ValidationSettings,
) -> None:
    """Score SEOBNRv4HM against --hybrids, and each run in --coarse against the one at its place in --fine."""
    comparison = Comparison(validation, Detector.read(detector))
    times = storage.read(training, "training_set").arrays["times"]
    scores = [score_eob(comparison, Hybrid.read(path), times) for path in hybrids]
    scores += [score_resolution(comparison, *map(Run.read, pair)) for pair in zip(fine, coarse, strict=True)]
    job.write(output, scores_artifact(scores))
