"""Writing a waveform model in the format of gwsurrogate or LALSimulation."""

from dataclasses import asdict
from functools import partial
from os import PathLike
from pathlib import Path

import numpy as np
from scipy.interpolate import CubicSpline

from hybsur.core import storage
from hybsur.core.binary import symmetric_mass_ratio
from hybsur.core.errors import FileError, InputError
from hybsur.core.pieces import ALIGNMENT_TIME, BASELINE_DIVERGENCE, PHASE, baseline_scale, baseline_shape
from hybsur.core.regression import Regressions
from hybsur.core.surrogate import KIND, Surrogate
from hybsur.core.types import Array
from hybsur.exchange import gwsurrogate_format, lal_format
from hybsur.exchange.layout import RECORD, StoredModel, StoredPiece, to_node_fits
from hybsur.loading import read_model

_FORMATS = {"lal": lal_format, "gwsurrogate": gwsurrogate_format}
_POINTS_PER_ORBIT = 5
_LATE_SAMPLES_PER_M = 10


def export_model(model_path: str | PathLike[str], format: str, folder: str | PathLike[str]) -> Path:
    """Write the model into ``folder``, under the name that the tool insists on, and return the file's path.

    ``format`` is ``lal`` or ``gwsurrogate``. With ``hybsur``, the file is model.h5 in our own format, which
    spares later loads of an imported model the compression. An existing file is never replaced.
    """
    if format not in (*_FORMATS, "hybsur"):
        raise InputError(f"format must be lal, gwsurrogate or hybsur, not {format!r}")
    layout = _FORMATS.get(format)
    path = Path(folder).expanduser() / (layout.FILE_NAME if layout else "model.h5")
    if path.exists():
        raise FileError(f"{path} exists and was left as it is: remove it or write elsewhere")
    artifact = read_model(model_path)
    if artifact.kind != KIND:
        raise FileError(f"{model_path} holds a {artifact.kind}, and only a {KIND} can be exported")
    if layout is None:
        storage.write(path, artifact, overwrite=False)
        return path

    surrogate = Surrogate.from_artifact(artifact)
    stored = _on_paper_grid(surrogate)
    with storage.new_hdf5(path, overwrite=False) as file:
        layout.write(file, stored)
        file.attrs["origin"] = _origin_statement(artifact)
        file.attrs[RECORD] = storage.to_json(
            {"meta": artifact.meta, "provenance": asdict(artifact.provenance)}
        )
        if artifact.provenance.stand_in:
            file.attrs["notice"] = np.bytes_(storage.STAND_IN_NOTICE)
    return path


def read_origin(path: Path) -> str:
    """What an export for gwsurrogate or LAL says about itself."""
    with storage.open_hdf5(path) as file:
        return file.attrs["origin"]


def _origin_statement(artifact: storage.Artifact) -> str:
    label = f" ({storage.STAND_IN_NOTICE})" if artifact.provenance.stand_in else ""
    return (
        "Exported by hybsur. The file name is the one that its reader requires, and does not mean that this "
        f"is the published NRHybSur3dq8. Origin: {artifact.meta['about'].get('origin', 'unknown')}{label}."
    )


def paper_grid(surrogate: Surrogate) -> Array:
    """Five times an orbit of the training binary with the fewest, then 0.1M apart from -1000M (section VI.1.3).

    The model's own few hundred earlier times are among them, so that the readers' splines are our splines.
    """
    times, rows, inputs = surrogate.times, surrogate.rows(PHASE), surrogate.regressions.inputs
    inputs = inputs[inputs[:, 0] > -0.01]  # the rest are mirror images
    phases = surrogate.regressions.select(rows).predict(inputs) @ surrogate.basis[rows]
    phases += np.outer(baseline_scale(symmetric_mass_ratio(np.exp(inputs[:, 0]))), baseline_shape(times))
    knots = np.append(times[times < ALIGNMENT_TIME], ALIGNMENT_TIME)
    orbits = np.interp(knots, times, phases[np.argmax(phases[:, 0])]) / (4 * np.pi)
    counts = np.maximum(np.round(np.diff(orbits) * _POINTS_PER_ORBIT), 1).astype(int)
    early = map(partial(np.linspace, endpoint=False), knots[:-1], knots[1:], counts)
    late = np.arange(ALIGNMENT_TIME * _LATE_SAMPLES_PER_M, np.floor(times[-1] * _LATE_SAMPLES_PER_M) + 1)
    return np.concatenate([*early, late / _LATE_SAMPLES_PER_M])


def _on_paper_grid(surrogate: Surrogate) -> StoredModel:
    times, fits = paper_grid(surrogate), to_node_fits(surrogate.regressions)
    # Neither tool accepts a piece without nodes.
    (zero,) = to_node_fits(Regressions.constants(np.zeros(1)))
    zero = zero._replace(inputs=fits[0].inputs, alpha=np.zeros_like(fits[0].alpha))
    pieces = {}
    for piece in surrogate.pieces:
        rows = surrogate.rows(piece)
        pieces[piece] = (
            StoredPiece(CubicSpline(surrogate.times, surrogate.basis[rows], axis=1)(times), fits[rows])
            if fits[rows]
            else StoredPiece(np.zeros((1, len(times))), [zero])
        )
    return StoredModel(times, int(np.searchsorted(times, ALIGNMENT_TIME)), BASELINE_DIVERGENCE, pieces)
