import pytest
from builds import snakemake
from workflow.comparing import SMALL


@pytest.fixture(scope="session")
def small_build(shared_folder):
    """The folder of an undisturbed build of `model` on two cores. Copy it before changing it."""
    return shared_folder("small", lambda folder: snakemake(folder, "model", **SMALL))
