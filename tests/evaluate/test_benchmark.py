"""The benchmark's machinery. Timings themselves are not asserted."""

import json
import time

import numpy as np
import pytest

from hybsur.benchmark import peers
from hybsur.benchmark.harness import DELTA_T, F_LOW, Table, frequency_grid, milliseconds, random_sources
from hybsur.core.coverage import Coverage
from hybsur.steps.benchmark import benchmark
from hybsur.workflow.job import call_step


def test_each_call_is_charged_its_own_cpu_time():
    def busy(seconds):
        end = time.process_time() + seconds
        while time.process_time() < end:
            pass

    times = milliseconds({"busy": busy, "asleep": time.sleep}, [0.002, 0.006])
    assert times["busy"] == pytest.approx(4, rel=0.2) and times["asleep"] < 1


def test_tables_show_ratios_and_what_was_left_out(model):
    table = Table("Title")
    table.compare({"Total mass": 60.0}, {"hybsur": 0.25, "peer": 30.0})
    table.measure(
        0.1,
        {"hybsur": lambda source: model.time_domain(**source, f_low=20)},
        [{"mass1": 0.05, "mass2": 0.05, "distance": 1}],
    )
    assert (
        "| Total mass | hybsur | peer |\n| --- | --- | --- |\n| 60 | 0.25 | 30 (120x) |" in table.markdown()
    )
    assert "Total mass 0.1 is left out: f_low is 20" in table.markdown()


@pytest.mark.parametrize(
    "corners", [[[1, -0.8, 0.8], [8, 0.8, -0.8]], [[1, 0, 0], [4, 0.8, 0.8]], [[1, 0, 0], [10, 0, 0]]]
)
def test_random_sources_lie_in_the_range(corners):
    coverage = Coverage.of(np.array(corners))
    sources = random_sources(coverage, 60.0, 50, seed=0)
    assert len({source["mass1"] for source in sources}) == 50
    assert all(coverage.contains(s["mass1"] / s["mass2"], s["spin1z"], s["spin2z"]) for s in sources)


def test_the_peers_are_asked_for_the_same_waveform(model, source):
    times, plus, _ = model.time_domain(**source, f_low=F_LOW, delta_t=DELTA_T)
    theirs = peers.lal_time_domain("IMRPhenomTHM")(source)[0]
    assert (theirs.deltaT, float(theirs.epoch)) == (DELTA_T, pytest.approx(times[0], rel=0.03))
    assert np.linalg.norm(theirs.data.data) / np.linalg.norm(plus) == pytest.approx(1, rel=0.1)
    frequencies = frequency_grid(0.25)
    ours = np.linalg.norm(model.frequency_domain(frequencies, **source, f_low=F_LOW)[0])
    on_grid, listed = (
        peers.phenom_on_grid(0.25)(source)[0].data,
        peers.phenom_at(frequencies[80:])(source)[0].data,
    )
    assert on_grid.length == len(frequencies)
    assert [np.linalg.norm(series.data) / ours for series in (on_grid, listed)] == pytest.approx(
        [1, 1], rel=0.1
    )


@pytest.mark.slow
def test_the_whole_benchmark_runs(model_path, tmp_path):
    call_step(
        benchmark, {}, model=model_path, output=tmp_path / "speed.json", output_tables=tmp_path / "speed.md"
    )
    tables = json.loads((tmp_path / "speed.json").read_text())["tables"]
    assert [row["Total mass"] for row in tables[0]["rows"]] == [2.8, 10, 20, 60, 150]
    assert all(table["rows"] and table["title"] in (tmp_path / "speed.md").read_text() for table in tables)
