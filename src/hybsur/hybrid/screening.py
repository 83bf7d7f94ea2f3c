"""Checking a run on its way to becoming a hybrid."""

from hybsur.core.frames import Waveform
from hybsur.core.modes import DOMINANT
from hybsur.core.runs import Run
from hybsur.hybrid.hybrid import Hybrid, hybridize
from hybsur.hybrid.matching import TooShortError
from hybsur.settings.sources import CheckSettings
from hybsur.settings.surrogate import HybridSettings
from hybsur.sources.checks import check_data, check_inspiral
from hybsur.sources.findings import Finding, quality, refusal

_CHECK_PARAMETERS = "check q and the spins"


def screened_hybrid(
    run: Run, inspiral: Waveform, settings: HybridSettings, limits: CheckSettings, merges_at_zero: bool = True
) -> tuple[Hybrid | None, list[Finding]]:
    """The hybrid, unless a check refuses the run, and the result of every check that could be made.

    ``merges_at_zero`` says that the inspiral predicts the merger, as EOB does and TaylorT4 does not.
    """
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
    what = "the match to the inspiral is poor: its cost"
    findings.append(
        quality(run, "cost", hybrid.worst_mode, what, hybrid.cost, limits.max_cost, _CHECK_PARAMETERS)
    )
    if merges_at_zero:
        # Three orbits match almost as well with wrong spins, but the merger then comes at the wrong time.
        predicted = hybrid.waveform.times[0] - inspiral.times[0]
        offset = abs(2 * predicted / sum(hybrid.window))
        what = f"the merger comes {abs(predicted):.0f}M {'early' if predicted > 0 else 'late'}: its relative offset"
        findings.append(
            quality(run, "merger_offset", DOMINANT, what, offset, limits.max_merger_offset, _CHECK_PARAMETERS)
        )
    return (None if any(finding.status == "refused" for finding in findings) else hybrid), findings
