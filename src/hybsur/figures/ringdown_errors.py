"""Figures 1 and 4 to 8 and Table 1 of NRSur3dq8_RD: the runs, and the model's held-out errors."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from hybsur.core.qnm import Label, label_text
from hybsur.core.types import Array
from hybsur.figures.gallery import BLUE, COLUMN, GREEN, ORANGE, PAGE, MissingData, new_figure
from hybsur.validation.ringdown import RingdownResults
from hybsur.validation.ringdown_tables import PAPER_AMPLITUDES, PARTS

_RETROGRADE = "#FFE119"


class RingdownData(NamedTuple):
    """``summary`` is validation/ringdown.json, and ``runs_are`` what legends call the runs."""

    results: RingdownResults
    summary: dict[str, Any]
    runs_are: str


def parameter_space(data: RingdownData) -> Figure:
    binaries, retrograde = data.results.binaries, data.results.retrograde
    limit = max(np.abs(binaries[:, 2]).max(), 0.1)
    figure, axes = _scatter(binaries, binaries[:, 2], r"$\chi_{2z}$", cmap="RdBu_r", vmin=-limit, vmax=limit)
    if retrograde.any():
        dots = axes.scatter(
            np.log10(binaries[retrograde, 0]), binaries[retrograde, 1], s=9, c=_RETROGRADE, ec="k", lw=0.3
        )
        label = "retrograde (2,2,0) mode dominates"
        axes.legend(
            [dots], [label], loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0, handletextpad=0
        )
    return figure


def amplitude_map(label: Label, data: RingdownData) -> Figure:
    if label not in data.results.amplitudes.verdicts:
        raise MissingData(f"not every run has the spherical mode in which {label_text(label)} rings")
    errors = data.results.amplitude_errors(label)[2]
    order = [row for row in np.argsort(errors) if errors[row] > 0]
    if not order:
        raise MissingData(f"{label_text(label)} is zero in every run")
    low, high = np.log10(np.quantile(errors[order], [0.05, 1]))
    name = rf"$\epsilon(\left|\mathcal{{A}}_{{{label[0]}{label[1]}{label[2]}}}\right|)$"
    norm = LogNorm(10 ** np.floor(low), 10 ** np.ceil(high))
    return _scatter(data.results.binaries[order], errors[order], name, cmap="viridis", norm=norm)[0]


def remnant_errors(data: RingdownData) -> Figure:
    mass, spin = data.results.remnants.errors(data.results.names).T
    series = [(r"mass, $\epsilon_m$", BLUE, mass), (r"spin, $\epsilon_\chi$", ORANGE, spin)]
    return _histograms(series, [], "Held-out error of the remnant")


def mismatches(data: RingdownData) -> Figure:
    against_run, against_fit, of_fit = data.results.mismatches()
    series = [
        (f"{data.runs_are} and surrogate", BLUE, against_run),
        ("QNM fit and surrogate", ORANGE, against_fit),
    ]
    medians = [(f"{data.runs_are} and QNM fit", "k", float(np.median(of_fit)))]
    if resolution := data.summary["mismatches"]["all modes"]["two resolutions"]:
        medians.append(("two resolutions", GREEN, resolution["median"]))
    return _histograms(series, medians, r"Mismatch $\mathcal{M}$")


def table_1(data: RingdownData) -> Figure:
    symbols = [
        r"$\epsilon(\mathrm{Re}\,\mathcal{A})$",
        r"$\epsilon(\mathrm{Im}\,\mathcal{A})$",
        r"$\epsilon(\,|\,\mathcal{A}\,|\,)$",
    ]
    rows = [["QNM", *symbols, "In the model", *symbols]]
    for mode, result in data.summary["amplitudes"].items():
        ours = [_two_digits(result[part] and result[part]["median"]) for part in PARTS]
        paper = map(_two_digits, PAPER_AMPLITUDES.get(mode, [None] * 3))
        name = mode.replace("-", "\N{MINUS SIGN}").replace("x", "\N{MULTIPLICATION SIGN}")
        rows.append([name, *ours, "no" if result["objection"] else "yes", *paper])
    figure, axes = new_figure(0.85 * PAGE, 0.2 * len(rows) + 0.55)
    axes.set(xlim=(0, 8.5), ylim=(len(rows) - 0.3, -1.8))
    axes.set_axis_off()
    for line, row in enumerate(rows):
        for centre, text in zip([0.75, *range(2, 9)], row, strict=True):
            axes.text(centre, line, text, ha="center", va="center")
    for text, first, last in (("This build", 1.6, 5.4), ("NRSur3dq8_RD", 5.6, 8.4)):
        axes.text((first + last) / 2, -1.1, text, ha="center", va="center")
        axes.hlines(-0.6, first, last, "k", lw=0.4)
    axes.hlines([-1.7, 0.5, len(rows) - 0.4], 0, 8.5, "k", lw=[0.9, 0.5, 0.9])
    return figure


def _two_digits(value: float | None) -> str:
    return "\N{EN DASH}" if value is None else f"{value:#.2g}".rstrip(".")


def _scatter(binaries: Array, colours: Array, name: str, **style: Any) -> tuple[Figure, Any]:
    """Runs at (log q, chi1z). Those that would hide one another shrink, so that each shows as a ring."""
    figure, axes = new_figure(COLUMN, 2.7)
    points = np.column_stack([np.log10(binaries[:, 0]), binaries[:, 1]])
    beneath = np.tril(np.abs(points[:, None] - points).max(axis=2) < 0.008, -1).sum(axis=1)
    dots = axes.scatter(*points.T, c=colours, s=44 / (1 + 1.2 * beneath), ec="0.2", lw=0.3, **style)
    axes.set(xlabel=r"$\log_{10} q$", ylabel=r"$\chi_{1z}$")
    if np.ptp(binaries[:, 1]) < 0.05:
        axes.set_ylim(binaries[0, 1] - 0.1, binaries[0, 1] + 0.1)
    figure.colorbar(dots, label=name, pad=0.02)
    return figure, axes


def _histograms(
    series: list[tuple[str, str, Array]], medians: list[tuple[str, str, float]], name: str
) -> Figure:
    """Histograms in the logarithm, with each median as a circle on the axis."""
    figure, axes = new_figure(COLUMN, 2.6)
    marks = [(label, colour, float(np.median(values))) for label, colour, values in series] + medians
    everything = np.concatenate([*(values for *_, values in series), [median for *_, median in marks]])
    low, high = np.log10(np.clip([everything.min(), everything.max()], 1e-12, None))
    bins = 10 ** np.arange(np.floor(4 * low) / 4, high + 0.26, 0.25)
    for _, colour, values in series:
        axes.hist(values.clip(bins[0]), bins, histtype="stepfilled", fc=(colour, 0.25), ec=colour, lw=1.1)
    circle: dict[str, Any] = {"marker": "o", "ls": "", "ms": 5.5, "mec": "w", "mew": 0.5}
    for _, colour, median in marks:
        axes.plot(median, 0, color=colour, clip_on=False, zorder=5, **circle)
    handles = [Line2D([], [], color=colour, label=label, **circle) for label, colour, _ in marks]
    axes.legend(handles=handles, loc="upper center", ncols=2, handletextpad=0, columnspacing=0.8)
    axes.set(xscale="log", xlabel=name, ylabel="Runs", ylim=(0, 1.3 * axes.get_ylim()[1]))
    axes.yaxis.get_major_locator().set_params(integer=True)
    return figure
