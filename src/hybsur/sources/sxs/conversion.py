"""Turning a catalog strain file into a run."""

from pathlib import Path

from hybsur.core.errors import FileError
from hybsur.core.runs import Resolution, Run, RunSpec
from hybsur.core.storage import file_digest
from hybsur.sources.files import load_rpdmb, memory_start, sxs_modes
from hybsur.sources.sxs.memory import without_memory


def read_catalog_run(spec: RunSpec, resolution: Resolution, path: Path, keep_memory: bool) -> Run:
    """The run in our overall sign, heavier body first, and without its junk radiation."""
    level = spec.resolutions[resolution]
    if file_digest(path, "md5") != level["h5"]["md5"]:
        raise FileError(
            f"{path} is not the catalog's {spec.name} at Lev{level['lev']}: delete it and run again"
        )
    times, modes = sxs_modes(load_rpdmb(path))
    if not keep_memory:
        # The sidecar's record comes first: the catalog's relaxation time is that of the highest Lev only.
        start = memory_start(path)
        modes = without_memory(times, modes, level["relaxation_time"] if start is None else start)
    origin = {
        "id": spec.name,
        "version": level["version"],
        "resolution": f"Lev{level['lev']}",
        "file": level["h5"]["name"],
        "md5": level["h5"]["md5"],
        "memory": "kept" if keep_memory else "removed",
    }
    # Negative retarded times precede the arrival of any signal. The sign comes last, since memory is quadratic.
    begun = times >= 0
    return Run.from_file_data(spec, times[begun], {mode: -h[begun] for mode, h in modes.items()}, origin)
