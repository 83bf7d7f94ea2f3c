"""The numbers of validation/ringdown.json."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from hybsur.core.qnm import PAPER_LABELS, Label, harmonics_of, label_text
from hybsur.core.ringdown import RingdownSurrogate, as_complex, remnant_baseline
from hybsur.core.types import Array, Mode
from hybsur.ringdown.admission import amplitude_errors
from hybsur.ringdown.extraction import measurable, mismatch, qnm_strain
from hybsur.ringdown.ringdowns import Ringdown, shared_modes
from hybsur.ringdown.survey import instability
from hybsur.validation.ringdown import RingdownResults
from hybsur.validation.summary import statistics

PAIRS = ("run and surrogate", "QNM fit and surrogate", "run and QNM fit")
_LOUDEST = 12


def summarise(
    results: RingdownResults, model: RingdownSurrogate, coarse: Sequence[Ringdown], tests: Sequence[Ringdown]
) -> dict[str, Any]:
    """Errors are held-out ones. ``coarse`` are lower resolutions, and ``tests`` runs that no fit or choice saw."""
    paper_modes = [mode for mode in harmonics_of(PAPER_LABELS) if mode in results.modes]
    return {
        "model": model.about,
        "admission": {"max_error": results.settings.max_error, "max_drift": results.settings.max_drift},
        "remnant": _remnant(results),
        "amplitudes": {
            label_text(label): _amplitude(results, label) for label in results.amplitudes.verdicts
        },
        "mismatches": {
            "all modes": _mismatches(results, coarse, results.modes),
            "the paper's modes": _mismatches(results, coarse, paper_modes),
        },
        "within_one_sigma": _coverage(results),
        "test_runs": _tested(results, model, tests) if tests else None,
        "survey": _survey(results),
        "stability": _stability(results),
        "runs": _runs(results),
    }


def _spread(values: Any) -> dict[str, float] | None:
    """Of the values that are not NaN."""
    known = np.asarray(values)[~np.isnan(values)]
    return statistics(known) if len(known) else None


def _remnant(results: RingdownResults) -> dict[str, Any]:
    groups = {"runs with waveforms": results.names, "all runs": results.remnants.names}
    errors = {group: results.remnants.errors(names) for group, names in groups.items()}
    return {
        group: {"runs": len(values), "mass": _spread(values[:, 0]), "spin": _spread(values[:, 1])}
        for group, values in errors.items()
    }


def _amplitude(results: RingdownResults, label: Label) -> dict[str, Any]:
    real, imaginary, modulus = map(_spread, results.amplitude_errors(label))
    return {
        "real": real,
        "imaginary": imaginary,
        "modulus": modulus,
        **asdict(results.amplitudes.verdicts[label]),
    }


def _mismatches(
    results: RingdownResults, coarse: Sequence[Ringdown], modes: Sequence[Mode]
) -> dict[str, Any]:
    spreads = dict(zip(PAIRS, map(_spread, results.mismatches(modes)), strict=True))
    return spreads | {"two resolutions": _spread(results.resolution_errors(coarse, modes))}


def _coverage(results: RingdownResults) -> dict[str, dict[str, float]]:
    """The share of held-out errors within one sigma, before and after calibration."""
    remnant, labels = results.remnants.calibration.within_sigma, results.amplitudes.admitted
    inside = {"remnant mass": remnant[..., 0], "remnant spin": remnant[..., 1]}
    for k, label in enumerate(labels):
        within = results.amplitudes.calibration.within_sigma[..., 2 * k : 2 * k + 2]
        inside[label_text(label)] = within[:, results.excited(label)].reshape(2, -1)
    inside["all amplitudes"] = np.hstack([inside[label_text(label)] for label in labels])
    return {
        name: {"raw": float(raw.mean()), "calibrated": float(calibrated.mean())}
        for name, (raw, calibrated) in inside.items()
        if raw.size
    }


def _tested(results: RingdownResults, model: RingdownSurrogate, runs: Sequence[Ringdown]) -> dict[str, Any]:
    """The finished model's errors, and the share of them within its error bars."""
    start, end, table = results.settings.start_time, results.settings.end_time, results.table
    binaries, truth = (
        np.array([run.spec.binary for run in runs]),
        np.array([(run.mass, run.spin) for run in runs]),
    )
    remnants = model.remnant.values(binaries) + remnant_baseline(binaries)
    misses = np.abs(remnants - truth)
    covered = (misses <= model.remnant.errors(binaries)).mean(axis=0)
    quantities = {
        "remnant mass": {"errors": _spread(misses[:, 0] / truth[:, 0]), "within_one_sigma": covered[0]},
        "remnant spin": {"errors": _spread(misses[:, 1]), "within_one_sigma": covered[1]},
    }
    fitted, labels = (
        measurable(some, shared_modes(runs)) for some in (results.amplitudes.extracted, model.labels)
    )
    extracted = np.array([run.amplitudes(table, fitted, np.array([start]), end)[0] for run in runs])
    predicted, sigmas = (
        as_complex(model.amplitudes.values(binaries)),
        as_complex(model.amplitudes.errors(binaries)),
    )
    columns = [model.labels.index(label) for label in labels]
    for label, k in zip(labels, columns, strict=True):
        measured = extracted[:, fitted.index(label)]
        miss = measured - predicted[:, k]
        within = np.mean([np.abs(miss.real) <= sigmas[:, k].real, np.abs(miss.imag) <= sigmas[:, k].imag])
        errors = _spread(amplitude_errors(measured, predicted[:, k])[2])
        quantities[label_text(label)] = {"errors": errors, "within_one_sigma": within}
    mismatches = []
    for run, remnant, amplitudes in zip(runs, remnants, predicted[:, columns], strict=True):
        times, modes = run.between(start, end)
        mismatches.append(
            mismatch(times, modes, qnm_strain(table.spectrum(labels, *remnant), amplitudes, times - start))
        )
    return {"runs": len(runs), "quantities": quantities, "mismatch": _spread(mismatches)}


