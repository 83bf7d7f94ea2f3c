"""Fitting the amplitudes, and deciding which quasinormal modes enter the model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from hybsur.core import storage
from hybsur.core.errors import InputError
from hybsur.core.qnm import (
    FUNDAMENTAL,
    FURTHER_LABELS,
    PAPER_LABELS,
    QUADRATIC,
    QUADRATIC_COMPANION,
    Label,
    QnmTable,
    as_labels,
    label_text,
)
from hybsur.core.ringdown import as_complex, size_of
from hybsur.core.types import Array
from hybsur.ringdown.cross_validation import Calibration, HeldOut, cross_validate
from hybsur.ringdown.extraction import measurable
from hybsur.ringdown.ringdowns import Ringdown, shared_modes
from hybsur.settings.ringdown import RingdownSettings

KIND = "amplitude_study"
#: The drift compares fits that begin this many M apart.
DRIFT_DELAY = 10.0
#: Each key enters a model only together with its value.
_NEEDS: dict[Label, Label] = {
    (3, 3, 1, 1): (3, 3, 0, 1),
    QUADRATIC: QUADRATIC_COMPANION,
    QUADRATIC_COMPANION: QUADRATIC,
}


@dataclass(frozen=True)
class Verdict:
    """A mode's held-out ``error`` and its ``drift``, both as defined by :func:`relative_size`."""

    error: float
    drift: float
    #: Why the mode was left out. Empty if it was admitted.
    objection: str


@dataclass(frozen=True)
class AmplitudeStudy:
    """``held_out`` has the real and then the imaginary part of each mode tried, ``calibration`` of each admitted."""

    verdicts: dict[Label, Verdict]
    held_out: HeldOut
    calibration: Calibration

    @classmethod
    def of(
        cls, runs: Sequence[Ringdown], table: QnmTable, settings: RingdownSettings, seed: int
    ) -> AmplitudeStudy:
        labels = measurable(PAPER_LABELS + FURTHER_LABELS * settings.further_modes, shared_modes(runs))
        trials: dict[Label, tuple[Verdict, HeldOut]] = {}
        for m in {label[1] for label in labels}:
            group = [label for label in labels if label[1] == m]
            # A spurious mode steals from those fitted with it, so they are tried again without it.
            while group:
                trials |= _trial(runs, table, group, settings, seed)
                failed = [label for label in group if label in FURTHER_LABELS and trials[label][0].objection]
                if not failed:
                    break
                group = [label for label in group if failed[-1] not in (label, _NEEDS.get(label))]
        if trials[FUNDAMENTAL][0].objection:
            raise InputError(
                f"the (2,2,0) amplitude has a held-out error of {trials[FUNDAMENTAL][0].error:.2g}, above "
                "`ringdown.max_error`: check the runs' parameters, add runs, or raise that setting"
            )
        admitted = [label for label in labels if not trials[label][0].objection]
        tried, kept = (
            HeldOut.side_by_side([trials[label][1] for label in some]) for some in (labels, admitted)
        )
        calibration = Calibration.of(kept, _parities(admitted), settings.regression, seed)
        return cls({label: trials[label][0] for label in labels}, tried, calibration)

    @property
    def admitted(self) -> list[Label]:
        return [label for label, verdict in self.verdicts.items() if not verdict.objection]

    @property
    def extracted(self) -> list[Label]:
        """The modes that were fitted together in the end: the paper's always are."""
        return [label for label in self.verdicts if label in PAPER_LABELS or label in self.admitted]

    def of_labels(self, labels: Sequence[Label]) -> HeldOut:
        order = list(self.verdicts)
        return self.held_out.columns([2 * order.index(label) + part for label in labels for part in (0, 1)])

    def describe(self) -> dict[str, str]:
        """Lines for ``hybsur info``."""
        fundamental = self.of_labels([FUNDAMENTAL])
        error = np.median(
            amplitude_errors(as_complex(fundamental.values), as_complex(fundamental.predicted))[2]
        )
        left_out = [
            f"{label_text(label)} ({v.objection})" for label, v in self.verdicts.items() if v.objection
        ]
        return {
            "modes left out": ", ".join(left_out) or "none of those tried",
            "accuracy": f"median held-out error {error:.1e} in the modulus of (2,2,0)",
        }

    def to_artifact(self) -> storage.Artifact:
        meta = {"labels": list(self.verdicts), "verdicts": list(map(asdict, self.verdicts.values()))}
        arrays = storage.grouped("held_out", self.held_out.to_arrays()) | storage.grouped(
            "fit", self.calibration.to_arrays()
        )
        return storage.Artifact(KIND, arrays, meta)

    @classmethod
    def read(cls, path: Path) -> AmplitudeStudy:
        artifact = storage.read(path, KIND)
        verdicts = (Verdict(**row) for row in artifact.meta["verdicts"])
        labels = as_labels(artifact.meta["labels"])
        return cls(
            dict(zip(labels, verdicts, strict=True)),
            HeldOut.from_arrays(artifact.group("held_out")),
            Calibration.from_arrays(artifact.group("fit")),
        )


