"""The three layouts of strain files."""

import shutil
from dataclasses import replace
from pathlib import Path

import h5py
import numpy as np
import pytest
from sample_runs import BINARY, stand_in, write_plain

from hybsur.core.errors import FileError, InputError
from hybsur.core.runs import Run, RunSpec, read_table
from hybsur.sources.files import read_local_run, read_strain
from hybsur.steps.import_run import import_run
from hybsur.steps.list_runs import list_runs
from hybsur.workflow.job import call_step

SPEC = RunSpec("mine", *BINARY, "local")


def imported(folder, modes, row, times=None, **config):
    """The run that a build's own steps make of these modes."""
    folder.mkdir(exist_ok=True)
    write_plain(folder / "strain.h5", stand_in().times if times is None else times, modes)
    (folder / "runs.csv").write_text(f"name,q,chi1z,chi2z,path\nmine,{row},strain.h5\n")
    call_step(
        list_runs, {"source": "local", **config}, table=folder / "runs.csv", output=folder / "runs.json"
    )
    (spec,) = read_table(folder / "runs.json")
    call_step(
        import_run, {}, spec=spec, strain=Path(spec.resolutions["fine"]["path"]), output=folder / "run.h5"
    )
    return Run.read(folder / "run.h5")


def assert_is_the_stand_in(run, scale=1):
    np.testing.assert_array_equal(run.times, stand_in().times)
    assert list(run.modes) == list(stand_in().modes)
    for mode, h in stand_in().modes.items():
        np.testing.assert_array_equal(run.modes[mode], scale * h)


def test_the_conjugate_convention_and_a_lighter_first_body_are_undone(tmp_path):
    modes = {(ell, m): (-1) ** m * h.conj() for (ell, m), h in stand_in().modes.items()}
    run = imported(tmp_path, modes, "0.25,-0.3,0.4", conjugate=True)
    assert run.spec.binary == (4, 0.4, -0.3)
    assert_is_the_stand_in(run)


def test_zero_padding_and_unused_modes_are_dropped(tmp_path):
    run = stand_in()
    times = np.r_[run.times[0] + np.arange(-30, 0), run.times, run.times[-1] + np.arange(1, 31)]
    modes = {mode: np.pad(h, 30) for mode, h in (run.modes | {(6, 6): run.modes[4, 4]}).items()}
    read = imported(tmp_path, modes, "3,0.4,-0.3", times)
    assert_is_the_stand_in(read)
    assert read.start_time == run.times[0]


def test_the_second_of_two_data_folders_in_one_process_is_used(tmp_path):
    for scale in (1, 2):
        modes = {mode: scale * h for mode, h in stand_in().modes.items()}
        assert_is_the_stand_in(imported(tmp_path / str(scale), modes, "3,0.4,-0.3"), scale)


def test_a_validation_run_may_stop_early_but_not_be_conjugated(tmp_path):
    spec, times, strain = replace(SPEC, role="long"), stand_in().times[:2000], stand_in().modes[2, 2][:2000]
    files = {
        "strain": write_plain(tmp_path / "strain.h5", times, {(2, 2): strain}),
        "output": tmp_path / "run.h5",
    }
    call_step(import_run, {}, spec=spec, **files)
    assert len(Run.read(files["output"]).times) == 2000
    write_plain(files["strain"], times, {(2, 2): strain.conj()})
    with pytest.raises(InputError, match=r"run mine, mode \(2,2\): the phase turns the wrong way"):
        call_step(import_run, {}, spec=spec, **files)


def test_the_old_sxs_layout_is_read_at_extrapolation_order_2(tmp_path):
    path = write_plain(tmp_path / "old.h5", stand_in().times, stand_in().modes, "Extrapolated_N2.dir")
    with h5py.File(path, "a") as file:
        file["Extrapolated_N3.dir/Y_l2_m2.dat"] = np.ones((100, 3))
    run = read_local_run(SPEC, "fine", path)
    assert run.origin["layout"] == "rhOverM"
    assert all(np.array_equal(run.modes[mode], h) for mode, h in stand_in().modes.items())


def test_a_real_file_in_the_old_layout(real_data):
    times, modes, layout = read_strain(real_data / "sxs-0305" / "rhOverM_Asymptotic_GeometricUnits_CoM.h5")
    assert layout == "rhOverM"
    assert np.abs(modes[2, 2]).max() == pytest.approx(0.39, abs=0.01)
    assert len(times) == len(modes[2, -2])


def test_an_rpdmb_file_needs_its_own_sidecar_and_may_keep_its_memory(real_data, tmp_path):
    folder, path = real_data / "sxs-cache" / "SXS:BBH:2325v3.0", tmp_path / "strain.h5"
    shutil.copyfile(folder / "Lev3:Strain_N2.h5", path)
    with pytest.raises(FileError, match=r"needs strain\.json"):
        read_strain(path)
    shutil.copyfile(folder / "Lev2:Strain_N2.json", tmp_path / "strain.json")
    with pytest.raises(FileError, match="does not match its JSON sidecar"):
        read_strain(path)
    run = read_local_run(SPEC, "fine", folder / "Lev3:Strain_N2.h5", keep_memory=True)
    assert (run.origin["layout"], run.origin["memory"]) == ("RPDMB", "kept")
    assert abs(run.modes[2, 0][-1]) > 0.08


@pytest.mark.parametrize(
    ("datasets", "message"),
    [
        ({"h22": np.ones((99, 3))}, "no dataset Y_l2_m2.dat"),
        ({"Y_l2_m2.dat": np.ones((3, 99))}, "three columns"),
        ({"Y_l2_m2.dat": np.ones((99, 3), complex)}, "real numbers"),
        (
            {"Y_l2_m2.dat": np.ones((99, 3)), "Y_l2_m1.dat": np.ones((98, 3))},
            r"\(2,1\) is not on the same times",
        ),
        ({"Y_l2_m2.dat": np.zeros((99, 3))}, "only 0 samples"),
    ],
)
def test_a_malformed_file_is_refused(tmp_path, datasets, message):
    with h5py.File(tmp_path / "bad.h5", "w") as file:
        file.update(datasets)
    with pytest.raises(InputError, match=message):
        read_local_run(SPEC, "fine", tmp_path / "bad.h5")


def test_a_text_file_is_refused(tmp_path):
    (tmp_path / "strain.dat").write_text("0 1 0\n")
    with pytest.raises(FileError, match="not in a known format"):
        read_strain(tmp_path / "strain.dat")
