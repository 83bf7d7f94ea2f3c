"""Model files, and what evaluating one imports."""

import shutil
import subprocess
import sys
from dataclasses import replace

import h5py
import numpy as np
import pytest

import hybsur
from hybsur.core import storage

PIPELINE = {
    "astropy", "bilby", "gwsurrogate", "lal", "lalsimulation", "matplotlib", "pandas", "pycbc", "pydantic", "qnm",
    "requests", "scri", "sklearn", "snakemake", "sxs",
}  # fmt: skip


def test_the_evaluator_imports_nothing_of_the_pipeline(model_path):
    program = """
import sys, hybsur
assert "numba" not in sys.modules
model = hybsur.load(sys.argv[1])
source = dict(mass1=30, mass2=20, distance=1, f_low=20)
model.modes(2, 0, 0), model.time_domain(**source), model.frequency_domain([30], **source), model.info()
print(*sys.modules)
"""
    done = subprocess.run(
        [sys.executable, "-c", program, model_path], capture_output=True, text=True, check=True
    )
    modules = [name.split(".") for name in done.stdout.split()]
    assert not PIPELINE & {parts[0] for parts in modules}
    assert {parts[1] for parts in modules if parts[0] == "hybsur" and parts[1:]} == {
        "core",
        "evaluate",
        "loading",
    }


def test_a_truncated_file_is_called_that(model_path, tmp_path):
    (tmp_path / "model.h5").write_bytes(model_path.read_bytes()[:-5000])
    with pytest.raises(hybsur.FileError, match=r"model\.h5 is truncated"):
        hybsur.load(tmp_path / "model.h5")


def test_a_newer_format_is_called_that(model_path, tmp_path):
    with h5py.File(shutil.copy(model_path, tmp_path), "r+") as file:
        file.attrs["format_version"] = storage.FORMAT_VERSION + 1
    with pytest.raises(hybsur.FileError, match=r"newer format version.*upgrade hybsur"):
        hybsur.load(tmp_path / "model.h5")


def test_other_files_are_called_what_they_are(wide_build):
    for name, words in {
        "training.h5": "holds a training_set",
        "runs.json": "not in a known format",
        "no.h5": "no file",
    }.items():
        with pytest.raises(hybsur.FileError, match=words):
            hybsur.load(wide_build / name)


def test_a_stand_in_model_says_so(model_path):
    with pytest.warns(hybsur.StandInWarning, match="stand-in, not numerical relativity"):
        model = hybsur.load(str(model_path))
    assert "stand-in" in repr(model) and "not numerical relativity" in model.info()["origin"]


def test_a_second_file_at_the_same_path_is_the_one_used(model, tmp_path):
    """It is a model of (2,2) alone, with twice the amplitude and a shorter time grid of its own."""
    whole, path = model.surrogate, tmp_path / "model.h5"
    storage.write(path, whole.to_artifact())
    first = hybsur.load(path)
    rows, kept = slice(whole.offsets[2]), whole.times > -2e5
    basis = whole.basis[rows, kept]
    basis[whole.offsets[1] :] *= 2
    changes = {
        "pieces": whole.pieces[:2],
        "offsets": whole.offsets[:3],
        "regressions": whole.regressions.select(rows),
    }
    storage.write(
        path,
        replace(whole, times=whole.times[kept], basis=basis, error_weights=None, **changes).to_artifact(),
    )
    second = hybsur.load(path)

    assert second.available_modes == ((2, 2),)
    np.testing.assert_array_equal(second.modes(2, 0, 0)[0], whole.times[kept])
    source = {"mass1": 12, "mass2": 8, "distance": 1, "inclination": 1, "f_low": 20}
    expected = 2 * np.array(first.frequency_domain(np.arange(20, 900), **source, modes=[(2, 2)]))
    np.testing.assert_allclose(second.frequency_domain(np.arange(20, 900), **source), expected, rtol=1e-6)


def test_the_error_estimate_follows_the_bodies_and_grows_outside_the_range(model):
    count = len(model.surrogate.basis)
    with pytest.raises(hybsur.InputError, match="no error estimate"):
        type(model)(replace(model.surrogate, error_weights=None)).error_estimate(2, 0, 0)
    calibrated = type(model)(replace(model.surrogate, error_weights=(np.arange(count) < 3) * 1.0))
    inside, exchanged, outside = calibrated.error_estimate([4, 0.25, 14], [0.3, -0.1, 0.3], [-0.1, 0.3, -0.1])
    assert inside == pytest.approx(exchanged) == calibrated.error_estimate(4, 0.3, -0.1)
    assert outside > 2 * inside
