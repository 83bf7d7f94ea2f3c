import warnings
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from hybsur import load
from hybsur.benchmark.harness import (
    DELTA_T,
    F_LOW,
    Call,
    Source,
    frequency_grid,
    milliseconds,
    random_sources,
)
from hybsur.benchmark.peers import phenom_on_grid
from hybsur.core.errors import OutOfRangeError, SamplingWarning
from hybsur.workflow.job import Job

_MASSES = (2.5, 4.0, 6.0, 10.0, 15.0, 25.0, 40.0, 60.0, 100.0, 150.0, 220.0, 300.0)
_SHORTEST = 4.0  # seconds of data in an analysis


def measure_cost(job: Job, model: Path, output: Path, *, seed: int) -> None:
    """Time a waveform from 20 Hz at 4096 Hz against total mass (section VII.5), wherever the model is long enough."""
    warnings.simplefilter("ignore", SamplingWarning)
    ours, results = load(model), {}

    def time_domain(source: Source) -> Any:
        return ours.time_domain(**source, f_low=F_LOW, delta_t=DELTA_T)

    for mass in _MASSES:
        sources = random_sources(ours.surrogate.coverage, mass, 4, seed)
        try:
            longest = max(np.ptp(time_domain(source)[0]) for source in sources)
            seconds = max(_SHORTEST, 2 ** np.ceil(np.log2(longest)))
            frequencies, size = frequency_grid(1 / seconds), int(seconds / DELTA_T)
            calls: dict[str, Call] = {
                "hybsur, time domain": time_domain,
                "hybsur, time domain and FFT": partial(lambda n, s: np.fft.rfft(time_domain(s)[1:], n), size),
                "hybsur, frequency domain": partial(
                    lambda f, s: ours.frequency_domain(f, **s, f_low=F_LOW), frequencies
                ),
                "IMRPhenomXHM": phenom_on_grid(1 / seconds),
            }
            results[mass] = milliseconds(calls, sources)
        except OutOfRangeError as error:
            print(f"total mass {mass:g} is left out: {error}")
    labels = next(iter(results.values()), {})
    by_label = {label: [row[label] for row in results.values()] for label in labels}
    job.write_json(output, {"masses": list(results), "milliseconds": by_label})
