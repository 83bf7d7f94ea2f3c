"""Figure 12: the cost of a call."""

from matplotlib.figure import Figure

from hybsur.figures.gallery import COLUMN, new_figure
from hybsur.figures.waveform.results import Results


def evaluation_cost(results: Results) -> Figure:
    figure, axes = new_figure(COLUMN, 2.7)
    for label, milliseconds in results.cost["milliseconds"].items():
        axes.loglog(results.cost["masses"], milliseconds, ".-", label=label)
    axes.set(xlabel=r"Total mass ($M_\odot$)", ylabel="Time for one call (ms)")
    axes.legend()
    return figure
