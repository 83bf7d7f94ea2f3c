import os
import platform
import warnings
from dataclasses import asdict
from importlib.metadata import distributions
from pathlib import Path
from tempfile import TemporaryDirectory

from llvmlite.binding import get_host_cpu_name

from hybsur.benchmark import analyses, scaling, small_calls, startup, waveforms
from hybsur.benchmark.bench import Bench
from hybsur.core.errors import SamplingWarning
from hybsur.core.storage import write_bytes
from hybsur.workflow.job import Job

_LIBRARIES = ("bilby", "gwsurrogate", "lalsuite", "numba", "numpy", "pycbc")


def benchmark(
    job: Job, model: Path, output: Path, output_tables: Path, ringdown: Path | None = None, *, seed: int
) -> None:
    """Time every public call beside its peers. Writes JSON, and the same as Markdown tables."""
    warnings.simplefilter("ignore", SamplingWarning)  # the peers get the same sample rate
    with TemporaryDirectory(dir=output.parent if output.parent.is_dir() else None) as scratch:
        bench = Bench(model, Path(scratch).absolute(), seed)
        tables = [
            *waveforms.tables(bench),
            *analyses.tables(bench),
            small_calls.table(bench, ringdown),
            *scaling.tables(bench),
            startup.table(bench),
        ]
    conditions = _conditions(bench)
    job.write_json(output, {"conditions": conditions, "tables": [asdict(table) for table in tables]})
    write_bytes(
        output_tables, ("\n\n".join([conditions, *(table.markdown() for table in tables)]) + "\n").encode()
    )


def _conditions(bench: Bench) -> str:
    surrogate = bench.model.surrogate
    fits, inputs = surrogate.regressions.weights.shape
    found = {library.name.lower(): library.version for library in distributions()}
    versions = ", ".join(f"{name} {found[name]}" for name in _LIBRARIES if name in found)
    origin = "stand-in " if bench.model.stand_in else ""
    return (
        f"A {origin}model with {len(surrogate.modes)} modes and {fits} regressions on {inputs} inputs. "
        f"{os.cpu_count()} cores ({platform.machine()}, {get_host_cpu_name()}). "
        f"Python {platform.python_version()}, {versions}."
    )
