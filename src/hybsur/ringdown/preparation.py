"""Bringing a run to the model's sign, frame, time origin and rotation (NRSur3dq8_RD, section IV.2)."""

from collections.abc import Mapping

import numpy as np
from scipy.interpolate import CubicSpline

from hybsur.core.binary import Binary
from hybsur.core.frames import Waveform, peak_time
from hybsur.core.modes import DOMINANT, negative_m
from hybsur.core.qnm import OVERTONE, QUADRATIC, Label, QnmTable
from hybsur.core.runs import Run
from hybsur.core.types import Array, Mode
from hybsur.inspiral.waveform import coorbital_amplitudes
from hybsur.ringdown.extraction import fit_amplitudes, measurable
from hybsur.ringdown.remnant import remnant_of
from hybsur.ringdown.rest_frame import recoil, to_rest_frame
from hybsur.ringdown.ringdowns import Ringdown, is_symmetric
from hybsur.sources.sxs.memory import with_memory

#: What rings late enough to disturb the measurement of an offset.
LATE_LABELS: tuple[Label, ...] = (
    *((ell, m, 0, p) for ell in (2, 3, 4) for m in range(ell + 1) for p in (1, -1)),
    (5, 5, 0, 1),
    OVERTONE,
    QUADRATIC,
)
SUPERREST = "superrest, as given"
CORRECTED = "approximately superrest: late-time offset and recoil removed"
STEP = 0.25  # M
#: In M from the peak: the stretch that is used, the part of it that is kept, and the end of the inspiral.
EARLIEST, LATEST, _FIRST_KEPT, _INSPIRAL_END = -300.0, 150.0, -10.0, -30.0
#: The offset is measured over this long a window, which ends with the run or at the second time.
_OFFSET_WINDOW, _OFFSET_END = 40.0, 120.0


def prepare(run: Run, table: QnmTable, start_time: float) -> Ringdown:
    """The ringdown with its peak at zero and (2,2) real and positive at ``start_time``, in M.

    The run must have passed :func:`hybsur.sources.checks.check_data`.
    """
    mass, spin, source = remnant_of(run.spec)
    modes = run.modes
    if run.origin.get("memory") == "removed":
        # Memory tells the supertranslation, and the paper's (2,0) mode has it. SXS's sign is not ours.
        modes = {mode: -h for mode, h in with_memory(run.times, {k: -h for k, h in modes.items()}).items()}
    modes = _symmetrised(modes)
    rough_peak = peak_time(run.times, {DOMINANT: modes[DOMINANT]})
    near = slice(*np.searchsorted(run.times - rough_peak, [EARLIEST, LATEST + 10]))
    times, modes = run.times[near] - rough_peak, {mode: h[near] for mode, h in modes.items()}

    oriented, sign = _oriented(Waveform.from_inertial(times, modes), run.spec.binary)
    modes, kick = oriented.inertial(), 0.0
    if run.spec.frame != "superrest":
        late = STEP * np.arange(-_OFFSET_WINDOW / STEP, 1) + min(times[-1], _OFFSET_END)
        late = late[late > 25]
        spectrum = table.spectrum(measurable(LATE_LABELS, modes), mass, spin)
        _, offsets = fit_amplitudes(late, _resampled(times, modes, late), spectrum, late[:1], offsets=True)
        position, velocity = (values[-1] for values in recoil(times, modes, mass))
        constants = {mode: offset[0] for mode, offset in offsets.items()}
        modes = to_rest_frame(times, modes, constants, position - velocity * times[-1], velocity)
        kick = float(np.hypot(*velocity))

    peak = peak_time(times, modes)
    steps = np.arange(
        np.floor((_FIRST_KEPT - start_time) / STEP), (min(times[-1] - peak, LATEST) - start_time) // STEP + 1
    )
    kept = start_time + STEP * steps
    modes = _resampled(times - peak, modes, kept)
    # The branch of the phase that has been followed from the inspiral settles the rotation by pi.
    followed, wrapped = oriented.phase_at(peak + start_time), -np.angle(modes[DOMINANT][steps == 0][0])
    phase = wrapped + 2 * np.pi * round((followed - wrapped) / (2 * np.pi))
    modes = {(ell, m): h * np.exp(0.5j * m * phase) for (ell, m), h in modes.items()}
    frame = SUPERREST if run.spec.frame == "superrest" else CORRECTED
    return Ringdown(run.spec, mass, spin, frame, sign, source, rough_peak + peak, kick, kept, modes)


def _symmetrised(modes: Mapping[Mode, Array]) -> dict[Mode, Array]:
    """The m >= 0 modes, each averaged with the image of its m < 0 partner where there is one."""
    return {
        (ell, m): (h + negative_m(ell, modes[ell, -m])) / 2 if (ell, -m) in modes else h
        for (ell, m), h in modes.items()
        if m >= 0
    }


def _oriented(waveform: Waveform, binary: Binary) -> tuple[Waveform, str]:
    """The overall sign and the branch of the phase for which the inspiral's higher modes agree with PN theory."""
    times = np.linspace(waveform.times[0], _INSPIRAL_END, 200)
    phase = waveform.only([]).at(times).phase
    theory = coorbital_amplitudes(binary, np.cbrt(np.abs(np.gradient(phase, times)) / 2))
    # Negating m = 2 is a rotation, and m = 0 holds an offset that depends on the frame.
    telling = [mode for mode in waveform.coorbital if mode in theory and mode[1] not in (0, 2)]
    # Equal bodies radiate no odd m, which leaves only (4,4) to show the sign.
    if not any(m == 4 or not is_symmetric(binary) for _, m in telling):
        return waveform, "the file's own, since no higher mode shows it"

    def agreement(candidate: Waveform) -> float:
        inspiral = candidate.only(telling).at(times).coorbital
        return float(np.sum([np.vdot(theory[mode], inspiral[mode]).real for mode in telling]))

    negated = waveform.negated()
    best = max((waveform, waveform.rebranched(1), negated, negated.rebranched(1)), key=agreement)
    return best, "fixed by the inspiral's higher modes"


def _resampled(times: Array, modes: Mapping[Mode, Array], wanted: Array) -> dict[Mode, Array]:
    return dict(zip(modes, CubicSpline(times, list(modes.values()), axis=1)(wanted), strict=True))
