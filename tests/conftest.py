import fcntl
import os
from pathlib import Path

import pytest
from builds import build_in_process, snakemake


@pytest.fixture(scope="session")
def real_data():
    """The folder of real numerical-relativity data, which is not part of the repository."""
    folder = os.environ.get("HYBSUR_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("real NR data is absent: set HYBSUR_TEST_DATA to its folder (docs/development.md)")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory, worker_id):
    """``shared_folder(name, fill)`` is a folder that ``fill`` has filled, once for all workers."""
    own = tmp_path_factory.getbasetemp()
    root = Path(os.environ.get("HYBSUR_TEST_CACHE") or (own if worker_id == "master" else own.parent))
    root.mkdir(parents=True, exist_ok=True)

    def get(name, fill):
        folder, done = root / name, root / f"{name}.done"
        with (root / f"{name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not done.exists():
                folder.mkdir(exist_ok=True)
                fill(folder)
                done.touch()
        return folder

    return get


@pytest.fixture(scope="session")
def wide_build(shared_folder):
    """A rough stand-in build with the paper's range, modes and length, made without Snakemake."""
    config = {
        "demo": {"count": 24, "long_runs": 0, "extrapolation_runs": 0},
        "inspiral": {"eob_start_frequency": 3e-3},
        "basis": {"amplitude_tolerance": 1e-4, "mode_tolerance": 1e-4},
    }
    return shared_folder("wide", lambda folder: build_in_process(folder, config))


@pytest.fixture(scope="session")
def model_path(wide_build):
    return wide_build / "model.h5"


@pytest.fixture(scope="session")
def model(model_path):
    import hybsur

    return hybsur.load(model_path)


@pytest.fixture(scope="session")
def smoke_build(shared_folder):
    """The folder in which Snakemake has built all of config/smoke.yaml. Copy it before changing it."""
    return shared_folder("smoke", lambda folder: snakemake(folder, "all"))
