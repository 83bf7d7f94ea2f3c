"""Figures 1 and 2: the training set."""

import numpy as np
from matplotlib.figure import Figure

from hybsur.figures.gallery import BLUE, COLUMN, GREEN, PAGE, RED, MissingData, new_figure
from hybsur.figures.waveform.results import Results

_ROLES = {
    "train": ("o", BLUE, "training"),
    "long": ("s", GREEN, "validation"),
    "extrapolation": ("^", RED, "extrapolation"),
}
_AXES = ("$q$", r"$\chi_{1z}$", r"$\chi_{2z}$")


def greedy_errors(results: Results) -> Figure:
    if results.greedy is None:
        raise MissingData("a local source's runs were not chosen by the greedy search")
    count, errors = len(results.greedy.arrays["points"]), results.greedy.arrays["mismatches"]
    figure, axes = new_figure(COLUMN, 2.5)
    axes.semilogy(np.arange(count - len(errors), count) + 1, errors, ".-", markersize=3, linewidth=0.7)
    axes.set(xlabel="Number of greedy points", ylabel="Largest validation mismatch (PN)")
    return figure


def parameter_space(results: Results) -> Figure:
    figure, panels = new_figure(PAGE, 2.5, 1, 3)
    for role, (marker, colour, label) in _ROLES.items():
        points = np.reshape([run.binary for run in results.runs if run.role == role], (-1, 3))
        for axes, (x, y) in zip(panels, ((0, 1), (0, 2), (1, 2)), strict=True):
            style = {"color": colour, "markersize": 3.5, "markerfacecolor": "none", "markeredgewidth": 0.8}
            shown = f"{label} ({len(points)})" if len(points) and axes is panels[0] else None
            axes.plot(points[:, x], points[:, y], marker, label=shown, **style)
            axes.set(xlabel=_AXES[x], ylabel=_AXES[y], ylim=(-1.05, 1.05))
    panels[2].set_xlim(-1.05, 1.05)
    figure.legend(loc="outside lower center", ncols=3)
    return figure
