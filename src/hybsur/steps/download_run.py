from pathlib import Path

from hybsur.core import storage
from hybsur.core.runs import Resolution, RunSpec
from hybsur.settings.sxs import SxsSettings
from hybsur.sources.sxs.download import get_file
from hybsur.workflow.job import Job


def download_run(
    job: Job,
    spec: RunSpec,
    output_strain: Path,
    output_sidecar: Path,
    resolution: Resolution = "fine",
    *,
    sxs: SxsSettings,
) -> None:
    """Get one strain file of the SXS catalog and its sidecar, byte for byte."""
    level = spec.resolutions[resolution]
    # The small file first, since a failure discards both.
    for kind, output in (("json", output_sidecar), ("h5", output_strain)):
        storage.write_bytes(output, get_file(spec.name + level["version"], level[kind], sxs.download))
