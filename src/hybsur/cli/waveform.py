"""``hybsur waveform``: one waveform, as text, HDF5 or a plot."""

from __future__ import annotations

import argparse
import math
import sys
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

import hybsur
from hybsur.core.errors import InputError

if TYPE_CHECKING:
    from hybsur.core.storage import Artifact

EXAMPLES = """\
The peak is at time zero. Masses are in the detector frame.

examples:
  hybsur waveform model.h5 --mass1 40 --mass2 20 --output chirp.png
  hybsur waveform model.h5 --mass1 40 --mass2 20 --spin1z -0.5 --modes 2,2 3,3 > chirp.txt
  hybsur waveform model.h5 --mass1 40 --mass2 20 --delta-f 0.25 --output spectrum.h5
  hybsur waveform ringdown.h5 --mass1 40 --mass2 30 --output ringing.pdf"""
_SOURCE = {
    "mass1": (None, "in solar masses"),
    "mass2": (None, "in solar masses; either body may be the heavier"),
    "spin1z": (0.0, "dimensionless, along the orbital angular momentum"),
    "spin2z": (0.0, "the same for body 2"),
    "distance": (100.0, "luminosity distance in Mpc"),
    "inclination": (0.0, "in radians"),
    "phase": (0.0, "in radians, as LAL's phiRef"),
}
_DEFAULT_F_LOW = 20.0
_HDF5, _TEXT, _PLOTS = (".h5", ".hdf5", ".hdf"), (".txt", ".dat"), (".png", ".pdf", ".svg")


def add_options(parser: argparse.ArgumentParser) -> None:
    binary = parser.add_argument_group("the binary")
    for name, (default, meaning) in _SOURCE.items():
        text = meaning if default is None else f"{meaning} (default: {default:g})"
        binary.add_argument(
            f"--{name}", type=float, default=default, required=default is None, metavar="X", help=text
        )
    binary.add_argument("--extrapolate", action="store_true", help="lift the limits on mass ratio and spins")
    add = parser.add_argument_group("the waveform").add_argument
    add(
        "--f-low", type=float, metavar="HZ", help=f"where the (2,2) mode starts (default: {_DEFAULT_F_LOW:g})"
    )
    add("--f-ref", type=float, metavar="HZ", help="where the orbital phase is zero (default: --f-low)")
    add("--start-time", type=float, metavar="M", help="for a ringdown model: when it starts, after the peak")
    add("--sample-rate", type=rate, default=4096.0, metavar="HZ", help="default: 4096")
    add(
        "--delta-f",
        type=rate,
        metavar="HZ",
        help="give the Fourier transform at this step, up to half the sample rate",
    )
    add("--modes", type=mode, nargs="+", metavar="L,M", help="only these, each with its -m (default: all)")
    add = parser.add_argument_group("the output").add_argument
    add(
        "--output",
        type=Path,
        metavar="FILE",
        help=f"ending in {' '.join(_HDF5 + _TEXT + _PLOTS)} (default: print text)",
    )
    add("--overwrite", action="store_true", help="replace the file if it exists")
    parser.set_defaults(command=write_waveform)


def mode(text: str) -> tuple[int, int]:
    ell, m = map(int, text.split(","))
    return ell, m


def rate(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"must be positive and finite, not {text}")
    return float(text)


