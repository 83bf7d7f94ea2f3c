import hashlib
from dataclasses import asdict
from pathlib import Path

from hybsur.settings.sxs import SxsSettings
from hybsur.sources.sxs.catalog import parse_catalog
from hybsur.sources.sxs.download import get_catalog
from hybsur.workflow.job import Job


def download_catalog(job: Job, output: Path, *, sxs: SxsSettings, stand_in: bool) -> None:
    """Get the SXS catalog, and keep what a build needs of each binary black hole."""
    content = get_catalog(sxs.tag, sxs.catalog_url, sxs.download)
    entries = [asdict(entry) for entry in parse_catalog(content)]
    job.mark_stand_in(stand_in)
    identity = {"release": sxs.catalog_url or sxs.tag, "sha256": hashlib.sha256(content).hexdigest()}
    job.write_json(output, {**identity, "entries": entries})
