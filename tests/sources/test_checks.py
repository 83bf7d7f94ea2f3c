"""Faulty runs are refused or flagged before training, with the run, the mode and the remedy."""

from dataclasses import asdict, replace

import numpy as np
import pytest
from sample_runs import BINARY, screen, stand_in, with_samples

from hybsur.core.binary import Binary
from hybsur.core.modes import mode_label
from hybsur.core.runs import Run
from hybsur.hybrid.screening import screened_hybrid
from hybsur.inspiral.waveform import inspiral_waveform
from hybsur.settings.sources import CheckSettings
from hybsur.settings.surrogate import HybridSettings, InspiralSettings
from hybsur.sources.check_page import check_page
from hybsur.sources.checks import check_inspiral


def clock(run):
    return run.times - run.waveform().peak_time()


def during(run, start, end):
    return (clock(run) > start) & (clock(run) < end)


def scaled(mode, start, end, factor):
    def damage(run):
        return replace(
            run, modes=run.modes | {mode: run.modes[mode] * np.where(during(run, start, end), factor, 1)}
        )

    return damage


def without(start, end):
    return lambda run: with_samples(run, ~during(run, start, end))


def each_mode(change):
    return lambda run: replace(run, modes={mode: change(h) for mode, h in run.modes.items()})


def labelled(**fields):
    return lambda run: replace(run, spec=replace(run.spec, **fields))


def precessing(run):
    wobble = 1 + 0.1 * np.sin(run.waveform().phase / 2)
    return replace(run, modes=run.modes | {(2, -2): run.modes[2, 2].conj() * wobble})


FAULTS = {
    "NaN": (scaled((3, 2), -2000, -1998, np.nan), "data", (3, 2), "NaN"),
    "infinity": (scaled((2, 2), 20, 21, np.inf), "data", (2, 2), "infinity"),
    "restart": (
        lambda run: with_samples(run, np.r_[:900, 880 : len(run.times)]),
        "data",
        (2, 2),
        "does not rise",
    ),
    "gap": (without(-2000, -1950), "data", (2, 2), "a gap"),
    "gap with one sample in it": (
        lambda run: without(-1959, -1920)(without(-2000, -1960)(run)),
        "data",
        (2, 2),
        "a gap",
    ),
    "gap at the merger": (without(-20, -14), "data", (2, 2), "a gap"),
    "gap in the ringdown": (without(20, 40), "data", (2, 2), "a gap"),
    "zeros": (scaled((2, 2), -2000, -1990, 0), "data", (2, 2), "a gap"),
    "no merger": (without(-300, 200), "data", (2, 2), "no merger"),
    "no ringdown": (without(10, 200), "data", (2, 2), "no merger"),
    "seconds": (lambda run: replace(run, times=run.times * 3e-4), "data", (2, 2), "times in M"),
    "strain at a detector": (each_mode(lambda h: 1e-20 * h), "data", (2, 2), "rescale"),
    "conjugate": (each_mode(np.conj), "data", (2, 2), "`conjugate`"),
    "short": (
        lambda run: replace(without(-9000, -1300)(run), start_time=3200),
        "length",
        (2, 2),
        "too short",
    ),
    "spike above the merger": (scaled((3, 3), -4000, -3998, 100), "data", (3, 3), "a glitch"),
    "glitch": (scaled((3, 3), -2000, -1990, 1.5), "glitch", (3, 3), "a glitch"),
    "glitch in (2,2)": (scaled((2, 2), -2000, -1990, 1.05), "glitch", (2, 2), "a glitch"),
    "jump in phase": (scaled((2, 2), -1500, 200, np.exp(0.1j)), "glitch", (2, 2), "a glitch"),
    "glitch in the ringdown": (scaled((2, 1), 25, 26, 5), "glitch", (2, 1), "a glitch"),
    "zeros in one mode": (scaled((3, 3), -2000, -1990, 0), "glitch", (3, 3), "a glitch"),
    "one mode negated": (scaled((2, 1), -9000, 200, -1), "cost", (2, 1), "poor"),
    "eccentric": (lambda run: stand_in(eccentricity=0.01), "eccentricity", (2, 2), "eccentricity"),
    "eccentric by its metadata": (labelled(eccentricity=0.02), "eccentricity", (2, 2), "2.0e-02"),
    "precessing": (precessing, "asymmetry", (2, -2), "precession"),
    "precessing by its metadata": (labelled(in_plane_spin=0.3), "in_plane_spin", (2, 2), "precession"),
    "wrong mass ratio": (labelled(q=4.0), "cost", (2, 2), "check q"),
    "spins swapped": (labelled(chi1z=-0.3, chi2z=0.4), "merger_offset", (2, 2), "late"),
}


