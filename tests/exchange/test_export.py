"""gwsurrogate and LAL evaluating our exports, and us reading those files back."""

from dataclasses import replace

import h5py
import numpy as np
import pytest
from builds import build_in_process
from incumbents import SOURCES, mismatch, with_mass, with_snapping

import hybsur
from hybsur.core import storage
from hybsur.core.pieces import Piece
from hybsur.core.units import SOLAR_MASS_MPC, SOLAR_MASS_SECONDS
from hybsur.exchange.exporting import export_model
from hybsur.steps.fit_model import fit_model
from hybsur.workflow.job import call_step

pytestmark = pytest.mark.filterwarnings("ignore::hybsur.SamplingWarning")
FILES = {"lal": "NRHybSur3dq8_lal_v1.0.h5", "gwsurrogate": "NRHybSur3dq8.h5"}
GEORGIA_TECH = {
    "conjugate": True,
    "hybrid": {"window_delay": 200, "window_orbits": 2},
    "checks": {"max_cost": 1e-2},
}
MASSES = (2.8, 10, 20, 60, 150)


def load_in_gwsurrogate(folder):
    # Given a path, and not a name, gwsurrogate downloads nothing.
    return pytest.importorskip("gwsurrogate").LoadSurrogate(str(folder / FILES["gwsurrogate"]))


def gwsurrogate_strain(theirs, source, f_low, f_ref, delta_t):
    """In our units, since gwsurrogate has a solar mass of its own. It takes the heavier body first only."""
    total, q, phase = source["mass1"] + source["mass2"], source["mass1"] / source["mass2"], source["phase"]
    spins, unit = [[0, 0, source["spin1z"]], [0, 0, source["spin2z"]]], total * SOLAR_MASS_SECONDS
    if q < 1:
        q, spins, phase = 1 / q, spins[::-1], phase + np.pi
    sampling = {"f_low": f_low * unit, "f_ref": f_ref * unit, "dt": delta_t / unit}
    times, h, _ = theirs(q, *spins, **sampling, inclination=source["inclination"], phi_ref=phase)
    h *= total * SOLAR_MASS_MPC / source["distance"]
    return times * unit, h.real, -h.imag


def disagreement(model, source, f_ref, strain):
    """At the better of the two nearest samples: in a long signal, their frequencies can tie to a part in 1e8."""
    times, *theirs = strain
    snapped = (with_snapping(model, source, f_ref, times, rank) for rank in (0, 1))
    return min(mismatch(model.time_domain(**s, f_ref=f_ref, times=times)[1:], theirs) for s in snapped)


def cases():
    for source, f_ref in zip(SOURCES.values(), (20.0, 26.0), strict=True):
        for total in MASSES:
            yield with_mass(source, total), f_ref


@pytest.fixture(scope="module")
def imported(exports):
    return {name: hybsur.load(exports / file) for name, file in FILES.items()}


def test_lal_agrees(model, exports, lal):
    errors = [disagreement(model, s, f_ref, lal(exports, s, 20.0, f_ref, 1 / 4096)) for s, f_ref in cases()]
    print(f"\nLAL against hybsur: worst mismatch {max(errors):.1e}")
    assert max(errors) < 1e-8


def test_gwsurrogate_agrees(model, exports):
    theirs = load_in_gwsurrogate(exports)
    errors = [disagreement(model, s, f, gwsurrogate_strain(theirs, s, 20.0, f, 1 / 4096)) for s, f in cases()]
    print(f"\ngwsurrogate against hybsur: worst mismatch {max(errors):.1e}")
    assert max(errors) < 1e-8


def test_the_comparison_sees_a_half_turn(model, exports, lal):
    source = SOURCES["lighter first"]
    strain = lal(exports, source | {"phase": source["phase"] + np.pi}, 20.0, 20.0, 1 / 4096)
    assert disagreement(model, source, 20.0, strain) > 1e-2


@pytest.mark.parametrize("name", FILES)
def test_the_import_agrees(model, imported, name):
    errors = []
    for source, f_ref in cases():
        times, *ours = model.time_domain(**source, f_low=20.0, f_ref=f_ref, delta_t=1 / 4096)
        errors.append(mismatch(imported[name].time_domain(**source, f_ref=f_ref, times=times)[1:], ours))
    print(f"\n{name}'s file imported, against the model: worst mismatch {max(errors):.1e}")
    assert max(errors) < 1e-8
    assert len(imported[name].surrogate.times) < 1.2 * len(model.surrogate.times)
    assert imported[name].surrogate.coverage == model.surrogate.coverage
    assert imported[name].surrogate.smooth_before == model.surrogate.smooth_before


