"""The figures in the paper's order, each with its caption and what the paper found."""

from hybsur.figures.gallery import Entry
from hybsur.figures.waveform import cost, errors, hybrids, ringing, training

ENTRIES = (
    Entry(
        "figure_01",
        "The largest mismatch of the PN surrogate on each round's validation set, as the greedy search adds points.",
        "Below 1e-6 at 100 points.",
        training.greedy_errors,
    ),
    Entry(
        "figure_02",
        "The runs, in three projections. Only the circles are trained on.",
        "104 training runs, nine long runs, and runs out to q = 10 and spins of 0.998.",
        training.parameter_space,
    ),
    Entry(
        "figure_03",
        "PN and EOB-corrected inspirals beside a run, started at its phase and frequency, and their dephasing. "
        "PN stops at the frequency of Schwarzschild's last stable orbit.",
        "PN drifts from the run, and the EOB-corrected waveform follows it until much later.",
        hybrids.inspirals,
    ),
    Entry(
        "figure_04",
        "One mode and its frequency across the matching window (shaded), for three ways of stitching. "
        "Co-orbital stitching, the default, accepts a bump in the higher modes so that the run stays whole.",
        "Inertial-frame stitching puts a bump in the frequency, and amplitude-frequency stitching does not.",
        hybrids.stitching,
    ),
    Entry(
        "figure_05",
        "A run, its inspiral and their hybrid, around the matching window (shaded) and the merger.",
        "The same, for one of its runs.",
        hybrids.hybrid,
    ),
    Entry(
        "figure_06",
        "Mismatches against the hybrids, over runs and sky points. Left: flat noise, over the last 3500M. "
        "Right: detector noise, at the masses for which every mode is complete in band.",
        "95th percentile below 3e-4 from 2.25 to 300 solar masses, within the resolution error, and about "
        "100 times below SEOBNRv4HM above 40 solar masses.",
        errors.held_out,
    ),
    Entry(
        "figure_07",
        "Each model's worst run and sky point in the left panel of Figure 6, aligned in time and orbital phase.",
        "The surrogate's worst case is hard to tell from the run, and SEOBNRv4HM's is not.",
        errors.worst_cases,
    ),
    Entry(
        "figure_08",
        "Mismatches against whole long runs, at the worst sky point.",
        "Below 1e-4 above 30 solar masses, rising to 1e-2 at low masses along with the runs' own error.",
        errors.long_runs,
    ),
    Entry(
        "figure_09",
        "Mismatches against segments of the long runs, at the worst sky point.",
        "Below or near the resolution error in each 5000M segment.",
        errors.segments,
    ),
    Entry(
        "figure_10",
        "Mismatches against runs outside the training range, at the worst sky point. The worst runs are named.",
        "At most about 4e-4, up to q = 10 and spins of 0.998.",
        errors.extrapolation,
    ),
    Entry(
        "figure_11",
        "Ringdown spectra from 20M after the peak, with each mode's fundamental quasinormal frequency.",
        "(3,2) peaks at the frequency of (2,2), and (4,3) at that of (3,3), in the run and the surrogate alike.",
        ringing.mode_mixing,
    ),
    Entry(
        "figure_12",
        "The cost of a call from 20 Hz with all modes, on one thread of the machine that ran this build.",
        "Set beside SEOBNRv4_ROM, with the estimate that a frequency-domain model would be 2.5 times as fast.",
        cost.evaluation_cost,
    ),
)
