"""Figure 12: the cost of a call."""

from matplotlib.figure import Figure

from hybsur.figures.gallery import COLUMN, new_figure
from hybsur.figures.waveform.results import Results, mass_axes


def evaluation_cost(results: Results) -> Figure:
    figure, axes = new_figure(COLUMN, 2.9)
    for label, milliseconds in results.cost["milliseconds"].items():
        axes.loglog(results.cost["masses"], milliseconds, ".-", label=label)
    mass_axes(axes, "Time for one call (ms)")
    figure.legend(loc="outside lower center", ncols=2, columnspacing=1)
    return figure