@pytest.mark.parametrize(("damage", "check", "mode", "words"), FAULTS.values(), ids=FAULTS)
def test_a_faulty_run_is_refused(damage, check, mode, words):
    with np.errstate(invalid="ignore"):
        run = damage(stand_in())
    hybrid, findings = screen(run)
    assert hybrid is None
    assert findings[check].status == "refused", findings
    for part in (f"run sample, mode {mode_label(mode)}", words, "Remedy: ", "`exclude`"):
        assert part in findings[check].detail


@pytest.mark.parametrize(("mode", "width"), [((3, 2), 5), ((3, 3), 40), ((4, 4), 150)])
def test_a_weak_or_smooth_glitch_is_flagged(mode, width):
    run = stand_in()
    bump = 1 + 0.6 * np.exp(-(((clock(run) + 2000) / width) ** 2))
    hybrid, findings = screen(replace(run, modes=run.modes | {mode: run.modes[mode] * bump}))
    assert hybrid
    assert findings["glitch"].status == "warning"
    assert f"mode {mode_label(mode)}" in findings["glitch"].detail


@pytest.mark.parametrize(
    "binary", [BINARY, (1.0, 0.0, 0.0), (1.0, 0.95, 0.95), (8.0, -0.8, 0.8), (10.0, 0.8, 0.8)]
)
def test_good_runs_pass_every_check(binary):
    _, findings = screen(stand_in(Binary(*binary), eccentricity=1e-3))
    assert {finding.status for finding in findings.values()} == {"passed"}, findings
    assert float(findings["eccentricity"].detail) == pytest.approx(1e-3, rel=0.5)


def test_the_last_orbit_alone_can_be_checked():
    waveform = stand_in().waveform()
    findings = check_inspiral(stand_in(), waveform, waveform.peak_time() - 75, CheckSettings())
    assert {finding.check: finding.status for finding in findings}["glitch"] == "passed"


def test_memory_is_not_taken_for_a_missing_ringdown():
    run = stand_in()
    memory = 0.5 * np.abs(run.modes[2, 2]).max() * (1 + np.tanh(clock(run) / 30)) / 2
    assert screen(replace(run, modes=run.modes | {(2, 0): run.modes[2, 0] + memory}))[0]


def test_a_limit_can_be_raised_and_the_papers_runs_only_warn():
    run = stand_in(eccentricity=0.01)
    limits = {"max_eccentricity": 0.02, "max_cost": 0.1}
    assert screen(run, checks=limits)[1]["eccentricity"].status == "passed"
    hybrid, findings = screen(labelled(trusted=True)(run))
    assert hybrid
    assert findings["eccentricity"].status == "warning"
    assert screen(labelled(trusted=True)(without(-2000, -1900)(run)))[0] is None


def test_a_taylor_t4_inspiral_is_not_asked_to_predict_the_merger():
    inspiral = inspiral_waveform(BINARY, InspiralSettings(phase="taylor_t4"))
    hybrid, findings = screened_hybrid(stand_in(), inspiral, HybridSettings(), CheckSettings(), False)
    assert hybrid.cost < 1e-4
    assert "merger_offset" not in [finding.check for finding in findings]


def test_reference_time_cuts_junk_that_is_louder_than_the_merger():
    run = scaled((2, 2), -4420, -4400, 20)(stand_in())
    assert "`reference_time`" in screen(run)[1]["data"].detail
    spec = replace(run.spec, reference_time=run.times[0] + 400)
    assert screen(Run.from_file_data(spec, run.times, run.modes, {}))[0]


def test_the_page_lists_every_run_and_keeps_names_as_text():
    runs = [stand_in(), labelled(name="<b>&bad", eccentricity=0.02)(stand_in())]
    reports = [
        {"run": asdict(run.spec), "findings": list(map(asdict, screen(run)[1].values()))} for run in runs
    ]
    page = check_page(reports, stand_in=True)
    assert page.count("<tr>") == 3
    assert page.count("&lt;b&gt;&amp;bad") == 2
    assert "<b>" not in page
    assert page.count("REFUSED") == 1
    assert reports[0]["findings"][-1]["detail"] in page
    assert "stand-in, not numerical relativity" in page
