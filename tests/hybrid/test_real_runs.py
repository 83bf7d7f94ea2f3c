"""Hybrids of real simulations."""

from pathlib import Path

import numpy as np
import pytest
from sample_runs import quick_inspiral, screen, with_modes

from hybsur.core.modes import MODES
from hybsur.core.runs import RunSpec
from hybsur.sources.files import read_local_run
from hybsur.sources.table import local_runs

GEORGIA_TECH = {"hybrid": {"window_delay": 200, "window_orbits": 2}, "checks": {"max_cost": 1e-2}}


def read_runs(table, conjugate=False):
    specs = local_runs(table, conjugate)
    return [read_local_run(spec, "fine", Path(spec.resolutions["fine"]["path"])) for spec in specs]


@pytest.mark.parametrize("level", [2, 3])
def test_sxs_2325_hybridizes_with_all_modes(real_data, level):
    path = real_data / "sxs-cache" / "SXS:BBH:2325v3.0" / f"Lev{level}:Strain_N2.h5"
    run = read_local_run(RunSpec("SXS:BBH:2325", 1.0, 0.0, 0.0, "local", reference_time=553), "fine", path)
    hybrid, findings = screen(run)
    print(f"SXS:BBH:2325 Lev{level}: cost {hybrid.cost:.1e}")
    assert tuple(hybrid.waveform.coorbital) == MODES
    assert hybrid.cost < 3e-6
    assert hybrid.negated
    assert {finding.status for finding in findings.values()} == {"passed"}
    late = hybrid.waveform.at(np.array([-500.0, 130.0])).coorbital
    assert late[4, 4][0].real < 0
    assert abs(late[2, 0][1]) < 0.01  # the file's memory is 0.085


def test_georgia_tech_runs_hybridize_with_only_settings_changed(real_data):
    costs = []
    for run in read_runs(real_data / "georgia-tech" / "runs.tsv", conjugate=True):
        hybrid, findings = screen(run, **GEORGIA_TECH)
        assert hybrid, findings
        # From the end of the window on, the hybrid is the run's own data.
        times = hybrid.window[1] + np.arange(100.0)
        inspiral = quick_inspiral(run.spec.binary)
        inspiral = inspiral.shifted(time=hybrid.waveform.times[0] - inspiral.times[0])
        ours, theirs = hybrid.waveform.at(times).coorbital, inspiral.at(times).coorbital
        # A wrong rotation would put both odd modes out by pi, and a wrong sign by pi / 2.
        for mode in [(2, 1), (3, 3)] if run.spec.q > 1 else []:
            assert abs(np.angle(np.vdot(theirs[mode], ours[mode]))) < np.pi / 4, (run.spec.name, mode)
        hybrid_22, _ = screen(with_modes(run, [(2, 2)]), **GEORGIA_TECH)
        costs.append([hybrid.cost, hybrid_22.cost])
    (low, low_22), (high, high_22) = np.min(costs, axis=0), np.max(costs, axis=0)
    print(f"Georgia Tech: cost {low:.1e} to {high:.1e}; of (2,2) alone, {low_22:.1e} to {high_22:.1e}")
    assert len(costs) == 15
    assert max(high, high_22) < 1e-2


def test_georgia_tech_runs_are_refused_without_conjugation(real_data):
    for run in read_runs(real_data / "georgia-tech" / "runs.tsv"):
        assert "switch `conjugate`" in screen(run, **GEORGIA_TECH)[1]["data"].detail


def test_spec_runs_pass_every_default_check(real_data):
    costs = []
    for run in read_runs(real_data / "spec-nonspinning" / "runs.tsv"):
        hybrid, findings = screen(run)
        assert {finding.status for finding in findings.values()} == {"passed"}, findings
        costs.append(hybrid.cost)
    print(f"{len(costs)} SpEC runs: cost {min(costs):.1e} to {max(costs):.1e}")
    assert len(costs) == 22


def test_runs_that_stop_at_the_peak_are_refused(real_data):
    for run in read_runs(real_data / "spec-inspirals" / "runs.tsv"):
        assert "no merger" in screen(run)[1]["data"].detail