def amplitude_errors(extracted: Array, predicted: Array) -> Array:
    """The relative errors (3, ...) of the real part, the imaginary part and the modulus: equations 13 and 12."""
    truth, model = (np.array([values.real, values.imag, np.abs(values)]) for values in (extracted, predicted))
    return np.divide(np.abs(truth - model), np.abs(truth), out=np.full_like(truth, np.nan), where=truth != 0)


def relative_size(changes: Array, amplitudes: Array, binaries: Array) -> Array:
    """The root mean square over the runs of ``changes`` (n, K) over that of ``amplitudes``, each divided by 4 eta.

    Unlike a median of ratios, it suits modes that vanish at some binaries or are loud only at a few. Leaving
    a mode out altogether scores 1, and so does a mode that is zero everywhere.
    """
    change, size = (np.linalg.norm(values / size_of(binaries), axis=0) for values in (changes, amplitudes))
    return np.divide(change, size, out=np.ones_like(size), where=size > 0)


def _trial(
    runs: Sequence[Ringdown], table: QnmTable, labels: Sequence[Label], settings: RingdownSettings, seed: int
) -> dict[Label, tuple[Verdict, HeldOut]]:
    """Extract these modes together, and cross-validate each."""
    binaries, starts = (
        np.array([run.spec.binary for run in runs]),
        settings.start_time + np.array([0, DRIFT_DELAY]),
    )
    amplitudes, later = np.stack(
        [run.amplitudes(table, labels, starts, settings.end_time, settings.start_time) for run in runs],
        axis=1,
    )
    columns = np.ascontiguousarray(amplitudes).view(float)
    held_out = cross_validate(binaries, columns, _parities(labels), settings.regression, settings.folds, seed)
    errors = relative_size(as_complex(held_out.predicted) - amplitudes, amplitudes, binaries).tolist()
    drifts = relative_size(later - amplitudes, amplitudes, binaries).tolist()
    objections = {
        label: _objection(label, error, drift, settings)
        for label, error, drift in zip(labels, errors, drifts, strict=True)
    }
    objections |= {
        label: f"needs {label_text(needed)}"
        for label, needed in _NEEDS.items()
        if objections.get(label) == "" and objections.get(needed)
    }
    return {
        label: (Verdict(errors[k], drifts[k], objections[label]), held_out.columns([2 * k, 2 * k + 1]))
        for k, label in enumerate(labels)
    }


def _objection(label: Label, error: float, drift: float, settings: RingdownSettings) -> str:
    if error > settings.max_error:
        return f"error above {settings.max_error:g}"
    # An overtone has all but gone by the later start, so its drift says nothing.
    if label in FURTHER_LABELS and label[2] != 1 and drift > settings.max_drift:
        return f"drift above {settings.max_drift:g}"
    return ""


def _parities(labels: Sequence[Label]) -> Array:
    """Exchanging the bodies turns the binary by pi, which multiplies each amplitude by (-1)^m."""
    return np.repeat([(-1.0) ** label[1] for label in labels], 2)
