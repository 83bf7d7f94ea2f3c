"""Figures 6 to 10: mismatches."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from hybsur.figures.gallery import BLUE, COLOURS, COLUMN, GREEN, ORANGE, PAGE, new_figure
from hybsur.figures.waveform.results import Results, data_name, mass_axes, parameters
from hybsur.validation.scores import Score, by_mass, pooled
from hybsur.validation.summary import worst_first

_FLOOR = 1e-12  # rounding can leave a mismatch of zero
_ADD_RUNS = "name some in `validation_runs`"
_MOST_LABELS = 9


def held_out(results: Results) -> Figure:
    model = results.having("flat", "held_out", otherwise="no run was held out")
    studies = {
        "eob": (ORANGE, "SEOBNRv4HM"),
        "resolution": ("0.45", f"{data_name(model[0].stand_in)} resolution"),
        "held_out": (BLUE, "hybsur, held out"),
        "test": (GREEN, "hybsur, fresh runs"),
    }
    present = {study: results.studies[study] for study in studies if study in results.studies}
    flat = {
        study: np.log10(np.maximum(pooled(scores, "flat").ravel(), _FLOOR))
        for study, scores in present.items()
    }
    everything = np.concatenate(list(flat.values()))
    edges = np.arange(np.floor(np.percentile(everything, 0.2)), np.ceil(everything.max()) + 0.1, 0.2)
    figure, (left, right) = new_figure(PAGE, 2.9, 1, 2)
    for study, scores in present.items():
        colour, label = studies[study]
        share = np.histogram(flat[study], edges)[0] / len(flat[study])
        left.stairs(share, 10**edges, color=colour, fill=True, alpha=0.15)
        left.stairs(share, 10**edges, color=colour, linewidth=1.1, label=label)
        left.axvline(10 ** np.percentile(flat[study], 95), color=colour, linestyle="--", linewidth=0.8)
        if study != "resolution" and (found := by_mass(scores)):
            median, high = np.transpose([np.percentile(values, [50, 95]) for values in found.values()])
            right.plot(list(found), median, color=colour)
            right.plot(list(found), high, "--", color=colour)
    left.set(xscale="log", xlabel="Mismatch, flat noise", ylabel="Share of runs and sky points")
    mass_axes(right)
    keys = [
        Line2D([], [], color="k", label="median"),
        Line2D([], [], color="k", linestyle="--", label="95th percentile"),
    ]
    figure.legend(handles=left.get_legend_handles_labels()[0] + keys, loc="outside lower center", ncols=6)
    return figure


def worst_cases(results: Results) -> Figure:
    figure, panels = new_figure(PAGE, 3.5, 2, 2, sharex="col", width_ratios=[2.2, 1])
    for row, (study, colour, label) in zip(
        panels, (("held_out", BLUE, "hybsur"), ("eob", ORANGE, "SEOBNRv4HM")), strict=True
    ):
        score = worst_first(results.having("example", study, otherwise="no run was held out"))[0]
        times, truth, model = score.results["example"]
        for axes, shown in zip(row, (times <= -120, times >= -120), strict=True):
            axes.plot(times[shown], truth[shown], color="k", linewidth=0.9, label=data_name(score.stand_in))
            axes.plot(times[shown], model[shown], "--", color=colour, label=label)
            axes.set_xlim(times[shown][[0, -1]])
        title = f"{parameters(score.binary)}: mismatch {_scientific(score.results['flat'].max())}"
        row[0].set(ylabel="$h_+$", title=title)
        row[1].legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, borderaxespad=0)
    for axes in panels[1]:
        axes.set_xlabel("$t$ ($M$)")
    return figure


def long_runs(results: Results) -> Figure:
    reason = f"no validation run inside the training range is long enough: {_ADD_RUNS}"
    return _against_mass(results, results.having("segments", "long", otherwise=reason))


def segments(results: Results) -> Figure:
    scores = results.having(
        "segments", "long", otherwise=f"no validation run holds a whole segment: {_ADD_RUNS}"
    )
    figure, axes = new_figure(COLUMN, 2.7 + 0.13 * len(scores))
    for score, style in _with_resolution(results, worst_first(scores)):
        worst = np.maximum(score.results["by_segment"].max(axis=1, initial=0), _FLOOR)
        axes.semilogy(score.results["segments"][:, 1], worst, marker=".", markersize=3, **style)
    axes.set(xlabel="End of the segment, in orbits from the peak", ylabel="Mismatch, flat noise")
    _legend(figure, axes)
    return figure


def extrapolation(results: Results) -> Figure:
    reason = f"no validation run outside the training range reaches the detector's band: {_ADD_RUNS}"
    return _against_mass(
        results, results.having("masses", "extrapolation", otherwise=reason), resolution=False
    )


def _against_mass(results: Results, scores: list[Score], resolution: bool = True) -> Figure:
    figure, axes = new_figure(COLUMN, 2.7 + 0.13 * min(len(scores), _MOST_LABELS))
    for score, style in _with_resolution(results, worst_first(scores), resolution):
        worst = np.maximum(score.results["by_mass"].max(axis=1, initial=0), _FLOOR)
        axes.plot(score.results["masses"], worst, marker=".", markersize=3, **style)
    mass_axes(axes)
    _legend(figure, axes)
    return figure


def _with_resolution(
    results: Results, scores: list[Score], resolution: bool = True
) -> list[tuple[Score, dict[str, Any]]]:
    """Each score with its line style, and beside it the run's own resolution error, dashed."""
    lower = {score.name: score for score in results.studies.get("validation_resolution", []) if resolution}
    lines: list[tuple[Score, dict[str, Any]]] = []
    for index, score in enumerate(scores):
        named = index < _MOST_LABELS
        colour = (*COLOURS, "k", "0.4")[index] if named else "0.8"
        label = parameters(score.binary) + (" (stand-in)" if score.stand_in else "")
        lines.append((score, {"color": colour, "label": label if named else None, "zorder": 2 + named}))
        if score.name in lower:
            lines.append((lower[score.name], {"color": colour, "linestyle": "--", "linewidth": 0.7}))
    return lines


def _legend(figure: Figure, axes: Any) -> None:
    handles = axes.get_legend_handles_labels()[0]
    if any(line.get_linestyle() == "--" for line in axes.lines):
        handles.append(
            Line2D([], [], color="k", linestyle="--", linewidth=0.7, label="the run's resolution error")
        )
    figure.legend(handles=handles, loc="outside lower center")


def _scientific(value: float) -> str:
    mantissa, exponent = f"{value:.1e}".split("e")
    return rf"${mantissa}\times10^{{{int(exponent)}}}$"
