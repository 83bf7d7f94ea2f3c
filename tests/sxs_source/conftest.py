import socket

import pytest
from sxs_source.mirror import Mirror

from hybsur.settings.sxs import DownloadSettings


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """The real catalog links to real servers, which no test may reach, directly or through a proxy."""
    resolve = socket.getaddrinfo

    def guarded(host, *arguments, **options):
        assert host == "127.0.0.1", f"a test tried to reach {host}"
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def mirror(tmp_path):
    with Mirror(tmp_path / "mirror") as server:
        yield server


@pytest.fixture
def quick(tmp_path):
    """Download settings with an empty cache and short waits."""
    (cache := tmp_path / "cache").mkdir()
    return DownloadSettings(cache=str(cache), wait=0.01)


@pytest.fixture(scope="session")
def real_catalog(real_data):
    from hybsur.sources.sxs.catalog import parse_catalog
    from hybsur.sources.sxs.download import get_catalog

    cache = DownloadSettings(cache=str(real_data / "sxs-cache"), offline=True)
    return parse_catalog(get_catalog("v3.0.0", None, cache))
