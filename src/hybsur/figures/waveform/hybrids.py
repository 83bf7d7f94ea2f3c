"""Figures 3 to 5: how one run becomes a hybrid."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from hybsur.core.binary import Binary
from hybsur.core.frames import Waveform
from hybsur.core.modes import DOMINANT
from hybsur.core.storage import Artifact
from hybsur.core.types import Mode
from hybsur.figures.gallery import BLUE, GREEN, ORANGE, PAGE, RED, new_figure
from hybsur.figures.waveform.results import Results, data_name, parameters

_TIME = "$t$ ($M$)"
_METHODS = {
    "inertial": "Inertial-frame stitching",
    "per_mode": "Amplitude-frequency stitching",
    "coorbital": "Co-orbital stitching",
}


def inspirals(results: Results) -> Figure:
    example = results.illustration
    start, run = example.meta["window"][0], _waveform(example, "run")
    figure, panels = new_figure(PAGE, 3.6, 2, 2, sharex="col", width_ratios=[2.2, 1], height_ratios=[1.5, 1])
    lines = (
        ("run", "k", "-", _run_label(example)),
        ("pn", ORANGE, "--", "PN"),
        ("eob", BLUE, ":", "EOB-corrected PN"),
    )
    for column, span in enumerate(((start, -500), (-500, 80))):
        for name, colour, dashes, label in lines:
            waveform = _waveform(example, name)
            style = {"color": colour, "linestyle": dashes, "linewidth": 0.9}
            _plot_mode(panels[0, column], waveform, DOMINANT, span, label=None if column else label, **style)
            times = np.arange(span[0], min(span[1], waveform.times[-1]), 5.0)
            if name != "run" and len(times):
                panels[1, column].semilogy(
                    times, np.abs(waveform.at(times).phase - run.at(times).phase), **style
                )
        panels[1, column].set(xlabel=_TIME, xlim=span, ylim=(1e-4, 30))
    panels[0, 0].set(ylabel=r"Re $h_{22}$", title=parameters(Binary(*example.meta["binary"])))
    panels[1, 0].set_ylabel(r"$|\Delta\phi_{22}|$ (rad)")
    figure.legend(loc="outside lower center", ncols=3)
    return figure


def stitching(results: Results) -> Figure:
    example = results.illustration
    data, label = example.group("stitching"), "".join(map(str, example.meta["stitched_mode"]))
    figure, panels = new_figure(PAGE, 3.5, 2, 3, sharex=True, sharey="row")
    for (top, bottom), (method, title) in zip(panels.T, _METHODS.items(), strict=True):
        lines = (
            ("inspiral", BLUE, "-", "inspiral"),
            ("run", ORANGE, "-", _run_label(example)),
            (method, "k", "--", "hybrid"),
        )
        for name, colour, dashes, legend in lines:
            style = {"color": colour, "linestyle": dashes, "linewidth": 0.9}
            top.plot(
                data["times"], data[f"h/{name}"].real, label=legend if top is panels[0, 0] else None, **style
            )
            bottom.plot(data["times"], 1e3 * (data[f"omega/{name}"] / data["omega/inspiral"] - 1), **style)
        for axes in (top, bottom):
            axes.axvspan(*example.meta["window"], color=GREEN, alpha=0.1, linewidth=0)
        top.set_title(title)
        bottom.set(xlabel=_TIME, xlim=data["times"][[0, -1]])
        bottom.locator_params(axis="x", nbins=4)
    panels[0, 0].set_ylabel(f"Re $h_{{{label}}}$")
    panels[1, 0].set_ylabel(rf"$10^3\,(\omega_{{{label}}}/\omega^\mathrm{{insp}}_{{{label}}} - 1)$")
    figure.legend(loc="outside lower center", ncols=3)
    return figure


def hybrid(results: Results) -> Figure:
    example = results.illustration
    joined, window = _waveform(example, "hybrid"), example.meta["window"]
    modes = [mode for mode in (DOMINANT, (2, 1), (3, 3), (4, 4)) if mode in joined.coorbital]
    figure, panels = new_figure(
        PAGE, 1.1 + 1.1 * len(modes), len(modes), 2, sharex="col", width_ratios=[2.2, 1], squeeze=False
    )
    spans = ((window[0] - 700, window[1] + 400), (-250, 80))
    lines = (
        ("inspiral", BLUE, "-", "inspiral"),
        ("run", RED, "-", _run_label(example)),
        ("hybrid", "k", "--", "hybrid"),
    )
    for row, mode in zip(panels, modes, strict=True):
        for axes, span in zip(row, spans, strict=True):
            for name, colour, dashes, label in lines:
                legend = label if axes is panels[0, 0] else None
                _plot_mode(
                    axes,
                    _waveform(example, name),
                    mode,
                    span,
                    color=colour,
                    linestyle=dashes,
                    linewidth=0.8,
                    label=legend,
                )
            axes.set_xlim(span)
        row[0].axvspan(*window, color=GREEN, alpha=0.1, linewidth=0)
        row[0].set_ylabel(f"Re $h_{{{mode[0]}{mode[1]}}}$")
        # The junk radiation may leave the frame.
        size = 1.7 * np.abs(joined.between(*spans[0]).coorbital[mode]).max()
        row[0].set_ylim(-size, size)
    panels[0, 0].set_title(parameters(Binary(*example.meta["binary"])))
    for axes in panels[-1]:
        axes.set_xlabel(_TIME)
    figure.legend(loc="outside lower center", ncols=3)
    return figure


def _waveform(example: Artifact, name: str) -> Waveform:
    return Waveform.from_arrays(example.group(name))


def _run_label(example: Artifact) -> str:
    return data_name(example.provenance.stand_in)


def _plot_mode(axes: Any, waveform: Waveform, mode: Mode, span: tuple[float, float], **style: Any) -> None:
    times = np.arange(max(span[0], waveform.times[0]), min(span[1], waveform.times[-1]), 0.5)
    if len(times):
        axes.plot(times, waveform.only([mode]).at(times).inertial()[mode].real, **style)