def write_waveform(options: argparse.Namespace) -> None:
    from hybsur.core import storage

    path = options.output
    suffix = path.suffix.lower() if path else ".txt"
    if suffix not in _HDF5 + _TEXT + _PLOTS:
        raise InputError(f"--output must end in one of {' '.join(_HDF5 + _TEXT + _PLOTS)}, unlike {path}")
    if suffix in _PLOTS and find_spec("matplotlib") is None:
        raise InputError("a plot needs matplotlib: install it, or write HDF5 or text")
    if path and path.exists() and (not options.overwrite or path.resolve() == options.model.resolve()):
        remedy = "it is the model" if options.overwrite else "pass --overwrite to replace it"
        raise InputError(f"{path} exists and was left as it is: {remedy}")
    waveform = _evaluate(options)
    if suffix in _HDF5:
        return storage.write(path, waveform, options.overwrite)
    stream = BytesIO() if path else sys.stdout
    if suffix in _PLOTS:
        _plot(waveform).savefig(stream, format=suffix[1:], dpi=150)
    else:
        _tabulate(waveform, stream)
    if isinstance(stream, BytesIO):
        storage.write_bytes(path, stream.getbuffer(), options.overwrite)


def _evaluate(options: argparse.Namespace) -> Artifact:
    from hybsur.adapters.common import uniform_frequencies
    from hybsur.core.storage import Artifact, Provenance

    model = hybsur.load(options.model)
    call = {name: getattr(options, name) for name in (*_SOURCE, "modes", "extrapolate")}
    if hasattr(model, "remnant"):
        _refuse(options, ("f_low", "f_ref", "delta_f"), "a ringdown model")
        call["start_time"] = options.start_time
    else:
        _refuse(options, ("start_time",), "a waveform model")
        call |= {"f_low": _DEFAULT_F_LOW if options.f_low is None else options.f_low, "f_ref": options.f_ref}
    if options.delta_f:
        frequencies = uniform_frequencies(options.delta_f, options.sample_rate / 2)
        axis, columns = "frequencies", (frequencies, *model.frequency_domain(frequencies, **call))
    else:
        axis, columns = "times", model.time_domain(**call, delta_t=1 / options.sample_rate)
    meta = {"model": str(options.model), "origin": model.info()["origin"], **call}
    arrays = dict(zip((axis, "plus", "cross"), columns, strict=True))
    return Artifact("waveform", arrays, meta, Provenance(step="waveform", stand_in=model.stand_in))


def _refuse(options: argparse.Namespace, names: tuple[str, ...], kind: str) -> None:
    for name in names:
        if getattr(options, name) is not None:
            raise InputError(f"--{name.replace('_', '-')} does not apply to {kind}")


def _tabulate(waveform: Artifact, stream: Any) -> None:
    import numpy as np

    axis, plus, cross = waveform.arrays.values()
    if "times" in waveform.arrays:
        names, columns = "time (s), plus, cross", [axis, plus, cross]
    else:
        names = "frequency (Hz), Re plus, Im plus, Re cross, Im cross (1 / Hz)"
        columns = [axis, plus.real, plus.imag, cross.real, cross.imag]
    header = [f"{name}: {value}" for name, value in waveform.meta.items() if value is not None]
    np.savetxt(
        stream, np.column_stack(columns), fmt="%.16e", header="\n".join([*header, names]), encoding="utf-8"
    )


def _plot(waveform: Artifact) -> Any:
    from matplotlib.figure import Figure

    from hybsur.core.storage import STAND_IN_NOTICE

    (axis, *strains), figure = waveform.arrays.values(), Figure(figsize=(9, 4), layout="constrained")
    axes = figure.subplots()
    for strain, name in zip(strains, ("h_+", r"h_\times"), strict=True):
        if "times" in waveform.arrays:
            axes.plot(axis, strain, linewidth=0.8, label=f"${name}$")
            axes.set(xlabel="Time from the peak (s)", ylabel="Strain")
        else:
            axes.loglog(axis[strain != 0], abs(strain[strain != 0]), linewidth=0.8, label=f"$|{name}|$")
            axes.set(xlabel="Frequency (Hz)", ylabel="Strain (1 / Hz)")
    title = ", ".join(f"{name} {waveform.meta[name]:g}" for name in _SOURCE)
    axes.set_title(title + f"\n({STAND_IN_NOTICE})" * waveform.provenance.stand_in, fontsize="medium")
    axes.legend(loc="lower left")
    return figure
