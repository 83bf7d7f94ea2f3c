"""Turning what the sources offer into a build's table of runs."""

import difflib
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from hybsur.core.coverage import Coverage
from hybsur.core.errors import FileError, InputError
from hybsur.core.runs import RunSpec


def without_excluded(runs: list[RunSpec], exclude: tuple[str, ...]) -> list[RunSpec]:
    names = [run.name for run in runs]
    for name in exclude:
        if name not in names:
            close = difflib.get_close_matches(name, names, n=1)
            raise InputError(
                f"exclude names {name!r}, which is no run" + (f": did you mean {close[0]}?" if close else "")
            )
    return [run for run in runs if run.name not in exclude]


def in_its_study(extra: RunSpec, runs: list[RunSpec]) -> RunSpec:
    """A validation run as ``long`` if it lies inside the training range of ``runs``, else as ``extrapolation``."""
    coverage = Coverage.of(np.array([run.binary for run in runs if run.role == "train"]))
    return replace(extra, role="long" if coverage.contains(*extra.binary) else "extrapolation")


def check_table(runs: list[RunSpec]) -> None:
    if not any(run.role == "train" for run in runs):
        raise InputError("no runs are left to train on")
    # Case-blind, because some file systems are.
    counts = Counter(run.key.lower() for run in runs)
    if clashing := [run.name for run in runs if counts[run.key.lower()] > 1]:
        raise InputError(f"each run needs its own name, but these clash: {', '.join(clashing)}")
    for run in runs:
        for level in run.resolutions.values() if run.source == "local" else ():
            if not Path(level["path"]).is_file():
                raise FileError(
                    f"run {run.name}: there is no file {level['path']} (paths are relative to the table's folder)"
                )
