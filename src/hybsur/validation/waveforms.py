"""The waveforms that are compared: a model's, a run's and SEOBNRv4HM's, each with its peak at t = 0."""

from collections.abc import Mapping

import numpy as np

from hybsur.core.binary import Binary, fit_inputs
from hybsur.core.frames import Waveform
from hybsur.core.pieces import Piece, compose
from hybsur.core.runs import Run
from hybsur.core.surrogate import Surrogate
from hybsur.core.types import Array
from hybsur.inspiral.library import library_modes

_JUNK_DURATION = 500.0  # M
_EOB_STEP = 1.0  # M


def from_pieces(times: Array, pieces: Mapping[Piece, Array], binary: Binary) -> Waveform:
    return Waveform(times, *compose(times, pieces, binary.eta))


def model_waveform(surrogate: Surrogate, binary: Binary) -> Waveform:
    """The model on its own grid, for q >= 1."""
    values = surrogate.regressions.predict(fit_inputs(np.array(binary)))[0]
    return from_pieces(surrogate.times, surrogate.expand(values), binary)


def run_waveform(run: Run) -> Waveform:
    """A run from its reference time, or else without the first 500M (at most a tenth), which may hold junk."""
    start = run.spec.reference_time
    if start is None:
        start = run.start_time + min(_JUNK_DURATION, 0.1 * (run.times[-1] - run.start_time))
    waveform = run.waveform().between(start)
    return waveform.shifted(time=-waveform.peak_time())


def eob_waveform(binary: Binary, orbital_frequency: float, times: Array) -> Waveform:
    """Post-adiabatic SEOBNRv4HM from ``orbital_frequency`` (rad / M), at those of ``times`` that it spans."""
    waveform = Waveform.from_inertial(*library_modes("SEOBNRv4HM_PA", binary, orbital_frequency, _EOB_STEP))
    waveform = waveform.shifted(time=-waveform.between(waveform.times[-1] - 1500).peak_time())
    return waveform.at(times[(times >= waveform.times[0]) & (times <= waveform.times[-1])])


def aligned(reference: Waveform, other: Waveform, start: float, end: float) -> Waveform:
    """``other`` under the one time shift and rotation that best match ``reference`` from ``start`` to ``end``.

    (2,2) fixes them, by least squares in its phase, and the odd-m modes choose between rotations pi apart.
    """
    target = reference.at(np.linspace(start, end, 2000))
    weight = np.abs(target.coorbital[2, 2])
    design = weight[:, None] * np.column_stack(
        [np.gradient(target.phase, target.times), np.ones(len(weight))]
    )
    orbit, shift, turn = other.only([]), 0.0, 0.0
    for _ in range(6):
        phase = orbit.at(np.clip(target.times - shift, other.times[0], other.times[-1])).phase
        step, turn = np.linalg.lstsq(design, weight * (target.phase - phase))[0]
        shift -= step
    other = other.shifted(shift, turn)
    odd = [mode for mode in other.coorbital if mode[1] % 2 and mode in reference.coorbital]
    sampled = other.only(odd).at(np.clip(target.times, other.times[0], other.times[-1])).coorbital
    if sum(np.vdot(target.coorbital[mode], sampled[mode]).real for mode in odd) < 0:
        return other.shifted(phase=2 * np.pi).rebranched(-1)
    return other
