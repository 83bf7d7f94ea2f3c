import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def real_data():
    """The folder of real numerical-relativity data, which is not part of the repository."""
    folder = os.environ.get("HYBSUR_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("real NR data is absent: set HYBSUR_TEST_DATA to its folder (docs/development.md)")
    return Path(folder).resolve()
