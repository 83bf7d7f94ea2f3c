from dataclasses import asdict
from pathlib import Path

from hybsur.core import storage
from hybsur.core.errors import InputError
from hybsur.core.frames import Waveform
from hybsur.core.runs import Run
from hybsur.hybrid.screening import screened_hybrid
from hybsur.settings.sources import CheckSettings
from hybsur.settings.surrogate import HybridSettings
from hybsur.workflow.job import Job


def hybridize(
    job: Job,
    run: Path,
    inspiral: Path,
    output: Path,
    output_checks: Path,
    *,
    hybrid: HybridSettings,
    checks: CheckSettings,
) -> None:
    """Check one run and join it to its inspiral (section V).

    A refused run does not fail here, so that one page can list the faults of all runs. Its output holds
    no waveform, and the next step stops with the reason.
    """
    simulation, early = Run.read(run), storage.read(inspiral, "inspiral")
    if early.meta != simulation.spec.binary._asdict():
        raise InputError(f"{inspiral} is for {early.meta}, but {run} is for {simulation.spec.binary}")
    is_eob = early.provenance.settings["inspiral"]["phase"] == "eob"
    joined, findings = screened_hybrid(simulation, Waveform.from_arrays(early.arrays), hybrid, checks, is_eob)
    job.write(output, joined.to_artifact() if joined else storage.Artifact("refused_run", {}))
    report = {
        "run": asdict(simulation.spec),
        "origin": simulation.origin,
        "findings": list(map(asdict, findings)),
    }
    job.write_json(output_checks, report)
