"""Reading strain files: the plain layout, SXS's old rhOverM layout, and SXS's RPDMB."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np

from hybsur.core.errors import FileError, InputError
from hybsur.core.runs import Resolution, Run, RunSpec
from hybsur.core.storage import file_digest, open_hdf5
from hybsur.core.types import Array, Mode

_DATASET = re.compile(r"Y_l(\d+)_m(-?\d+)\.dat")
_OLD_LAYOUT_GROUP = "Extrapolated_N2.dir"


def read_local_run(spec: RunSpec, resolution: Resolution, path: Path, keep_memory: bool = False) -> Run:
    """One of the user's runs. Memory that SXS added to an RPDMB file is taken out again, as for the catalog."""
    times, modes, layout = read_strain(path)
    origin = {"file": path.name, "layout": layout, "sha256": file_digest(path)}
    if layout == "RPDMB" and (start := memory_start(path)) is not None:
        from hybsur.sources.sxs.memory import without_memory  # needs Numba, so only here

        modes = modes if keep_memory else without_memory(times, modes, start)
        origin["memory"] = "kept" if keep_memory else "removed"
    if spec.resolutions.get(resolution, {}).get("conjugate"):
        modes = {mode: h.conj() for mode, h in modes.items()}
    return Run.from_file_data(spec, times, modes, origin)


def read_strain(path: Path) -> tuple[Array, dict[Mode, Array], str]:
    """Times, inertial modes and the name of the layout, with the file's own conventions."""
    with open_hdf5(path) as file:
        if "sxs_format" not in file.attrs:
            layout = "rhOverM" if _OLD_LAYOUT_GROUP in file else "plain"
            group = file.get(_OLD_LAYOUT_GROUP, file)
            names = filter(None, map(_DATASET.fullmatch, group))
            tables = {(int(name[1]), int(name[2])): np.asarray(group[name[0]]) for name in names}
        else:
            layout = "RPDMB"
    if layout == "RPDMB":
        return *sxs_modes(load_rpdmb(path)), layout
    if (2, 2) not in tables:
        raise InputError(f"{path} has no dataset Y_l2_m2.dat, at its top or in {_OLD_LAYOUT_GROUP}")
    for (ell, m), table in sorted(tables.items(), key=lambda item: item[0] != (2, 2)):
        if table.ndim != 2 or table.shape[1] != 3 or table.dtype.kind != "f":
            raise InputError(
                f"{path}: mode ({ell},{m}) needs three columns of real numbers: t, real, imaginary"
            )
        if not np.array_equal(table[:, 0], tables[2, 2][:, 0], equal_nan=True):
            raise InputError(f"{path}: mode ({ell},{m}) is not on the same times as (2,2)")
    return (
        tables[2, 2][:, 0].astype(float),
        {mode: table[:, 1] + 1j * table[:, 2].astype(float) for mode, table in tables.items()},
        layout,
    )


def load_rpdmb(path: Path) -> Any:
    """An RPDMB file and its JSON sidecar, as inertial ``sxs.WaveformModes``."""
    import sxs  # four seconds, so only when needed

    if not path.with_suffix(".json").is_file():
        raise FileError(f"{path} is an RPDMB file, so it needs {path.with_suffix('.json').name} beside it")
    try:
        return sxs.rpdmb.load(path, ignore_validation=False, metadata={})
    except (OSError, ValueError, KeyError) as error:
        raise FileError(f"{path} is damaged, or does not match its JSON sidecar ({error})") from error


def memory_start(path: Path) -> float | None:
    """The time from which SXS integrated the memory that it added to an RPDMB file, if the sidecar records any."""
    changes = json.loads(path.with_suffix(".json").read_bytes()).get("modifications", {})
    return changes.get("add_memory", {}).get("integration_start_time")


def sxs_modes(strain: Any) -> tuple[Array, dict[Mode, Array]]:
    """The times and the l >= 2 modes of ``sxs.WaveformModes``."""
    labels = [(int(ell), int(m)) for ell, m in strain.LM]
    return np.array(strain.t), {mode: strain.ndarray[:, k] for k, mode in enumerate(labels) if mode[0] >= 2}