def _survey(results: RingdownResults) -> dict[str, Any]:
    """Overtones fitted by the dozen grow large and cancel, so only the fundamentals are ranked."""
    scan = results.survey.all_modes
    labels = [label for label in scan.labels if label[2] == 0]
    moduli = np.array(
        [scan.of_label(label)[:, scan.nearest(results.settings.start_time)] for label in labels]
    )
    ranks = np.argsort(np.argsort(-moduli, axis=0), axis=0) + 1
    loudest = [
        {
            "mode": label_text(labels[k]),
            "modulus": np.median(moduli[k]),
            "ranks": [ranks[k].min(), ranks[k].max()],
        }
        for k in np.argsort(-np.median(moduli, axis=1))[:_LOUDEST]
    ]
    retrograde = [name for name, flag in zip(results.names, results.retrograde, strict=True) if flag]
    return {"modes": len(scan.labels), "loudest": loudest, "retrograde_runs": retrograde}


def _stability(results: RingdownResults) -> dict[str, dict[str, float]]:
    """Medians over the runs of equation 2 over the mean: at the start time, and where it is least."""
    scan, rows = results.survey.scan, {}
    for label in scan.labels:
        if results.excited(label).any():
            centres, values = instability(scan.starts, scan.of_label(label)[results.excited(label)])
            curve: Array = np.median(values, axis=0)
            at_start, best = np.abs(centres - results.settings.start_time).argmin(), np.nanargmin(curve)
            rows[label_text(label)] = {
                "at_start": None if np.isnan(curve[at_start]) else curve[at_start],
                "least": curve[best],
                "steadiest_time": centres[best],
            }
    return rows


def _runs(results: RingdownResults) -> list[dict[str, Any]]:
    return [
        {
            "name": run.spec.name,
            **run.spec.binary._asdict(),
            "mismatch": value,
            "remnant_mass": run.mass,
            "remnant_spin": run.spin,
            "remnant_from": run.remnant_source,
            "frame": run.frame,
            "recoil_removed": run.kick,
            "recoil_in_metadata": run.spec.remnant_velocity and np.linalg.norm(run.spec.remnant_velocity),
        }
        for run, value in zip(results.runs, results.mismatches()[0], strict=True)
    ]
