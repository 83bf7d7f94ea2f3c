from dataclasses import replace
from pathlib import Path

from hybsur.surrogate.fitted import Fit
from hybsur.surrogate.training_set import TrainingSet
from hybsur.validation.calibration import calibrated
from hybsur.workflow.job import Job

_SOURCES = {"demo": "runs of the demo", "local": "local runs", "sxs": "runs of the SXS catalog"}


def calibrate(job: Job, fit: Path, training: Path, output: Path, *, source: str) -> None:
    """Finish the model: add its origin, its leave-one-out accuracy and its error estimate."""
    runs = TrainingSet.read(training)
    surrogate = calibrated(Fit.read(fit), runs)
    origin = f"built by hybsur from {len(runs.names)} {_SOURCES[source]}"
    job.write(output, replace(surrogate, about=surrogate.about | {"origin": origin}).to_artifact())
