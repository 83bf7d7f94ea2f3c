"""The scores of all studies, reduced to the figures that people quote. Statistics pool runs and sky points."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hybsur.core.modes import mode_label
from hybsur.core.types import Array
from hybsur.validation.scores import Score, by_mass, pooled

_WORST_RUNS = 5


def summarize(studies: dict[str, list[Score]]) -> dict[str, Any]:
    return {study: _study(scores) for study, scores in studies.items()}


def statistics(values: Array) -> dict[str, float]:
    return dict(
        zip(
            ("median", "95th percentile", "worst"), np.percentile(values, [50, 95, 100]).tolist(), strict=True
        )
    )


def worst_first(scores: Sequence[Score]) -> list[Score]:
    return sorted(scores, key=lambda score: -score.results["flat"].max())


def _study(scores: list[Score]) -> dict[str, Any]:
    summary: dict[str, Any] = {
        "runs": len(scores),
        "stand-in runs": sum(score.stand_in for score in scores),
        "flat": statistics(pooled(scores, "flat")),
        "by mass": {f"{mass:g}": statistics(values) for mass, values in by_mass(scores).items()},
        "by mode": _by_mode(scores, "mode_errors"),
        "worst runs": [_run(score) for score in worst_first(scores)[:_WORST_RUNS]],
    }
    if "raw_mode_errors" in scores[0].results:
        summary["by mode, against the raw runs"] = _by_mode(scores, "raw_mode_errors")
    if estimated := [score for score in scores if "estimate" in score.results]:
        summary["error estimate"] = _calibration(pooled(estimated, "estimate"), pooled(estimated, "flat"))
    if segmented := [score for score in scores if len(score.results.get("segments", []))]:
        summary["worst by segment end"] = {
            score.name: {
                f"{end + 0:g}": row.max()
                for end, row in zip(score.results["segments"][:, 0], score.results["by_segment"], strict=True)
            }
            for score in segmented
        }
    return summary


def _run(score: Score) -> dict[str, Any]:
    return {"name": score.name, **score.binary._asdict(), "flat": score.results["flat"].max()}


def _by_mode(scores: list[Score], key: str) -> dict[str, Any]:
    rows: dict[str, list[Array]] = {}
    for score in scores:
        for mode, row in zip(score.results["modes"].tolist(), score.results[key], strict=True):
            rows.setdefault(mode_label(mode), []).append(row)
    summary = {}
    for label, found in rows.items():
        own, share = np.transpose(found)
        summary[label] = {"of all modes' power": statistics(share)}
        if np.isfinite(own).any():
            summary[label]["of its own power"] = statistics(own[np.isfinite(own)])
    return summary


def _calibration(estimates: Array, flat: Array) -> dict[str, float]:
    ratios = np.median(flat, axis=1) / estimates
    return {
        "median of mismatch over estimate": float(np.median(ratios)),
        "95th percentile of mismatch over estimate": float(np.percentile(ratios, 95)),
        "share within a factor of 3": float(np.mean((ratios > 1 / 3) & (ratios < 3))),
    }
