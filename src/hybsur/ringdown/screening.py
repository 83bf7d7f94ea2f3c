"""Checking runs on their way to becoming ringdowns."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from hybsur.core.frames import multiplicity, total_power
from hybsur.core.modes import DOMINANT
from hybsur.core.qnm import FURTHER_LABELS, PAPER_LABELS, QnmTable
from hybsur.core.runs import Run
from hybsur.core.types import Mode
from hybsur.ringdown.extraction import measurable
from hybsur.ringdown.preparation import prepare
from hybsur.ringdown.ringdowns import Ringdown
from hybsur.settings.ringdown import RingdownSettings
from hybsur.settings.sources import CheckSettings
from hybsur.sources.checks import check_data, check_inspiral
from hybsur.sources.findings import Finding, refusal, stop_if_refused

#: The inspiral (M) that the signs and the recoil need.
_SHORTEST_INSPIRAL = 150.0


def screened_ringdowns(
    runs: Iterable[Run],
    table: QnmTable,
    settings: RingdownSettings,
    limits: CheckSettings,
    modes: Sequence[Mode] | None = None,
) -> tuple[list[Ringdown], list[str]]:
    """The prepared runs, with only ``modes`` if given, and any warnings. One error lists all refused runs."""
    ringdowns, findings = [], []
    for run in runs:
        if modes is not None:
            run = replace(
                run, modes={(ell, m): h for (ell, m), h in run.modes.items() if (ell, abs(m)) in modes}
            )
        ringdown, found = _screened(run, table, settings, limits)
        ringdowns += [ringdown] if ringdown else []
        findings += found
    stop_if_refused([finding.detail for finding in findings if finding.status == "refused"])
    return ringdowns, [finding.detail for finding in findings if finding.status == "warning"]


def _screened(
    run: Run, table: QnmTable, settings: RingdownSettings, limits: CheckSettings
) -> tuple[Ringdown | None, list[Finding]]:
    if (data := check_data(run)).status == "refused":
        return None, [data]
    waveform = run.waveform()
    peak = waveform.peak_time()
    before, after, needed = peak - run.times[0], run.times[-1] - peak, settings.start_time + 25
    if before < _SHORTEST_INSPIRAL or after < needed:
        problem = f"too short: it has {before:.0f}M before the peak and {after:.0f}M after it"
        remedy = f"supply {_SHORTEST_INSPIRAL:g}M before and {needed:g}M after"
        return None, [refusal(run, "length", DOMINANT, problem, remedy)]
    # The first half may hold junk radiation, and has little bearing on the ringdown.
    findings = check_inspiral(run, waveform, peak - before / 2, limits)
    ringdown = prepare(run, table, settings.start_time)
    return ringdown, findings + _check_ringing(run, ringdown, table, settings)


def _check_ringing(
    run: Run, ringdown: Ringdown, table: QnmTable, settings: RingdownSettings
) -> list[Finding]:
    """Whether quasinormal modes describe the run: a glitch after the merger or a wrong remnant shows here."""
    labels = measurable(PAPER_LABELS + FURTHER_LABELS, ringdown.modes)
    _, modes = ringdown.between(settings.start_time, settings.end_time)
    fitted = ringdown.best_fit(table, labels, settings.start_time, settings.end_time)
    power = total_power({mode: modes[mode] for mode in fitted}).sum()
    errors = {
        mode: multiplicity(mode) * np.sum(np.abs(modes[mode] - h) ** 2) / (2 * power)
        for mode, h in fitted.items()
    }
    worst = max(errors, key=errors.__getitem__)
    if errors[worst] <= settings.max_residual:
        return []
    problem = f"quasinormal modes leave a residual of {errors[worst]:.1e}, above the limit of {settings.max_residual:.1e}"
    remedy = "check the remnant and the data after the merger, raise `ringdown.max_residual`"
    finding = refusal(run, "ringing", worst, problem, remedy)
    return [finding.as_warning() if run.spec.trusted else finding]
