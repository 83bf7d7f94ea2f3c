"""What is scored against what, in each of the paper's studies."""

from collections.abc import Iterator

import numpy as np

from hybsur.core.runs import Run, RunSpec
from hybsur.core.surrogate import Surrogate
from hybsur.core.types import Array
from hybsur.core.units import SOLAR_MASS_SECONDS
from hybsur.hybrid.hybrid import Hybrid
from hybsur.validation.comparison import Comparison, mode_errors
from hybsur.validation.scores import Score
from hybsur.validation.waveforms import aligned, eob_waveform, model_waveform, run_waveform


def score_hybrid(comparison: Comparison, study: str, model: Surrogate, hybrid: Hybrid, run: Run) -> Score:
    """The model against a hybrid that it never saw, and each of its modes against the run itself (section VII.1)."""
    binary, start = hybrid.spec.binary, hybrid.window[0]
    waveform = model_waveform(model, binary)
    modes = [mode for mode in model.modes if mode in hybrid.waveform.coorbital]
    results = comparison.with_hybrid(hybrid.waveform.only(modes), waveform.only(modes), binary, start)
    raw = run.waveform().shifted(time=-hybrid.peak_time)
    raw = raw.negated() if hybrid.negated else raw
    results["raw_mode_errors"] = mode_errors(raw, aligned(raw, waveform, start, 50), modes, start)
    if model.error_weights is not None:
        results["estimate"] = model.expected_mismatch(np.array([binary]))[0]
    return _score(study, hybrid.spec, results)


def score_eob(comparison: Comparison, hybrid: Hybrid, times: Array) -> Score:
    """SEOBNRv4HM, sampled at ``times`` (M), against a hybrid."""
    settings, waveform = comparison.settings, hybrid.waveform
    early = float(
        np.interp(1.2 * hybrid.window[0], waveform.times, np.gradient(waveform.phase, waveform.times))
    )
    in_band = 2 * np.pi * settings.f_low * settings.eob_min_mass * SOLAR_MASS_SECONDS
    highest_m = max(m for _, m in waveform.coorbital)
    # The margin covers the first samples, which the grid drops.
    eob = eob_waveform(hybrid.spec.binary, 0.95 * min(in_band / highest_m, early / 2), times)
    eob = eob.only(mode for mode in waveform.coorbital if mode in eob.coorbital)
    return _score(
        "eob", hybrid.spec, comparison.with_hybrid(waveform, eob, hybrid.spec.binary, hybrid.window[0])
    )


def score_resolution(comparison: Comparison, fine: Run, coarse: Run) -> Score:
    """A run's lower resolution against its higher one."""
    role = fine.spec.role
    results = comparison.with_run(run_waveform(fine), run_waveform(coarse), segments=role == "long")
    return _score("resolution" if role == "train" else "validation_resolution", fine.spec, results)


def score_validation_run(
    comparison: Comparison, model: Surrogate, fine: Run, coarse: Run | None
) -> Iterator[Score]:
    """The model against a long run or one outside its range, which is not hybridized (sections VII.2 and VII.3)."""
    spec = fine.spec
    results = comparison.with_run(
        run_waveform(fine), model_waveform(model, spec.binary), segments=spec.role == "long"
    )
    yield _score(spec.role, spec, results)
    if coarse:
        yield score_resolution(comparison, fine, coarse)


def _score(study: str, spec: RunSpec, results: dict[str, Array]) -> Score:
    return Score(study, spec.name, spec.binary, spec.stand_in, results)
