from pathlib import Path

from hybsur.core.modes import mode_label
from hybsur.core.qnm import harmonics_of, label_text
from hybsur.core.ringdown import RingdownSurrogate
from hybsur.ringdown.admission import AmplitudeStudy
from hybsur.ringdown.remnant import RemnantStudy, tally
from hybsur.ringdown.ringdowns import read_ringdowns
from hybsur.ringdown.tables import read_tables
from hybsur.settings.ringdown import RingdownSettings
from hybsur.workflow.job import Job


def fit_ringdown(
    job: Job,
    ringdowns: Path,
    remnant: Path,
    qnms: Path,
    output: Path,
    output_study: Path,
    *,
    source: str,
    ringdown: RingdownSettings,
    seed: int,
) -> None:
    """Extract and cross-validate the amplitudes, and write the model with the modes that pass (section IV)."""
    runs, remnants, (table, _) = read_ringdowns(ringdowns), RemnantStudy.read(remnant), read_tables(qnms)
    study = AmplitudeStudy.of(runs, table, ringdown, seed)
    for label, verdict in study.verdicts.items():
        print(
            f"{label_text(label)}: error {verdict.error:.2g}, drift {verdict.drift:.2g}, {verdict.objection or 'admitted'}"
        )
    about = {
        "origin": f"{len(runs)} runs of the {source} source",
        "modes": mode_label(*harmonics_of(study.admitted)),
        "times": f"from {ringdown.start_time:g}M after the peak",
        "frame": tally(run.frame for run in runs),
        "overall sign": tally(run.sign for run in runs),
        **study.describe(),
        "training range of the remnant": str(remnants.calibration.fit.coverage),
        **remnants.describe(),
    }
    fit, labels = study.calibration.fit, study.admitted
    job.write(
        output,
        RingdownSurrogate(
            labels, ringdown.start_time, fit, remnants.calibration.fit, table.only(labels), about
        ).to_artifact(),
    )
    job.write(output_study, study.to_artifact())
