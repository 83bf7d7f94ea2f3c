"""Running the workflow from tests."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def snakemake_command(folder, *arguments, config="smoke", cores=2, **settings):
    files = [str(ROOT / "config" / f"{config}.yaml")]
    if settings:
        overrides = Path(folder) / "overrides.json"
        overrides.write_text(json.dumps(settings))
        files.append(str(overrides))
    snakefile = ["--snakefile", str(ROOT / "Snakefile")]
    return [
        sys.executable,
        "-m",
        "snakemake",
        *snakefile,
        "--configfile",
        *files,
        "--cores",
        str(cores),
        *arguments,
    ]


def snakemake(folder, *arguments, check=True, **options):
    """Run the workflow in ``folder`` and return all that it printed. Keywords override settings."""
    command = snakemake_command(folder, *arguments, **options)
    result = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert (result.returncode == 0) == check, result.stdout[-6000:]
    return result.stdout
