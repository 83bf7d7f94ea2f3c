from pathlib import Path

from hybsur.core.runs import Resolution, RunSpec
from hybsur.settings.sources import StandInSettings
from hybsur.sources.stand_in import StandInShape, stand_in_run
from hybsur.workflow.job import Job


def make_stand_in(
    job: Job,
    spec: RunSpec,
    output: Path,
    resolution: Resolution = "fine",
    *,
    stand_ins: StandInSettings,
    seed: int,
) -> None:
    """Make one resolution of a stand-in run (not numerical relativity)."""
    job.mark_stand_in(True)
    shape = StandInShape(**spec.resolutions.get(resolution, {}))
    job.write(output, stand_in_run(spec, resolution, shape, stand_ins, seed).to_artifact())
