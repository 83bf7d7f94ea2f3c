"""The figures of NRSur3dq8_RD, in its order."""

from functools import partial

from hybsur.core.qnm import label_text
from hybsur.figures import ringdown_curves as curves
from hybsur.figures import ringdown_errors as errors
from hybsur.figures.gallery import Entry

_WAVEFORM = "its own quasinormal fit and the surrogate that never saw it. Below, their residuals."

ENTRIES = (
    Entry(
        "figure_01",
        "The training runs. Those that coincide in this plane are drawn as rings. A yellow dot marks a run whose "
        "(2,2,0) mode is mainly retrograde about the remnant's spin.",
        "102 runs. The retrograde mode dominates in a handful, at q above 5.5 with a large negative primary spin.",
        errors.parameter_space,
    ),
    Entry(
        "figure_02",
        "Each run's (2,2,0,+) amplitude against the start of its fit, referred to the model's start (dotted). "
        "Below, its variance over its mean in a window of 15M (equation 2).",
        "The same for its CCE runs.",
        curves.amplitude_scan,
    ),
    Entry(
        "figure_03",
        "The variance over the mean of the (2,2,0) amplitudes that are prograde and retrograde about the remnant's "
        "spin, fitted with the first overtone (coloured) and without it (grey).",
        "The overtone makes the amplitude stable earlier. The retrograde mode is unstable unless it dominates.",
        curves.overtone_scan,
    ),
    Entry(
        "figure_04",
        "Held-out errors of the remnant's mass (relative) and spin (absolute). Circles mark the medians.",
        "Medians of 5e-5 in mass and 8e-5 in spin.",
        errors.remnant_errors,
    ),
    *(
        Entry(
            f"figure_0{number}",
            f"Held-out relative errors of the modulus of the {label_text(label)} amplitude (equation 12).",
            f"A median of {median}.",
            partial(errors.amplitude_map, label),
        )
        for number, label, median in (
            (5, (2, 2, 0, 1), 0.0024),
            (6, (2, 0, 0, 1), 0.0037),
            (7, (4, 4, 0, 1), 0.011),
        )
    ),
    Entry(
        "figure_08",
        "Mismatches (equation 3) over the model's spherical modes, with held-out surrogates. Circles mark the "
        "medians. The two resolutions, where the source has them, are compared by equation 9.",
        "Medians of 1.6e-4 against NR, 1.7e-5 against the QNM fit, and about 1e-6 between resolutions.",
        errors.mismatches,
    ),
    Entry(
        "figure_09",
        f"The (2,2) mode of the run with the largest mismatch, {_WAVEFORM}",
        "SXS:BBH:1419, with a residual near 1e-3.",
        partial(curves.mode_waveform, (2, 2), 1.0),
    ),
    Entry(
        "figure_10",
        f"The (2,2) mode of the run with the smallest mismatch, {_WAVEFORM}",
        "SXS:BBH:1450, with a residual near 1e-4.",
        partial(curves.mode_waveform, (2, 2), 0.0),
    ),
    Entry(
        "figure_11",
        f"The (2,0) mode of the run with the median mismatch, {_WAVEFORM}",
        "SXS:BBH:1476, with a residual near 1e-3.",
        partial(curves.mode_waveform, (2, 0), 0.5),
    ),
    Entry(
        "figure_12",
        f"The (4,4) mode of the run with the median mismatch, {_WAVEFORM}",
        "SXS:BBH:1476, with a residual near 1e-3.",
        partial(curves.mode_waveform, (4, 4), 0.5),
    ),
    Entry(
        "figure_13",
        f"The strain from all modelled modes at (theta, phi) = (pi/3, pi/4) for the median run, {_WAVEFORM}",
        "SXS:BBH:1476, with a residual near 1e-3.",
        curves.observed_waveform,
    ),
    Entry(
        "table_1",
        "Median held-out relative errors of the amplitudes (equations 12 and 13), for every mode that was tried. "
        "For odd m, runs with equal masses and spins are left out, since the mode vanishes there.",
        "Five modes, with errors in the modulus from 0.0024 to 0.05.",
        errors.table_1,
    ),
)
