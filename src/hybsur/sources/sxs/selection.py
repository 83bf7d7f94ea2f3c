"""Choosing the catalog runs that train and validate a model."""

import difflib
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from hybsur.core.coverage import Coverage
from hybsur.core.errors import InputError
from hybsur.core.runs import RunSpec
from hybsur.core.types import Array
from hybsur.settings.sources import RangeSettings
from hybsur.settings.sxs import SxsSettings
from hybsur.sources.points import limits
from hybsur.sources.sxs.catalog import PAPER_RUNS, Entry


def selected_runs(
    catalog: list[Entry],
    settings: SxsSettings,
    covered: RangeSettings,
    window_delay: float,
    choose_greedily: Callable[[Array], Iterable[int]],
) -> list[RunSpec]:
    """The rows of a build's table of runs. ``choose_greedily`` picks among rows of (q, chi1z, chi2z)."""

    def inside(run: RunSpec) -> bool:
        return excess(run, covered) <= covered.tolerance

    suitable = [entry for entry in catalog if is_suitable(entry, settings)]
    long = [run for run in _named(catalog, settings.long_runs, "sxs.long_runs") if inside(run)]
    if isinstance(settings.selection, tuple):
        train = _named(catalog, settings.selection, "sxs.selection")
    elif settings.selection == "paper":
        train = [run for run in _named(catalog, PAPER_RUNS, "the paper") if inside(run)]
    else:
        usable = [
            e.spec for e in suitable if inside(e.spec) and _length(e, window_delay) >= settings.min_length
        ]
        train = distinct([run for run in usable if run not in long], settings.duplicate_distance)
        if settings.selection == "greedy" and train:
            train = [train[row] for row in choose_greedily(np.array([run.binary for run in train]))]
    if not train:
        raise InputError(f"`sxs.selection: {settings.selection}` finds no run in `range`: widen the range")
    if both := [run.name for run in train if run in long]:
        raise InputError(f"{', '.join(both)} cannot both train the model and be in `sxs.long_runs`")

    taken = {run.name for run in train + long}
    others = [entry.spec for entry in suitable if entry.spec.name not in taken]
    coverage = Coverage.of(np.array([run.binary for run in train]))
    beyond = [run for run in others if not inside(run) and _within_reach(run, coverage)]
    beyond = sorted(distinct(beyond, settings.duplicate_distance), key=lambda run: -excess(run, covered))
    remnants = [run for run in others if inside(run) and None not in (run.remnant_mass, run.remnant_spin)]
    return [
        *train,
        *(replace(run, role="long") for run in long if _within_reach(run, coverage)),
        *(replace(run, role="extrapolation") for run in beyond[: settings.extrapolation_runs]),
        *(replace(run, role="remnant", resolutions={}) for run in remnants),
    ]


def is_suitable(entry: Entry, settings: SxsSettings) -> bool:
    """Whether a run is current, aligned and quasi-circular, and merges."""
    run = entry.spec
    circular = run.eccentricity is not None and run.eccentricity <= settings.max_eccentricity
    aligned = run.in_plane_spin is not None and run.in_plane_spin <= settings.max_in_plane_spin
    return circular and aligned and not entry.deprecated and entry.merger_time is not None


def excess(run: RunSpec, covered: RangeSettings) -> float:
    """How far a run lies outside the range: in ln q or in a spin, whichever is more. Negative inside."""
    lower, upper = _coordinates(limits(covered).T)
    point = _coordinates(np.array(run.binary))
    return float(np.max([lower - point, point - upper]))


def distinct(runs: list[RunSpec], distance: float) -> list[RunSpec]:
    """The runs with a waveform, less each that lies within ``distance`` of a better one or of its twin.

    A run is better if it has a second resolution, and then if it is less eccentric.
    """
    kept, points = [], np.empty((0, 3))
    for run in sorted(runs, key=lambda run: (-len(run.resolutions), run.eccentricity)):
        both = _coordinates(np.array([run.binary, run.binary.exchanged()]))
        if run.resolutions and np.all(np.abs(points - both[0]).max(axis=1) >= distance):
            kept.append(run)
            points = np.vstack([points, both])
    return sorted(kept, key=lambda run: run.name)


def _within_reach(run: RunSpec, coverage: Coverage) -> bool:
    """Whether the model will agree to evaluate this run: q <= 10 and any spin for the paper's range."""
    values = (*run.binary, run.chi1z - run.chi2z)
    return all(low <= value <= high for value, (low, high) in zip(values, coverage.allowed, strict=True))


def _coordinates(binaries: Array) -> Array:
    return np.concatenate([np.log(binaries[..., :1]), binaries[..., 1:]], axis=-1)


def _length(entry: Entry, window_delay: float) -> float:
    return (entry.merger_time or 0.0) - max(entry.spec.reference_time or 0.0, window_delay)


def _named(catalog: list[Entry], names: Iterable[str], wanted_by: str) -> list[RunSpec]:
    runs = {entry.spec.name: entry.spec for entry in catalog if entry.spec.resolutions}
    for name in names:
        if name not in runs:
            close = difflib.get_close_matches(name.upper(), runs, n=1)
            hint = f": did you mean {close[0]}?" if close else ""
            raise InputError(f"{wanted_by} names {name!r}, for which the catalog has no waveform{hint}")
    return [runs[name] for name in dict.fromkeys(names)]
