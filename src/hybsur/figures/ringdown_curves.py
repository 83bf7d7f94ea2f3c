"""Figures 2, 3 and 9 to 13 of NRSur3dq8_RD: amplitudes against the start time, and waveforms."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from hybsur.core.harmonics import strain_towards
from hybsur.core.modes import mode_label
from hybsur.core.qnm import FUNDAMENTAL
from hybsur.core.types import Array, Mode
from hybsur.figures.gallery import BLUE, COLUMN, ORANGE, MissingData, new_figure, plain
from hybsur.figures.ringdown_errors import RingdownData
from hybsur.ringdown.survey import instability

_INSTABILITY = r"$\sigma^2\,/\,\langle\,|\,\mathcal{A}\,|\,\rangle$"
_OBSERVER = (np.pi / 3, np.pi / 4)


def amplitude_scan(data: RingdownData) -> Figure:
    scan = data.results.survey.scan
    moduli = scan.of_label(FUNDAMENTAL)
    figure, (top, bottom) = _by_spin(data, (scan.starts, moduli), instability(scan.starts, moduli))
    typical = moduli[:, scan.nearest(data.results.settings.start_time)]
    top.set(ylabel=r"$|\,\mathcal{A}_{220+}|$", yscale="linear", ylim=(0, 1.3 * typical.max()))
    bottom.set_ylabel(_INSTABILITY)
    return figure


def overtone_scan(data: RingdownData) -> Figure:
    survey, spins = data.results.survey, data.results.spins
    with_overtone, without = (
        [instability(scan.starts, moduli) for moduli in scan.about_the_spin(spins)]
        for scan in (survey.scan, survey.fundamentals)
    )
    figure, panels = _by_spin(data, *with_overtone)
    for axes, (centres, values), name in zip(panels, without, ("prograde", "retrograde"), strict=True):
        lines = axes.plot(centres, values.T, color="0.8", lw=0.4, zorder=0)
        axes.set_ylabel(f"{_INSTABILITY}, {name}")
    panels[0].legend(lines[:1], ["without (2,2,1)"], loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0)
    return figure


def mode_waveform(mode: Mode, rank: float, data: RingdownData) -> Figure:
    if mode not in data.results.modes:
        raise MissingData(
            f"the model has no {mode_label(mode)} mode: the runs lack it, or its amplitude failed the test"
        )
    return _waveform(data, rank, lambda modes: modes[mode], f"h_{{{mode[0]}{mode[1]}}}")


def observed_waveform(data: RingdownData) -> Figure:
    def strain(modes: Mapping[Mode, Array]) -> Array:
        return strain_towards({mode: modes[mode] for mode in data.results.modes}, *_OBSERVER)

    return _waveform(data, 0.5, strain, "h")


def _by_spin(data: RingdownData, *curves: tuple[Array, Array]) -> tuple[Figure, Any]:
    """Panels of one line a run against the start time, coloured by the remnant's spin."""
    figure, panels = new_figure(COLUMN, 4.0, rows=2, sharex=True)
    spins = data.results.spins
    colours = ScalarMappable(Normalize(spins.min(), spins.max()), "viridis")
    for axes, (times, values) in zip(panels, curves, strict=True):
        axes.set_prop_cycle(color=colours.to_rgba(spins))
        axes.semilogy(times, values.T, lw=0.5)
        axes.axvline(data.results.settings.start_time, color="k", ls=":", lw=0.8)
        axes.margins(x=0)
    panels[1].set_xlabel(r"$(u_0 - u_\mathrm{peak})\,/\,M$")
    figure.colorbar(colours, ax=panels, label=r"Remnant spin $\chi_f$", pad=0.02, aspect=35)
    return figure, panels


def _waveform(data: RingdownData, rank: float, signal: Callable[[Any], Array], symbol: str) -> Figure:
    """The run at ``rank`` (0 is the best, 1 the worst) in held-out mismatch, with its residuals."""
    order = np.argsort(data.results.mismatches()[0])
    row = order[round(rank * (len(order) - 1))]
    spec, (times, *waveforms) = data.results.runs[row].spec, data.results.comparisons[row]
    run, fit, surrogate = map(signal, waveforms)
    figure, (top, bottom) = new_figure(COLUMN, 3.3, rows=2, sharex=True, height_ratios=(3, 2))
    top.plot(times, run.real, "k", lw=1.8, label=data.runs_are)
    top.plot(times, fit.real, color=BLUE, label="QNM fit")
    top.plot(times, surrogate.real, color=ORANGE, ls=(0, (3, 2)), label="surrogate, held out")
    top.legend(loc="best")
    q, chi1z, chi2z = np.round(spec.binary, 2) + 0.0
    title = rf"{plain(spec.name)}:  $q={q:.2f}$, $\chi_{{1z}}={chi1z:.2f}$, $\chi_{{2z}}={chi2z:.2f}$"
    top.set_title(title, fontsize=7.5)
    top.set(ylabel=rf"$\mathrm{{Re}}\;r\,{symbol}\,/\,M$", xlim=times[[0, -1]])
    bottom.semilogy(times, np.abs(run - fit), color=BLUE)
    bottom.semilogy(times, np.abs(run - surrogate), color=ORANGE, ls=(0, (3, 2)))
    bottom.set(xlabel=r"$(u - u_\mathrm{peak})\,/\,M$", ylabel=rf"Residual $r\,|\Delta {symbol}|\,/\,M$")
    figure.align_ylabels()
    return figure
