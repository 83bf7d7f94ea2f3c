"""Reading a waveform model from a file in the format of gwsurrogate or LALSimulation."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from hybsur.core import storage
from hybsur.core.binary import EXCHANGE, binaries_from_inputs
from hybsur.core.coverage import Coverage
from hybsur.core.errors import FileError, InputError
from hybsur.core.modes import mode_label
from hybsur.core.pieces import BASELINE_DIVERGENCE, pieces_of
from hybsur.core.surrogate import Surrogate
from hybsur.evaluate.tables import MAX_M
from hybsur.exchange import gwsurrogate_format, lal_format
from hybsur.exchange.compression import choose_samples
from hybsur.exchange.layout import RECORD, StoredModel, from_node_fits

#: The longest of the published model's runs starts about here, once its junk radiation is cut (M).
_PUBLISHED_SMOOTH_BEFORE = -4500.0


def import_model(path: Path) -> storage.Artifact:
    """The model in our own format, on a compact grid: see :data:`hybsur.exchange.compression.TOLERANCE`."""
    with storage.open_hdf5(path) as file:
        layout = next((known for known in (lal_format, gwsurrogate_format) if known.recognises(file)), None)
        if layout is None:
            raise FileError(
                f"{path} is not a model of hybsur's, nor in NRHybSur3dq8's format for gwsurrogate or LAL"
            )
        source = f"{path.name}, in {layout.NAME}'s format"
        try:
            dense, provenance = _with_origin(_to_surrogate(layout.read(file)), file.attrs.get(RECORD), source)
            kept, error_left = choose_samples(dense)
        except InputError as error:
            raise FileError(f"{path} cannot be imported: {error}") from error
    about = dense.about | {"import_error": error_left}
    compact = replace(dense, times=dense.times[kept], basis=dense.basis[:, kept], about=about)
    return replace(compact.to_artifact(), provenance=provenance)


def _with_origin(dense: Surrogate, record: str | None, source: str) -> tuple[Surrogate, storage.Provenance]:
    """Restore what an export of ours recorded about itself."""
    if record is None:
        return replace(dense, about={"origin": f"imported from {source}"}), storage.Provenance(
            step="import_model"
        )
    content = json.loads(record)
    meta = content["meta"]
    restored = replace(
        dense,
        coverage=Coverage(*map(tuple, meta["coverage"])),
        smooth_before=meta["smooth_before"],
        about=meta["about"] | {"origin": f"{meta['about'].get('origin', 'unknown')}, through {source}"},
    )
    return restored, storage.Provenance(**content["provenance"])


def _to_surrogate(stored: StoredModel) -> Surrogate:
    """The model on its own grid.

    Where the TaylorT3 phase is zero does not matter: any reference frequency removes that constant.
    """
    pieces = pieces_of(stored.modes)
    if set(pieces) != set(stored.pieces):
        odd = ", ".join(sorted(piece.key for piece in set(pieces) ^ set(stored.pieces)))
        raise InputError(f"its data pieces are not those of NRHybSur3dq8: {odd} missing or unexpected")
    if unknown := [(ell, m) for ell, m in stored.modes if not 0 <= m <= min(ell, MAX_M)]:
        raise InputError(
            f"it has the mode {mode_label(*unknown)}, and only m from 0 to {MAX_M} can be evaluated"
        )
    if stored.divergence != BASELINE_DIVERGENCE:
        raise InputError(
            f"its TaylorT3 phase diverges at {stored.divergence:g}M, not {BASELINE_DIVERGENCE:g}M"
        )
    times = stored.times
    if not (np.all(np.diff(times) > 0) and -np.inf < times[0] < 0 < times[-1] < BASELINE_DIVERGENCE):
        raise InputError("its times do not rise from before the peak to the ringdown")
    for piece, (basis, fits) in stored.pieces.items():
        if fits and basis.shape != (len(fits), len(times)):
            raise InputError(f"the basis of {piece.key} does not match its nodes and times")

    rows = [stored.pieces[piece].basis.reshape(-1, len(times)) for piece in pieces]
    regressions = from_node_fits([fit for piece in pieces for fit in stored.pieces[piece].fits])
    basis = np.vstack(rows, dtype=float)
    if not all(np.isfinite(array).all() for array in (basis, *regressions.to_arrays().values())):
        raise InputError("it holds numbers that are not finite")
    if not (regressions.lengths > 0).all():
        raise InputError("a length scale of its kernels is not positive")
    inputs = regressions.inputs
    coverage = Coverage.of(binaries_from_inputs(np.where(inputs[:, :1] < 0, inputs * EXCHANGE, inputs)))
    offsets = np.cumsum([0, *map(len, rows)])
    return Surrogate(times, pieces, offsets, basis, regressions, coverage, _PUBLISHED_SMOOTH_BEFORE)
