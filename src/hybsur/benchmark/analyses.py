"""Waveforms and likelihoods through PyCBC and bilby, beside IMRPhenomXHM through the same calls."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

import numpy as np

from hybsur.adapters.bilby import binary_black_hole
from hybsur.benchmark.bench import Bench
from hybsur.benchmark.harness import F_LOW, Call, Source, Table, milliseconds

#: Seconds of data -> a total mass whose (2,2) mode fits in them, from ``F_LOW``.
_SIGNALS = {4: 60.0, 128: 5.0}
_RATE = 4096  # Hz
_PEER = "IMRPhenomXHM"
_BILBY_NAMES = ("mass_1", "mass_2", "chi_1", "chi_2", "luminosity_distance", "theta_jn", "phase")
_SKY = {"ra": 1.4, "dec": -1.2, "psi": 2.7, "geocent_time": 1e9}


def tables(bench: Bench) -> Iterator[Table]:
    table = Table(f"Through PyCBC and bilby, from {F_LOW:g} to {_RATE // 2} Hz (ms a call)")
    for package, calls in (("pycbc", _pycbc_calls), ("bilby", _bilby_calls)):
        if find_spec(package) is None:
            table.left_out[package] = "it is not installed"
            continue
        for duration, mass in _SIGNALS.items():
            sources = bench.sources(mass)
            for name, ours, peer in calls(bench, duration, sources[0]):
                case = {"Call": name, "Seconds": duration, "Total mass": mass}
                table.compare(case, milliseconds({"hybsur": ours, _PEER: peer}, sources))
    yield table


def _pycbc_calls(bench: Bench, duration: int, typical: Source) -> Iterator[tuple[str, Call, Call]]:
    from pycbc import waveform

    def both(function: Any, **options: Any) -> tuple[Call, Call]:
        options |= {"f_lower": F_LOW, "f_ref": F_LOW, "hybsur_model": str(bench.model_path)}
        return (
            lambda source: function(approximant="HybSur", **source, coa_phase=source["phase"], **options),
            lambda source: function(approximant=_PEER, **source, coa_phase=source["phase"], **options),
        )

    points = np.geomspace(F_LOW, _RATE / 2, 500)
    yield "get_fd_waveform", *both(waveform.get_fd_waveform, delta_f=1 / duration, f_final=_RATE / 2)
    yield (
        "get_fd_waveform_sequence, 500 points",
        *both(waveform.get_fd_waveform_sequence, sample_points=points),
    )
    if duration == min(_SIGNALS):  # PyCBC takes many seconds a call to transform the peer's long signal
        yield "get_td_waveform", *both(waveform.get_td_waveform, delta_t=1 / _RATE)


def _bilby_calls(bench: Bench, duration: int, typical: Source) -> Iterator[tuple[str, Call, Call]]:
    import bilby

    bilby.core.utils.logger.setLevel(logging.ERROR)
    source_models, likelihoods = bilby.gw.source, bilby.gw.likelihood
    detectors = bilby.gw.detector.InterferometerList(["H1", "L1"])
    detectors.set_strain_data_from_zero_noise(_RATE, duration, _SKY["geocent_time"] + 2 - duration)

    def generators(peer_model: Any, **band: float) -> list[Any]:
        shared = {"reference_frequency": F_LOW, **band}
        return [
            bilby.gw.WaveformGenerator(duration, _RATE, 0, source_model, waveform_arguments=shared | own)
            for source_model, own in (
                (binary_black_hole, {"hybsur_model": str(bench.model_path)}),
                (peer_model, {"waveform_approximant": _PEER}),
            )
        ]

    def both(ours: Any, peer: Any) -> tuple[Call, Call]:
        return (lambda source: ours(_for_bilby(source)), lambda source: peer(_for_bilby(source)))

    full = generators(source_models.lal_binary_black_hole, minimum_frequency=F_LOW)
    yield "bilby waveform", *both(*(generator.frequency_domain_strain for generator in full))
    standard = (likelihoods.GravitationalWaveTransient(detectors, generator) for generator in full)
    yield "bilby likelihood", *both(*(likelihood.log_likelihood_ratio for likelihood in standard))
    binned = (
        likelihoods.RelativeBinningGravitationalWaveTransient(
            detectors, generator, _for_bilby(typical), epsilon=0.05
        )
        for generator in generators(
            source_models.lal_binary_black_hole_relative_binning, minimum_frequency=F_LOW
        )
    )
    yield (
        "bilby likelihood, relative binning",
        *both(*(likelihood.log_likelihood_ratio for likelihood in binned)),
    )


def _for_bilby(source: Source) -> dict[str, float]:
    names = ("mass1", "mass2", "spin1z", "spin2z", "distance", "inclination", "phase")
    return {theirs: source[ours] for ours, theirs in zip(names, _BILBY_NAMES, strict=True)} | _SKY
