import json

import pytest
from ringdown_cases import build_ringdown, step

import hybsur
from hybsur.ringdown.tables import read_tables

WIDE = {
    "demo": {"count": 50, "test_runs": 4, "long_runs": 0, "extrapolation_runs": 0},
    "ringdown": {"folds": 5, "survey_overtones": 1, "max_error": 0.9, "regression": {"restarts": 0}},
}


@pytest.fixture(scope="session")
def qnms(shared_folder):
    def fill(folder):
        step("tabulate_qnms", {}, output=folder / "qnms.h5", survey_overtones=1)

    return shared_folder("qnms", fill) / "qnms.h5"


@pytest.fixture(scope="session")
def table(qnms):
    return read_tables(qnms)[0]


@pytest.fixture(scope="session")
def ringdown_build(shared_folder, qnms):
    """A rough build from 50 stand-ins across the paper's range, with a lax limit that lets every harmonic in."""
    return shared_folder("ringdown", lambda folder: build_ringdown(folder, WIDE, qnms))


@pytest.fixture(scope="session")
def ringdown(ringdown_build):
    return hybsur.load(ringdown_build / "ringdown.h5")


@pytest.fixture(scope="session")
def summary(ringdown_build):
    return json.loads((ringdown_build / "ringdown.json").read_text())
