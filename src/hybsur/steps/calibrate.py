from dataclasses import replace
from pathlib import Path

from hybsur.core import storage
from hybsur.core.surrogate import KIND, Surrogate
from hybsur.surrogate.training_set import TrainingSet
from hybsur.validation.calibration import calibrated
from hybsur.workflow.job import Job

_SOURCES = {"demo": "runs of the demo", "local": "local runs", "sxs": "runs of the SXS catalog"}


def calibrate(job: Job, fit: Path, training: Path, output: Path, *, source: str) -> None:
    """Finish the model: add its origin, its leave-one-out accuracy and its error estimate."""
    surrogate, runs = Surrogate.from_artifact(storage.read(fit, KIND)), TrainingSet.read(training)
    origin = f"built by hybsur from {len(runs.names)} {_SOURCES[source]}"
    surrogate = replace(surrogate, about=surrogate.about | {"origin": origin})
    job.write(output, calibrated(surrogate, runs).to_artifact())
