"""What a build of the ringdown branch writes."""

import json

import pytest

from hybsur.core.storage import STAND_IN_NOTICE


def test_table_1_has_the_odd_m_modes_and_is_marked_as_stand_in(summary):
    (table,) = (table for table in summary["tables"] if table["title"].startswith("Table 1"))
    rows = {row[0]: row for row in table["rows"]}
    assert STAND_IN_NOTICE in table["title"]
    assert {"(2,1,0,+)", "(3,3,0,+)", "(4,3,0,+)", "(5,5,0,+)", "(2,2,0,-)", "(4,4,220x220,+)"} < set(rows)
    assert float(rows["(2,2,0,+)"][3]) < 0.02
    assert "2.4e-03" in rows["(2,2,0,+)"][4]


def test_every_table_is_rectangular_text_and_every_number_finite(summary):
    for table in summary["tables"]:
        assert all(
            len(row) == len(table["header"]) and all(isinstance(cell, str) for cell in row)
            for row in table["rows"]
        )
    assert "NaN" not in json.dumps(summary)


def test_the_model_holds_the_admitted_modes_and_records_its_frame(summary, ringdown):
    info = ringdown.info()
    for mode, result in summary["amplitudes"].items():
        assert (
            (mode in info["quasinormal modes"])
            == (not result["objection"])
            == (mode + " (" not in info["modes left out"])
        )
    assert "offset and recoil removed (50 runs)" in info["frame"]
    assert "library fit" in info["remnants from"]
    assert STAND_IN_NOTICE in info["origin"]


def test_held_out_surrogates_lie_between_the_fits_and_nonsense(summary):
    medians = {pair: spread["median"] for pair, spread in summary["mismatches"]["all modes"].items()}
    assert 0 < medians["two resolutions"] < medians["run and QNM fit"] < medians["run and surrogate"] < 5e-3
    assert summary["test_runs"]["runs"] == 4
    assert summary["test_runs"]["mismatch"]["worst"] < 1e-2
    assert 0.55 < summary["within_one_sigma"]["all amplitudes"]["calibrated"] < 0.8


def test_the_retrograde_mode_dominates_where_the_remnant_spins_backwards(summary):
    backwards = [run["name"] for run in summary["runs"] if run["remnant_spin"] < 0]
    assert summary["survey"]["retrograde_runs"] == backwards != []
    assert summary["survey"]["loudest"][0] == {
        "mode": "(2,2,0,+)",
        "modulus": pytest.approx(0.13, abs=0.06),
        "ranks": [1, 1],
    }


def test_the_workflow_draws_every_figure(smoke_build):
    folder = smoke_build / "results" / "smoke" / "figures" / "ringdown"
    index = json.loads((folder / "index.json").read_text())["figures"]
    assert [entry["name"] for entry in index] == [
        *(f"figure_{number:02d}" for number in range(1, 14)),
        "table_1",
    ]
    for entry in index:
        assert (folder / f"{entry['name']}.pdf").read_bytes().startswith(b"%PDF")
        assert (folder / f"{entry['name']}.png").stat().st_size > 10_000
