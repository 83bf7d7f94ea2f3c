"""Runs and inspirals for the tests of the early stages."""

from dataclasses import replace
from functools import cache

import h5py
import numpy as np

from hybsur.core.binary import Binary
from hybsur.core.runs import RunSpec
from hybsur.hybrid.screening import screened_hybrid
from hybsur.inspiral.waveform import inspiral_waveform
from hybsur.settings.build import parse_settings
from hybsur.settings.sources import StandInSettings
from hybsur.settings.surrogate import InspiralSettings
from hybsur.sources.stand_in import StandInShape, stand_in_run

BINARY = Binary(3.0, 0.4, -0.3)


@cache
def quick_inspiral(binary=BINARY):
    """The default inspiral, with EOB run over a twentieth of the default time."""
    return inspiral_waveform(binary, InspiralSettings(eob_start_frequency=3e-3))


@cache
def stand_in(binary=BINARY, length=4500.0, eccentricity=0.0, **settings):
    """Shared between tests, so never changed in place."""
    spec = RunSpec("sample", *binary, "stand_in", stand_in=True)
    return stand_in_run(spec, "fine", StandInShape(length, eccentricity), StandInSettings(**settings), seed=0)


def with_samples(run, keep):
    return replace(run, times=run.times[keep], modes={mode: h[keep] for mode, h in run.modes.items()})


def with_modes(run, modes):
    return replace(run, modes={mode: run.modes[mode] for mode in modes})


def screen(run, **config):
    """The hybrid or None, and the findings by check."""
    settings = parse_settings(config)
    hybrid, findings = screened_hybrid(run, quick_inspiral(run.spec.binary), settings.hybrid, settings.checks)
    return hybrid, {finding.check: finding for finding in findings}


def write_plain(path, times, modes, group="/"):
    with h5py.File(path, "w") as file:
        for (ell, m), h in modes.items():
            file.require_group(group)[f"Y_l{ell}_m{m}.dat"] = np.column_stack([times, h.real, h.imag])
    return path
