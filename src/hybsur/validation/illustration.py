"""One run's way to a hybrid, as the arrays behind Figures 3 to 5. Times are in M from the hybrid's peak."""

import numpy as np
from scipy.optimize import brentq
from scipy.signal import savgol_filter

from hybsur.core.binary import Binary
from hybsur.core.frames import Waveform
from hybsur.core.modes import DOMINANT
from hybsur.core.runs import Run
from hybsur.core.storage import Artifact, grouped
from hybsur.core.types import Array, Mode
from hybsur.hybrid.hybrid import Hybrid
from hybsur.hybrid.matching import match
from hybsur.hybrid.stitching import blending, stitch
from hybsur.inspiral.waveform import inspiral_waveform
from hybsur.settings.surrogate import HybridSettings, InspiralSettings

_SMOOTHING = 201  # samples, 1M apart: enough that noise does not show in a derivative


def illustration(run: Run, inspiral: Waveform, hybrid: Hybrid, settings: HybridSettings) -> Artifact:
    window, peak = hybrid.window, hybrid.peak_time
    found = match(run.waveform().shifted(time=-peak), inspiral, window, settings.frequency_range)
    simulation, early = found.aligned, found.reference
    mode = next(mode for mode in ((4, 4), (3, 3), DOMINANT) if mode in simulation.coorbital)
    shown = {"run": simulation, "inspiral": early, "hybrid": hybrid.waveform}
    arrays = grouped("stitching", _stitching(early, simulation, window, mode))
    for name, waveform in shown.items():
        arrays |= grouped(name, waveform.between(simulation.times[0] - 1000).to_arrays())
    for name, waveform in (("eob", inspiral), ("pn", _taylor_t4(run.spec.binary))):
        arrays |= grouped(name, _started_like(simulation, waveform.only([DOMINANT]), window[0]).to_arrays())
    meta = {"name": run.spec.name, "binary": run.spec.binary, "window": window, "stitched_mode": mode}
    return Artifact("illustration", arrays, meta)


def _taylor_t4(binary: Binary) -> Waveform:
    return inspiral_waveform(binary, InspiralSettings(phase="taylor_t4", start_frequency=2e-3))


def _started_like(run: Waveform, inspiral: Waveform, start: float) -> Waveform:
    """The inspiral, moved to have the run's phase at ``start`` and its mean frequency over the next 300M."""
    span = 300.0
    gain = run.phase_at(start + span) - run.phase_at(start)
    time = brentq(
        lambda t: inspiral.phase_at(t + span) - inspiral.phase_at(t) - gain,
        inspiral.times[0],
        inspiral.times[-1] - span,
    )
    return inspiral.shifted(start - time, run.phase_at(start) - inspiral.phase_at(time)).between(start - 500)


def _stitching(
    inspiral: Waveform, run: Waveform, window: tuple[float, float], mode: Mode
) -> dict[str, Array]:
    """One mode around the window, and its frequency, for both ingredients and each way of joining them."""
    margin = 0.25 * (window[1] - window[0])
    times = np.arange(max(window[0] - margin, run.times[0]), min(window[1] + margin, inspiral.times[-1]))
    waveforms = {
        "inspiral": inspiral,
        "run": run,
        "per_mode": stitch(inspiral, run, window, per_mode=True),
        "coorbital": stitch(inspiral, run, window, per_mode=False),
    }
    strains = {name: waveform.only([mode]).at(times).inertial()[mode] for name, waveform in waveforms.items()}
    blend = blending(times, window)
    strains["inertial"] = (1 - blend) * strains["inspiral"] + blend * strains["run"]
    width = min(_SMOOTHING, len(times))
    frequencies = {
        name: -savgol_filter(np.unwrap(np.angle(h)), width, 2, deriv=1) for name, h in strains.items()
    }
    return {"times": times, **grouped("h", strains), **grouped("omega", frequencies)}
