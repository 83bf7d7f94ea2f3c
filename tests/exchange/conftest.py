from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from multiprocessing import get_context

import numpy as np
import pytest
from incumbents import SOURCES, lal_strain, spectra, with_mass, with_snapping

from hybsur.core.pieces import pieces_of
from hybsur.evaluate.model import WaveformModel
from hybsur.exchange.exporting import export_model


@pytest.fixture(scope="session")
def exports(shared_folder, model_path):
    """A folder with the wide model in both formats."""

    def fill(folder):
        for name in ("lal", "gwsurrogate"):
            export_model(model_path, name, folder)

    return shared_folder("exchange", fill)


@pytest.fixture(scope="session")
def lal():
    """``lal(folder, ...)`` calls :func:`incumbents.lal_strain` in that folder's own process."""
    with ExitStack() as stack:
        worker = cache(lambda folder: stack.enter_context(ProcessPoolExecutor(1, get_context("spawn"))))
        yield lambda folder, *arguments: worker(folder).submit(lal_strain, folder, *arguments).result()


@pytest.fixture(
    scope="session",
    params=[
        pytest.param((order, mass), id=f"{order}, {mass}", marks=[] if mass == 60 else pytest.mark.slow)
        for order in SOURCES
        for mass in (20, 60, 150)
    ],
)
def lal_spectra(request, lal, exports, model):
    """The source with LAL's snapping of 30 Hz, then frequencies and LAL's spectra, which are whole from 20 Hz."""
    order, total_mass = request.param
    source = with_mass(SOURCES[order], total_mass)
    f_low = 6.0 if total_mass > 20 else 7.0  # the m = 5 modes reach 20 Hz when (2,2) is at 8 Hz
    strain = lal(exports, source, f_low, 30.0, 1 / 8192)
    binary = {name: source[name] for name in ("mass1", "mass2", "spin1z", "spin2z")}
    taper_until, duration = -model.duration(**binary, f_low=7.4), 2 ** np.ceil(np.log2(1 - strain.times[0]))
    return with_snapping(model, source, 30.0, strain.times), *spectra(strain, taper_until, duration)


@pytest.fixture(scope="session")
def short_model(model):
    """The wide model from -30000M, with three modes: small enough to export and damage many times."""
    whole = model.surrogate
    pieces, late = pieces_of([(2, 2), (2, 0), (3, 3)]), whole.times > -3e4
    rows = [np.r_[whole.rows(piece)] for piece in pieces]
    kept = np.concatenate(rows)
    short = replace(
        whole,
        times=whole.times[late],
        pieces=pieces,
        offsets=np.cumsum([0, *map(len, rows)]),
        basis=whole.basis[kept][:, late],
        regressions=whole.regressions.select(kept),
        error_weights=None,
    )
    return WaveformModel(short, model.provenance)
