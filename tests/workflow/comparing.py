"""What the tests of the workflow share."""

import re
import subprocess
from collections import Counter

import numpy as np
import pytest

from hybsur.core import storage

#: The smoke build with half its runs, for tests that repeat it.
SMALL = {"demo": {"count": 4}}


def assert_same_model(folder, reference):
    """Every stored number is the same, bit for bit."""
    found, expected = (storage.read(path / "results/smoke/model.h5") for path in (folder, reference))
    assert found.meta == expected.meta and found.arrays.keys() == expected.arrays.keys()
    for name, array in expected.arrays.items():
        np.testing.assert_array_equal(found.arrays[name], array, err_msg=name)


def jobs_in(said):
    """How many jobs of each rule Snakemake ran or, in a dry run, would run."""
    return Counter(re.findall(r"^(?:local)?(?:rule|checkpoint) (\w+):$", said, re.MULTILINE))


def in_namespace(kind):
    """What precedes a command to give it its own network or mounts. Skips the test where that is not allowed."""
    prefix = ["unshare", "--map-root-user", f"--{kind}"]
    if subprocess.run(" ".join([*prefix, "true"]), shell=True, capture_output=True).returncode:
        pytest.skip(f"this machine gives no {kind} namespace")
    return prefix
