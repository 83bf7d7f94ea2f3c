"""Single waveforms, beside gwsurrogate and LAL on the same model and beside the phenomenological models."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from hybsur.benchmark import peers
from hybsur.benchmark.bench import Bench
from hybsur.benchmark.harness import (
    DELTA_T,
    F_LOW,
    FREQUENCY_STEPS,
    MASSES,
    Call,
    Source,
    Table,
    binary_of,
    frequency_grid,
    geometric_sampling,
)
from hybsur.core.errors import HybsurError
from hybsur.core.types import Array
from hybsur.evaluate.model import WaveformModel
from hybsur.exchange.exporting import export_model

_LAL = "LAL NRHybSur3dq8"


def time_domain(model: WaveformModel, source: Source) -> Any:
    return model.time_domain(**source, f_low=F_LOW, delta_t=DELTA_T)  # type: ignore[arg-type]


def frequency_domain(model: WaveformModel, frequencies: Array, source: Source) -> Any:
    return model.frequency_domain(frequencies, **source, f_low=F_LOW)  # type: ignore[arg-type]


def tables(bench: Bench) -> Iterator[Table]:
    model, left_out = bench.model, dict[str, str]()
    strain: dict[str, Call] = {"hybsur": partial(time_domain, model)}
    modes: dict[str, Call] = {"hybsur": lambda s: model.modes(*binary_of(s), **geometric_sampling(s))}
    try:
        theirs = peers.GwSurrogate(export_model(bench.model_path, "gwsurrogate", bench.scratch))
        strain["gwsurrogate"], modes["gwsurrogate"] = theirs.time_domain, theirs.modes
    except (ImportError, HybsurError) as error:
        left_out["gwsurrogate"] = str(error)
    try:
        peers.point_lal_at(export_model(bench.model_path, "lal", bench.scratch))
        strain[_LAL] = peers.lal_time_domain("NRHybSur3dq8")
    except HybsurError as error:
        left_out[_LAL] = str(error)
    strain["IMRPhenomTHM"], modes["IMRPhenomTHM"] = (
        peers.lal_time_domain("IMRPhenomTHM"),
        peers.lal_modes("IMRPhenomTHM"),
    )

    for title, calls in (("`time_domain` (ms a call)", strain), ("`modes` (ms a call)", modes)):
        table = Table(title, left_out=dict(left_out))
        for mass in MASSES:
            table.measure(mass, calls, bench.sources(mass, 4 if mass < 10 else 8))
        yield table

    table = Table("`frequency_domain` on a uniform grid (ms a call)")
    for mass, step in FREQUENCY_STEPS.items():
        ours = partial(frequency_domain, model, frequency_grid(step))
        table.measure(
            mass, {"hybsur": ours, "IMRPhenomXHM": peers.phenom_on_grid(step)}, bench.sources(mass, 16)
        )
    yield table

    table = Table("`frequency_domain` at 500 random frequencies (ms a call)")
    logarithms = np.random.default_rng(bench.seed).uniform(np.log(F_LOW), np.log(0.5 / DELTA_T), 500)
    frequencies = np.exp(np.sort(logarithms))
    calls = {
        "hybsur": partial(frequency_domain, model, frequencies),
        "IMRPhenomXHM": peers.phenom_at(frequencies),
    }
    for mass in MASSES:
        table.measure(mass, calls, bench.sources(mass, 16))
    yield table
