import pytest
from incumbents import SOURCES


@pytest.fixture(params=SOURCES)
def source(request):
    """A binary of 60 solar masses at generic angles, with either body the heavier."""
    return dict(SOURCES[request.param])
