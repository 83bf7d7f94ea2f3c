"""The ringdown branch on numerical relativity, and beside the published model."""

import numpy as np
import pytest
from ringdown_cases import (
    DEFAULTS,
    all_amplitudes,
    build_ringdown,
    catalog_remnants,
    cce_ringdowns,
    published_remnant_scores,
    read_catalog,
    studies,
    three_mode_fit,
)

import hybsur
from hybsur.core.frames import relative_error
from hybsur.core.qnm import FUNDAMENTAL, QUADRATIC
from hybsur.figures.gallery import MissingData
from hybsur.figures.ringdown import ENTRIES
from hybsur.figures.ringdown_errors import RingdownData
from hybsur.ringdown.preparation import prepare
from hybsur.sources.sxs.conversion import read_catalog_run
from hybsur.validation.ringdown import RingdownResults


@pytest.fixture(scope="module")
def cce(real_data, table):
    return cce_ringdowns(real_data, table)


def test_the_superrest_file_gives_the_known_amplitudes(cce, table):
    moduli, mismatch = three_mode_fit(cce["superrest"], table)
    assert moduli == pytest.approx([0.0915, 0.0049, 0.0042], abs=1e-4)
    assert 1e-6 < mismatch < 3e-6
    assert cce["superrest"].peak_time == pytest.approx(-5.6, abs=0.01)


def test_the_frame_correction_reaches_the_superrest_amplitudes(cce, table):
    true, corrected, uncorrected = (all_amplitudes(run, table) for run in cce.values())
    for label, limit in ((FUNDAMENTAL, 3e-3), ((2, 0, 0, 1), 5e-3)):
        assert (
            abs(abs(corrected[label] / true[label]) - 1)
            < limit
            < abs(abs(uncorrected[label] / true[label]) - 1)
        )
    times, superrest = cce["superrest"].between(20, 100)
    ringing = {mode: h for mode, h in cce["corrected"].between(20, 100)[1].items() if mode[1]}
    assert relative_error(times, superrest, ringing) < 2e-7
    assert cce["corrected"].kick == pytest.approx(5.95e-4, rel=0.05)  # the speed in the run's metadata


def test_a_catalog_run_rings_alike_whether_or_not_its_memory_was_removed(real_data, table):
    spec = next(entry.spec for entry in read_catalog(real_data) if entry.spec.name == "SXS:BBH:2325")
    path = real_data / "sxs-cache" / "SXS:BBH:2325v3.0" / "Lev3:Strain_N2.h5"
    runs = (read_catalog_run(spec, "fine", path, keep_memory) for keep_memory in (True, False))
    kept, removed = (all_amplitudes(prepare(run, table, 20.0), table) for run in runs)
    assert removed == pytest.approx(kept, abs=5e-5)
    assert kept[QUADRATIC] / kept[FUNDAMENTAL] ** 2 == pytest.approx(-0.16, abs=0.03)


def test_the_quadratic_mode_has_the_size_of_perturbation_theory(cce, table):
    # About 0.15 in SXS's overall sign, which is the opposite of ours.
    amplitudes = all_amplitudes(cce["superrest"], table)
    assert amplitudes[QUADRATIC] / amplitudes[FUNDAMENTAL] ** 2 == pytest.approx(-0.15, abs=0.02)


def test_a_stand_in_model_has_the_signs_of_the_real_run(cce, ringdown, table):
    real, predicted = (
        all_amplitudes(cce["superrest"], table),
        ringdown.amplitudes(*cce["superrest"].spec.binary),
    )
    for label in [FUNDAMENTAL, (2, 1, 0, 1), (3, 3, 0, 1), (4, 4, 0, 1), (5, 5, 0, 1)]:
        assert abs(np.angle(predicted[label] / real[label])) < 0.8


def test_the_catalogs_remnants_are_fitted_twice_as_well_as_in_the_paper(real_data):
    study, paper_runs = catalog_remnants(real_data)
    assert len(study.names) > 490
    assert np.all(np.median(study.errors(paper_runs), axis=0) < [2.5e-5, 4e-5])
    assert np.abs(published_remnant_scores(study, real_data)).max() < 3
    covered = study.calibration.within_sigma[1][study.rows(paper_runs)].mean(axis=0)
    assert np.all((covered > 0.55) & (covered < 0.8))


def test_runs_with_one_mode_and_no_spin_make_a_model(real_data, qnms, tmp_path):
    runs = str(real_data / "spec-nonspinning" / "runs.tsv")
    summary = build_ringdown(
        tmp_path, {"source": "local", "runs": runs, "ringdown": {"survey_overtones": 1}}, qnms
    )
    assert summary["amplitudes"]["(2,2,0,+)"]["modulus"]["median"] < 1.2e-2
    assert 0.55 < summary["within_one_sigma"]["all amplitudes"]["calibrated"] < 0.8
    model = hybsur.load(tmp_path / "ringdown.h5")
    assert (model.available_modes, model.stand_in) == (((2, 2),), False)
    with pytest.raises(hybsur.OutOfRangeError, match="spin"):
        model.amplitudes(2, 0.3, 0)

    data = RingdownData(
        RingdownResults.read(**studies(tmp_path, qnms), settings=DEFAULTS.ringdown), summary, "NR"
    )
    left_out = []
    for entry in ENTRIES:
        try:
            entry.draw(data)
        except MissingData:
            left_out.append(entry.name)
    assert left_out == ["figure_06", "figure_07", "figure_11", "figure_12"]