@pytest.mark.parametrize("name", FILES)
def test_the_origin_survives(exports, imported, name):
    with h5py.File(exports / FILES[name]) as file:
        assert "does not mean that this is the published" in file.attrs["origin"]
        assert storage.STAND_IN_NOTICE in file.attrs["origin"]
    assert storage.is_stand_in(exports / FILES[name])
    assert imported[name].stand_in
    assert storage.STAND_IN_NOTICE in imported[name].info()["origin"]


def test_the_grid_is_the_papers(model, exports):
    with h5py.File(exports / FILES["lal"]) as file:
        times, index = file["domain"][()], file["phaseAlignIdx"][0]
    assert times[index] == -1000
    np.testing.assert_allclose(np.diff(times[index:]), 0.1, rtol=1e-9)
    assert (times[0], times[-1]) == pytest.approx(tuple(model.surrogate.times[[0, -1]]))
    h22 = model.modes(1, -0.8, -0.8, times=times[: index + 1], modes=[(2, 2)])[1][2, 2]
    points_per_orbit = 4 * np.pi / np.angle(h22[:-1] / h22[1:])
    assert np.median(points_per_orbit) == pytest.approx(5, rel=0.01)


def test_nothing_is_overwritten(model_path, tmp_path):
    for name, file in (FILES | {"hybsur": "model.h5"}).items():
        (tmp_path / file).write_text("the published model")
        with pytest.raises(hybsur.FileError, match="exists and was left"):
            export_model(model_path, name, tmp_path)
        assert (tmp_path / file).read_text() == "the published model"
    with pytest.raises(hybsur.InputError, match="format must be"):
        export_model(model_path, "romspline", tmp_path)


def test_only_waveform_models_are_exported(wide_build, tmp_path):
    with pytest.raises(hybsur.FileError, match="only a waveform_model can be exported"):
        export_model(wide_build / "training.h5", "lal", tmp_path)


def test_a_piece_without_nodes(short_model, tmp_path, lal):
    whole = short_model.surrogate
    empty = whole.rows(Piece((3, 3), "re"))
    rows = np.delete(np.arange(len(whole.basis)), empty)
    offsets = np.where(whole.offsets >= empty.stop, whole.offsets - (empty.stop - empty.start), whole.offsets)
    lean = replace(
        whole, offsets=offsets, basis=whole.basis[rows], regressions=whole.regressions.select(rows)
    )
    storage.write(tmp_path / "model.h5", lean.to_artifact())
    assert max(errors_of_all_readers(tmp_path, SOURCES["heavier first"], lal)) < 1e-8


@pytest.mark.slow
@pytest.mark.parametrize(
    ("runs", "spin", "settings"), [("spec-nonspinning", 0.0, {}), ("georgia-tech", 0.4, GEORGIA_TECH)]
)
def test_models_of_real_runs(real_data, tmp_path, lal, runs, spin, settings):
    """These have few modes, spins that are fixed or equal, and the noise of real simulations."""
    config = {"source": "local", "runs": str(real_data / runs / "runs.tsv"), "regression": {"restarts": 0}}
    build_in_process(tmp_path, config | settings | {"inspiral": {"eob_start_frequency": 3e-3}})
    source = SOURCES["heavier first"] | {"spin1z": spin, "spin2z": spin}
    errors = errors_of_all_readers(tmp_path, source, lal)
    print(f"\n{runs}: LAL, gwsurrogate and the two imports give {', '.join(f'{e:.1e}' for e in errors)}")
    assert max(errors) < 1e-8


@pytest.mark.slow
def test_a_model_fitted_without_exchange_symmetry(wide_build, tmp_path, lal):
    """As the published model was. By default, half of the training inputs are mirror images at q < 1."""
    config = {"regression": {"restarts": 0, "exchange_symmetry": False}}
    call_step(fit_model, config, training=wide_build / "training.h5", output=tmp_path / "model.h5")
    assert hybsur.load(tmp_path / "model.h5").surrogate.regressions.inputs[:, 0].min() > -0.01
    assert max(errors_of_all_readers(tmp_path, SOURCES["lighter first"], lal)) < 1e-8


def errors_of_all_readers(folder, source, lal):
    model, sampling = hybsur.load(folder / "model.h5"), (20.0, 20.0, 1 / 4096)
    imports = [hybsur.load(export_model(folder / "model.h5", name, folder)) for name in FILES]
    strains = [
        lal(folder, source, *sampling),
        gwsurrogate_strain(load_in_gwsurrogate(folder), source, *sampling),
    ]
    times, *ours = model.time_domain(**source, f_low=20.0, delta_t=1 / 4096)
    return [disagreement(model, source, 20.0, strain) for strain in strains] + [
        mismatch(other.time_domain(**source, f_ref=20.0, times=times)[1:], ours) for other in imports
    ]
