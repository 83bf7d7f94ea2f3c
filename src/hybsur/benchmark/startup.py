"""From starting Python to holding the first waveform."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from hybsur.benchmark.bench import Bench
from hybsur.benchmark.harness import DELTA_T, F_LOW, Table

_PACKAGE = Path(__file__).parents[1]
_CALLS = {
    "`time_domain`": f"time_domain(**source, f_low={F_LOW}, delta_t={DELTA_T})",
    "`frequency_domain`": f"frequency_domain(range(2048), **source, f_low={F_LOW})",
}


def table(bench: Bench) -> Table:
    result = Table("Import, load and first waveform (seconds by the clock)")
    read_only = {
        "PYTHONPATH": str(_unwritable_copy(bench.scratch)),
        "XDG_CACHE_HOME": str(bench.scratch / "cache"),
    }
    for label, call in _CALLS.items():
        program = f"import sys, hybsur; source = {bench.sources(60.0, 1)[0]}; hybsur.load(sys.argv[1]).{call}"
        command = [sys.executable, "-c", program, str(bench.model_path)]
        compiling = _seconds(command, read_only)
        installed, unwritable = (
            min(_seconds(command, changes) for _ in range(4)) for changes in ({}, read_only)
        )
        result.rows.append(
            {
                "First call": label,
                "Cached": installed,
                "Cached, read-only install": unwritable,
                "Compiling": compiling,
            }
        )
        shutil.rmtree(read_only["XDG_CACHE_HOME"], ignore_errors=True)
    return result


def _unwritable_copy(folder: Path) -> Path:
    """Permissions do not bind every user, so a file stands where each cache folder would be made."""
    copy = shutil.copytree(
        _PACKAGE, folder / "install" / "hybsur", ignore=shutil.ignore_patterns("__pycache__")
    )
    for module in copy.rglob("__init__.py"):
        (module.parent / "__pycache__").touch()
    return copy.parent


def _seconds(command: list[str], changes: dict[str, str]) -> float:
    environment = {
        name: value for name, value in os.environ.items() if not (changes and name == "NUMBA_CACHE_DIR")
    }
    start = time.perf_counter()
    subprocess.run(command, env=environment | changes, check=True, capture_output=True)
    return time.perf_counter() - start
