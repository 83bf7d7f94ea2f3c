"""Artifacts are written whole or not at all, and damage is reported."""

import errno

import h5py
import numpy as np
import pytest

from hybsur.core import storage
from hybsur.core.errors import FileError

ARRAYS = {
    "a": np.linspace(0, 1, 300),
    "group/b": np.array([[1 + 2j]]),
    "n": np.array(3),
    "empty": np.zeros((0, 3)),
}
PROVENANCE = storage.Provenance("step", {"x": 1}, 7, {"input.h5": "abc"}, stand_in=True)


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "new folder" / "thing.h5"
    storage.write(
        path, storage.Artifact("thing", ARRAYS, {"name": "Zo\u00eb", "q": np.float32(2)}, PROVENANCE)
    )
    return path


def test_an_artifact_survives_its_file(path):
    artifact = storage.read(path, "thing")
    assert (artifact.meta, artifact.provenance) == ({"name": "Zo\u00eb", "q": 2}, PROVENANCE)
    assert artifact.arrays.keys() == ARRAYS.keys()
    for name, array in ARRAYS.items():
        np.testing.assert_array_equal(artifact.arrays[name], array, strict=True)
    assert list(artifact.group("group")) == ["b"]


def test_the_stand_in_notice_is_in_both_kinds_of_file(path):
    storage.write_json(path.with_suffix(".json"), {"x": np.arange(2)}, PROVENANCE)
    assert storage.read_json(path.with_suffix(".json"))["x"] == [0, 1]
    for file in (path, path.with_suffix(".json")):
        assert storage.is_stand_in(file)
        assert b"stand-in, not numerical relativity" in file.read_bytes()
    storage.write(path, storage.Artifact("thing", {}))
    assert not storage.is_stand_in(path)


@pytest.mark.parametrize(
    ("fault", "raised"), [(KeyboardInterrupt(),) * 2, (OSError(errno.ENOSPC, "full"), FileError())]
)
def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(path, fault, raised):
    before = path.read_bytes()
    with pytest.raises(type(raised)), storage.atomic(path) as scratch:
        scratch.write_bytes(b"half")
        raise fault
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_a_file_can_be_protected_from_overwriting(path):
    with pytest.raises(FileError, match="left as it is"):
        storage.write(path, storage.Artifact("other", {}), overwrite=False)
    assert storage.read(path).kind == "thing"


def test_wrong_files_are_told_apart(path):
    with pytest.raises(FileError, match="holds a thing, where a run is needed"):
        storage.read(path, "run")
    with pytest.raises(FileError, match="there is no file"):
        storage.read(path.parent)
    with h5py.File(path, "a") as file:
        file.attrs["format_version"] = storage.FORMAT_VERSION + 1
    with pytest.raises(FileError, match="newer format version"):
        storage.read(path)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(FileError, match="is truncated"):
        storage.read(path)
    h5py.File(path, "w").close()
    with pytest.raises(FileError, match="not written by hybsur"):
        storage.read(path)


def test_a_changed_value_is_caught(path):
    with h5py.File(path, "a") as file:
        file["a"][5] += 1e-12
    with pytest.raises(FileError, match="checksum"):
        storage.read(path)
