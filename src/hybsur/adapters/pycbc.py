"""The approximants ``HybSur`` and ``HybSurRingdown``, which PyCBC finds through our entry points.

PyCBC imports this module whenever its own ``waveform`` is imported, so nothing heavy is imported here.
Besides PyCBC's parameters, every function takes ``hybsur_model`` (a path or a model) and ``extrapolate``.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

from pycbc.types import Array as PyCBCArray
from pycbc.types import FrequencySeries, TimeSeries

from hybsur.adapters.common import find_model, require_aligned, uniform_frequencies
from hybsur.core.errors import InputError, OutOfRangeError
from hybsur.core.types import Array

_IN_PLANE = ("spin1x", "spin1y", "spin2x", "spin2y")
#: Physics that the models lack. Ignoring these would give a wrong waveform in silence.
_UNMODELLED = (
    "eccentricity",
    *(f"{name}{body}" for name in ("lambda", "lambda_octu", "dquad_mon") for body in (1, 2)),
    *(f"dchi{order}" for order in (0, 1, 2, 3, 4, 5, "5l", 6, "6l", 7)),
    *(f"dalpha{order}" for order in (1, 2, 3, 4, 5)),
    *(f"dbeta{order}" for order in (1, 2, 3)),
)


def _generator(*required: str) -> Callable[[Any], Any]:
    """Declare what PyCBC must insist on, and report a refused binary in the way that its samplers catch."""

    def decorate(function: Callable[..., Any]) -> Any:
        @wraps(function)
        def generate(**p: Any) -> Any:
            try:
                return function(**p)
            except OutOfRangeError as error:
                from pycbc.waveform import FailedWaveformError

                raise FailedWaveformError(str(error)) from error

        generate.required = ("mass1", "mass2", *required)  # type: ignore[attr-defined]
        return generate

    return decorate


@_generator("f_lower", "delta_t")
def time_domain(**p: Any) -> tuple[TimeSeries, TimeSeries]:
    """From when the (2,2) mode is at ``f_lower``, untapered, with the peak at time zero."""
    sampling = {"f_low": p["f_lower"], "f_ref": p["f_ref"], "delta_t": p["delta_t"]}
    return _time_series(p, *find_model(p.get("hybsur_model")).time_domain(**_source(p), **sampling))


@_generator("delta_t")
def ringdown(**p: Any) -> tuple[TimeSeries, TimeSeries]:
    """From ``ringdown_start`` (M after the peak; by default, the model's own) on, with the ``qnms`` chosen."""
    model = find_model(p.get("hybsur_model"), "ringdown")
    options = {"start_time": p.get("ringdown_start"), "qnms": p.get("qnms"), "delta_t": p["delta_t"]}
    return _time_series(p, *model.time_domain(**_source(p), **options))


@_generator("f_lower", "delta_f")
def frequency_domain(**p: Any) -> tuple[FrequencySeries, FrequencySeries]:
    """Zero outside ``f_lower`` to ``f_final``, and padded to a power of two plus one samples, as LAL's are."""
    model, source, step = find_model(p.get("hybsur_model")), _source(p), p["delta_f"]
    highest = p.get("f_final") or model.highest_frequency(p["mass1"] + p["mass2"])
    strains = model.frequency_domain(
        uniform_frequencies(step, highest), **source, f_low=p["f_lower"], f_ref=p["f_ref"]
    )
    plus, cross = (FrequencySeries(h, step, epoch=-1 / step, copy=False) for h in _about_nodes(p, *strains))
    for series in (plus, cross):
        series.resize(2 ** math.ceil(math.log2(highest / step)) + 1)
    return plus, cross


@_generator("sample_points")
def frequency_sequence(**p: Any) -> tuple[PyCBCArray, PyCBCArray]:
    """At ``sample_points``. As in LAL, an ``f_ref`` of zero means the lowest of them."""
    frequencies = p["sample_points"].numpy()
    f_ref = p["f_ref"] or frequencies.min(where=frequencies > 0, initial=frequencies.max())
    strains = find_model(p.get("hybsur_model")).frequency_domain(frequencies, **_source(p), f_ref=f_ref)
    plus, cross = (PyCBCArray(h, copy=False) for h in _about_nodes(p, *strains))
    return plus, cross


def length(**p: Any) -> float:
    """The seconds from when the first mode reaches ``f_lower`` until the strain has faded."""
    model = find_model(p.get("hybsur_model"))
    modes = model.available_modes if p.get("mode_array") is None else p["mode_array"]
    f_low = p["f_lower"] * 2 / max(2, *(abs(m) for _, m in modes))
    binary = {name: p[name] for name in ("mass1", "mass2", "spin1z", "spin2z")}
    return float(model.duration(**binary, f_low=f_low, extrapolate=_extrapolate(p)))


def end_frequency(**p: Any) -> float:
    """The frequency (Hz) above which the waveform is zero."""
    return find_model(p.get("hybsur_model")).highest_frequency(p["mass1"] + p["mass2"])


def _source(p: Mapping[str, Any]) -> dict[str, Any]:
    for name in _IN_PLANE:
        require_aligned(name, p[name])
    if found := next(filter(p.get, _UNMODELLED), None):
        raise InputError(
            f"{found} is {p[found]}, but the model is of circular black-hole binaries in general relativity"
        )
    source = {name: p[name] for name in ("mass1", "mass2", "spin1z", "spin2z", "distance", "inclination")}
    return source | {"phase": p["coa_phase"], "modes": p.get("mode_array"), "extrapolate": _extrapolate(p)}


def _extrapolate(p: Mapping[str, Any]) -> bool:
    # PyCBC's configuration files turn a bare option into True, and a written one into text or a number.
    return str(p.get("extrapolate")).lower() in ("true", "1", "1.0")


def _about_nodes(p: Mapping[str, Any], plus: Array, cross: Array) -> tuple[Array, Array]:
    """The polarizations, turned by the longitude of the ascending node as LAL turns them."""
    if not p.get("long_asc_nodes"):
        return plus, cross
    cosine, sine = math.cos(2 * p["long_asc_nodes"]), math.sin(2 * p["long_asc_nodes"])
    return cosine * plus + sine * cross, cosine * cross - sine * plus


def _time_series(
    p: Mapping[str, Any], times: Array, plus: Array, cross: Array
) -> tuple[TimeSeries, TimeSeries]:
    plus, cross = _about_nodes(p, plus, cross)
    options = {"delta_t": p["delta_t"], "epoch": float(times[0]), "copy": False}
    return TimeSeries(plus, **options), TimeSeries(cross, **options)
