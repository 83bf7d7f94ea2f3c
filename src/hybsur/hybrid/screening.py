"""Checking a run on its way to becoming a hybrid."""

from hybsur.core.frames import Waveform
from hybsur.core.modes import DOMINANT
from hybsur.core.runs import Run
from hybsur.hybrid.hybrid import Hybrid, hybridize
from hybsur.hybrid.matching import TooShortError
from hybsur.settings.sources import CheckSettings
from hybsur.settings.surrogate import HybridSettings
from hybsur.sources.checks import Finding, check_data, check_inspiral, quality, refusal


def screened_hybrid(
    run: Run, inspiral: Waveform, settings: HybridSettings, limits: CheckSettings
) -> tuple[Hybrid | None, list[Finding]]:
    """The hybrid, unless a check refuses the run, and the result of every check that could be made."""
    findings = [check_data(run)]
    if findings[0].status == "refused":
        return None, findings
    try:
        hybrid = hybridize(run, inspiral, settings)
    except TooShortError as error:
        remedy = "lower `hybrid.window_delay` or `hybrid.window_orbits`"
        return None, [*findings, refusal(run, "length", DOMINANT, f"too short: {error}", remedy)]
    findings.append(Finding("length", "passed", f"{hybrid.peak_time - run.start_time:.0f}M"))
    findings += check_inspiral(run, run.waveform(), hybrid.window[0] + hybrid.peak_time, limits)
    what = "the match to the inspiral is poor (check q and the spins): its cost"
    findings.append(quality(run, "cost", hybrid.worst_mode, what, hybrid.cost, limits.max_cost))
    return (None if any(finding.status == "refused" for finding in findings) else hybrid), findings
