"""Figure 11: mode mixing in the ringdown."""

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from hybsur.core.modes import mode_label
from hybsur.figures.gallery import COLOURS, COLUMN, new_figure
from hybsur.figures.waveform.results import Results, data_name, parameters
from hybsur.inspiral.library import fundamental_frequency, remnant_fit
from hybsur.validation.mixing import MIXING_FREQUENCIES, MIXING_MODES


def mode_mixing(results: Results) -> Figure:
    reason = f"no run that the model did not see has a ringdown in {mode_label(*MIXING_MODES)}"
    scores = results.having("ringdown", "long", "held_out", otherwise=reason)
    # A real run if there is one, and a fast-spinning remnant of unequal masses, whose modes mix most.
    score = max(
        scores, key=lambda s: (not s.stand_in, s.study == "long", s.binary.q > 2, remnant_fit(s.binary)[1])
    )
    run = next(run for run in results.runs if run.name == score.name)
    mass, spin = remnant_fit(score.binary)
    figure, axes = new_figure(COLUMN, 3.2)
    for mode, colour, truth, model in zip(MIXING_MODES, COLOURS, *score.results["ringdown"], strict=False):
        axes.semilogy(
            MIXING_FREQUENCIES, truth, color=colour, linewidth=2.2, alpha=0.45, label=mode_label(mode)
        )
        axes.semilogy(MIXING_FREQUENCIES, model, "--", color=colour, linewidth=0.9)
        frequency = fundamental_frequency(mode, run.remnant_mass or mass, run.remnant_spin or spin).real
        axes.axvline(frequency, color=colour, linestyle=":", linewidth=0.8)
    peaks = score.results["ringdown"][0].max(axis=1)
    axes.set(xlabel=r"$\omega$ (rad / $M$)", ylabel=r"$|\tilde h_{\ell m}|$", title=parameters(score.binary))
    axes.set(xlim=MIXING_FREQUENCIES[[0, -1]], ylim=(peaks.min() / 30, 2 * peaks.max()))
    keys = [
        Line2D([], [], color="k", linewidth=2.2, alpha=0.45, label=data_name(score.stand_in)),
        Line2D([], [], color="k", linestyle="--", linewidth=0.9, label="hybsur"),
        Line2D([], [], color="k", linestyle=":", linewidth=0.8, label="QNM"),
    ]
    figure.legend(handles=axes.get_legend_handles_labels()[0] + keys, loc="outside lower center", ncols=4)
    return figure
