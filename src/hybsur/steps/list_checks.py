from pathlib import Path

from hybsur.core import storage
from hybsur.sources.check_page import check_page
from hybsur.workflow.job import Job


def list_checks(job: Job, reports: list[Path], output: Path) -> None:
    """Write the page that lists all runs and their checks."""
    page = check_page([storage.read_json(path) for path in reports], job.provenance.stand_in)
    storage.write_bytes(output, page.encode())
