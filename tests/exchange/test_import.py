"""Files that hybsur did not write: saved by gwsurrogate itself, in the published files' style, or damaged."""

import shutil

import h5py
import numpy as np
import pytest
from incumbents import SOURCES, mismatch, with_snapping

import hybsur
from hybsur.core import storage
from hybsur.exchange.compression import TOLERANCE
from hybsur.exchange.exporting import export_model
from hybsur.exchange.layout import RECORD

BINARY = (3.3, 0.5, -0.4)


@pytest.fixture(scope="module")
def files(short_model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("short")
    storage.write(folder / "model.h5", short_model.surrogate.to_artifact())
    return {name: export_model(folder / "model.h5", name, folder) for name in ("lal", "gwsurrogate")}


@pytest.fixture
def copy(files, tmp_path):
    return lambda name: shutil.copy(files[name], tmp_path)


def put(file, name, value):
    del file[name]
    file[name] = value


def error_against(theirs, ours):
    """Equation 18, on gwsurrogate's own samples and in its stored frame."""
    times, expected, _ = theirs(BINARY, fM_low=0, fM_ref=0, do_not_align=True)
    found = ours.modes(*BINARY, times=times)[1]
    weights = {mode: np.gradient(times) * (2 if mode[1] else 1) for mode in expected}
    error = sum(weights[mode] @ abs(found[mode] - h) ** 2 for mode, h in expected.items())
    return error / sum(weights[mode] @ abs(h) ** 2 for mode, h in expected.items()) / 2


def each_piece(theirs):
    for _, mode in theirs.sur_subs.iteritems():
        yield from (piece for _, piece in mode.func_subs.iteritems())


def reloaded(theirs, path):
    theirs.save(str(path))
    again = type(theirs)()
    again.load(str(path))
    return again


@pytest.fixture
def theirs(files):
    return pytest.importorskip("gwsurrogate").LoadSurrogate(str(files["gwsurrogate"]))._sur_dimless


@pytest.mark.parametrize("old_scikit_learn", [True, False])
def test_a_file_saved_by_gwsurrogate(theirs, tmp_path, old_scikit_learn):
    """With standardised data, as in the published file, and fits that do not all share their inputs."""
    random = np.random.default_rng(0)
    for piece in each_piece(theirs):
        for node in piece.node_functions:
            data = node.node_function.fit_data
            process, size = data["GPR_params"], 1e-3 * abs(data["lin_reg_params"]["intercept_"])
            data.update(data_std=1.01, data_mean=size * random.normal())
            process.update(_y_train_mean=np.array([size * random.normal()]), _y_train_std=0.99)
            order = random.permutation(len(process["alpha_"]))
            process.update(X_train_=process["X_train_"][order], alpha_=process["alpha_"][order])
            if old_scikit_learn:
                del process["_y_train_std"]
    saved = reloaded(theirs, tmp_path / "published.h5")
    ours = hybsur.load(tmp_path / "published.h5")
    assert error_against(saved, ours) < TOLERANCE
    assert error_against(theirs, ours) > 100 * TOLERANCE  # the changes matter
    assert not ours.stand_in
    assert ours.info()["origin"] == "imported from published.h5, in gwsurrogate's format"
    assert ours.info()["training range"] == "q 1 to 8, chi1z -0.8 to 0.8, chi2z -0.8 to 0.8"
    assert ours.surrogate.smooth_before == -4500


def test_the_grid_is_refined_where_the_file_needs_it(theirs, files, tmp_path):
    times = theirs.domain
    ripple = 1e-2 * np.sin(0.5 * times) * np.exp(-(((times + 600) / 100) ** 2))
    theirs.sur_subs[2, 2].func_subs["amp"].ei_basis *= 1 + ripple
    saved = reloaded(theirs, tmp_path / "rippled.h5")
    ours, smooth = hybsur.load(tmp_path / "rippled.h5"), hybsur.load(files["gwsurrogate"])
    assert error_against(saved, smooth) > 100 * TOLERANCE
    assert error_against(saved, ours) <= ours.surrogate.about["import_error"] <= TOLERANCE
    assert len(smooth.surrogate.times) < len(ours.surrogate.times) < len(times) / 8


def test_fixed_length_strings(copy, short_model):
    with h5py.File(path := copy("gwsurrogate"), "r+") as file:
        names = []
        file.visit(names.append)
        names = [
            name for name in names if isinstance(file[name], h5py.Dataset) and file[name].dtype.kind == "O"
        ]
        for name in names:
            put(file, name, np.bytes_(file[name][()]))
    assert names
    assert hybsur.load(path).available_modes == short_model.available_modes


def test_lal_with_standardised_data_and_no_noise(copy, lal, tmp_path):
    with h5py.File(path := copy("lal"), "r+") as file:
        del file.attrs[RECORD]
        for node in (group for name, group in file["l3_m3/im"].items() if name.startswith("node")):
            node["data_std"][:], node["data_mean"][:], node["y_train_mean"][:] = 1.5, 1e-3, -2e-3
            del node["noise_level"]
    ours, source = hybsur.load(path), SOURCES["lighter first"]
    times, *expected = lal(tmp_path, source, 20.0, 20.0, 1 / 4096)
    found = ours.time_domain(**with_snapping(ours, source, 20.0, times), f_ref=20.0, times=times)[1:]
    assert mismatch(found, expected) < 1e-8


def test_an_import_is_saved_in_our_format(files, tmp_path):
    first, saved = hybsur.load(files["lal"]), hybsur.load(export_model(files["lal"], "hybsur", tmp_path))
    assert saved.info() == first.info()
    np.testing.assert_array_equal(saved.modes(*BINARY)[1][3, 3], first.modes(*BINARY)[1][3, 3])


NODE = "sur_subs/ITEM_0/func_subs/ITEM_0/node_functions/ITEM_0"
KERNEL = f"{NODE}/node_function/DICT_fit_data/DICT_GPR_params/DICT_kernel_/DICT_k1/DICT_k2"


@pytest.mark.parametrize(
    ("name", "dataset", "change", "complaint"),
    [
        ("lal", "TaylorT3_t_ref", lambda old: old / 2, "diverges at 500M"),
        ("lal", "domain", lambda old: old[::-1], "times do not rise"),
        ("lal", "l2_m2/amp/ei_basis", lambda old: old[:, 1:], "basis of l2_m2/amp does not match"),
        ("lal", "l2_m2/amp/ei_basis", lambda old: old * np.nan, "not finite"),
        ("lal", "l2_m2/amp/ei_basis", lambda old: old[:0], "basis of l2_m2/amp does not match"),
        ("lal", "l2_m2/amp/node_num_0/length_scale", lambda old: old * 0, "length scale"),
        ("lal", "l2_m2/amp/node_num_0/alpha", lambda old: old[1:], "damaged"),
        ("lal", "mode_list", lambda old: np.vstack([old, [4, 4]]), "damaged"),
        ("gwsurrogate", f"{NODE}/node_class", lambda old: "NRHybSur2dq15Fit", "class NRHybSur2dq15Fit"),
        ("gwsurrogate", f"{KERNEL}/name", lambda old: "Matern", "Matern kernel"),
        ("gwsurrogate", "sur_subs/LIST_KEYS/TUPLE_ITEM_2/ITEM_1", lambda old: 6, r"mode \(3,6\)"),
        ("gwsurrogate", "sur_subs/ITEM_1/func_subs/LIST_KEYS/ITEM_0", lambda old: "im", "l2_m0/im, l2_m0/re"),
    ],
)
def test_what_cannot_be_read_is_named(copy, name, dataset, change, complaint):
    with h5py.File(path := copy(name), "r+") as file:
        put(file, dataset, change(file[dataset][()]))
    with pytest.raises(hybsur.FileError, match=complaint):
        hybsur.load(path)


def test_other_files(files, tmp_path):
    (tmp_path / "cut.h5").write_bytes(files["lal"].read_bytes()[:500_000])
    with pytest.raises(hybsur.FileError, match="truncated"):
        hybsur.load(tmp_path / "cut.h5")
    with h5py.File(tmp_path / "other.h5", "w") as file:
        file["t_coorb"] = np.arange(3)
    with pytest.raises(hybsur.FileError, match="is not a model"):
        hybsur.load(tmp_path / "other.h5")
