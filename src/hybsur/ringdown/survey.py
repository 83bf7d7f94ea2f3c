"""Which quasinormal modes are loud, and from when their amplitudes are stable (NRSur3dq8_RD, section III)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hybsur.core import storage
from hybsur.core.qnm import COUNTER_ROTATING, FUNDAMENTAL, Label, QnmTable, as_labels
from hybsur.core.types import Array
from hybsur.ringdown.extraction import measurable
from hybsur.ringdown.ringdowns import Ringdown, shared_modes
from hybsur.settings.ringdown import RingdownSettings

KIND = "ringdown_survey"
#: With their mirror images, the 26 modes of section III.2.
SCAN_LABELS: tuple[Label, ...] = (
    *(
        (*family, p)
        for family in ((2, 2, 0), (2, 2, 1), (2, 1, 0), (3, 3, 0), (3, 2, 0), (4, 4, 0))
        for p in (1, -1)
    ),
    (2, 0, 0, 1),
)
#: Start times in M after the peak. Those of the scan divide the window of equation 2 evenly.
SURVEY_STARTS, SCAN_STARTS = np.linspace(-10, 50, 13), np.linspace(-10, 100, 89)
WINDOW = 15.0
_SHORTEST_FIT = 20.0  # M


def survey_labels(overtones: int) -> tuple[Label, ...]:
    """The modes of section III.1 that have m >= 0, less the mirror images at m = 0: 168 for 7 overtones."""
    return tuple(
        (ell, m, n, p)
        for ell in (2, 3, 4)
        for m in range(ell + 1)
        for n in range(overtones + 1)
        for p in ((1, -1) if m else (1,))
    )


@dataclass(frozen=True)
class Scan:
    """Moduli (runs, starts, labels) of fits from each start time. They are NaN where a run ends too soon."""

    labels: tuple[Label, ...]
    starts: Array
    moduli: Array

    @classmethod
    def of(
        cls,
        runs: Sequence[Ringdown],
        table: QnmTable,
        labels: Sequence[Label],
        starts: Array,
        reference: float | None = None,
    ) -> Scan:
        """Each fit runs to the end of its run. Amplitudes are at its own start, or at the time ``reference``."""
        labels = measurable(labels, shared_modes(runs))
        moduli = np.full((len(runs), len(starts), len(labels)), np.nan)
        for rows, run in zip(moduli, runs, strict=True):
            usable = starts <= run.times[-1] - _SHORTEST_FIT
            rows[usable] = np.abs(run.amplitudes(table, labels, starts[usable], run.times[-1], reference))
        return cls(labels, starts, moduli)

    def of_label(self, label: Label) -> Array:
        return self.moduli[..., self.labels.index(label)]

    def about_the_spin(self, spins: Array) -> tuple[Array, Array]:
        """The (2,2,0) moduli (runs, starts) that are prograde and retrograde about each remnant's own spin."""
        pair, aligned = (self.of_label(FUNDAMENTAL), self.of_label(COUNTER_ROTATING)), spins[:, None] >= 0
        return np.where(aligned, *pair), np.where(aligned, *pair[::-1])

    def nearest(self, time: float) -> int:
        return int(np.abs(self.starts - time).argmin())


def instability(starts: Array, moduli: Array) -> tuple[Array, Array]:
    """The centres of the windows, and the variance of equation 2 over the mean, along the last axis of ``moduli``."""
    steps = round(WINDOW / (starts[1] - starts[0]))
    windows = sliding_window_view(moduli, steps + 1, axis=-1)
    mean = np.trapezoid(windows) / steps
    variance = np.trapezoid((windows - mean[..., None]) ** 2) / steps
    return starts[:-steps] + WINDOW / 2, np.divide(variance, mean, out=np.zeros_like(mean), where=mean != 0)


@dataclass(frozen=True)
class Survey:
    """``all_modes`` is the survey. ``scan`` is the scan of start times, repeated in ``fundamentals`` for n = 0 alone."""

    all_modes: Scan
    scan: Scan
    fundamentals: Scan

    @classmethod
    def of(
        cls, runs: Sequence[Ringdown], table: QnmTable, wide_table: QnmTable, settings: RingdownSettings
    ) -> Survey:
        fundamentals = [label for label in SCAN_LABELS if label[1:3] == (2, 0)]
        return cls(
            Scan.of(runs, wide_table, survey_labels(settings.survey_overtones), SURVEY_STARTS),
            Scan.of(runs, table, SCAN_LABELS, SCAN_STARTS, settings.start_time),
            Scan.of(runs, table, fundamentals, SCAN_STARTS, settings.start_time),
        )

    def retrograde_runs(self, spins: Array, time: float) -> Array:
        """Whether the survey finds the retrograde (2,2,0) mode of each run louder than the prograde one."""
        prograde, retrograde = self.all_modes.about_the_spin(spins)
        return (retrograde > prograde)[:, self.all_modes.nearest(time)]

    def to_artifact(self) -> storage.Artifact:
        arrays: dict[str, Array] = {}
        for name, scan in vars(self).items():
            arrays |= storage.grouped(name, {"starts": scan.starts, "moduli": scan.moduli})
        return storage.Artifact(KIND, arrays, {name: scan.labels for name, scan in vars(self).items()})

    @classmethod
    def read(cls, path: Path) -> Survey:
        artifact = storage.read(path, KIND)
        return cls(
            **{name: Scan(as_labels(rows), **artifact.group(name)) for name, rows in artifact.meta.items()}
        )
