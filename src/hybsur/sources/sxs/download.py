"""Getting the catalog and its files: from an existing ``sxs`` cache, or else from the network."""

import hashlib
import zipfile
from pathlib import Path
from typing import Any

from sxscatalog.simulations import Simulations
from sxscatalog.utilities import sxs_directory

from hybsur.core.errors import FileError, InputError
from hybsur.settings.sxs import DownloadSettings
from hybsur.sources.sxs.catalog import parse_catalog
from hybsur.sources.sxs.transfer import fetch


def get_catalog(tag: str, url: str | None, settings: DownloadSettings) -> bytes:
    """The text of ``simulations.json``: a mirror's if ``url`` is given, or else the release ``tag``."""
    cached = _cache(settings) / f"simulations_{tag}.bz2"
    if url is None and cached.is_file():
        print(f"using {cached}")
        try:
            with zipfile.ZipFile(cached) as archive:
                return archive.read("simulations.json")
        except (OSError, EOFError, KeyError, zipfile.BadZipFile) as error:
            raise FileError(f"{cached} is damaged ({error}): delete it") from error
    _require_network(url or f"{cached.name}", settings)
    return fetch(url or Simulations.url.format(tag=tag), parse_catalog, settings)


def get_file(folder: str, file: dict[str, Any], settings: DownloadSettings) -> bytes:
    """A file that the catalog lists, with its checksum verified. ``folder`` is the run's name and version."""

    def check(content: bytes) -> None:
        if len(content) != file["size"]:
            raise ValueError(f"it has {len(content)} bytes, and the catalog says {file['size']}")
        if hashlib.md5(content, usedforsecurity=False).hexdigest() != file["md5"]:
            raise ValueError("its MD5 checksum is not the catalog's")

    # The Lev prefix has several spellings, so the checksum decides which cached file is meant.
    for cached in (_cache(settings) / folder).rglob(f"*Strain_N2{Path(file['name']).suffix}"):
        try:
            check(content := cached.read_bytes())
        except ValueError:
            continue
        print(f"using {cached}")
        return content
    _require_network(f"{folder}/{file['name']}", settings)
    return fetch(file["link"], check, settings)


def _cache(settings: DownloadSettings) -> Path:
    if settings.cache is None:
        return sxs_directory("cache")
    if not (folder := Path(settings.cache).expanduser()).is_dir():
        raise InputError(f"`sxs.download.cache` is {folder}, which is not a folder")
    return folder


def _require_network(wanted: str, settings: DownloadSettings) -> None:
    if settings.offline:
        raise FileError(
            f"the cache {_cache(settings)} has no intact copy of {wanted}, and `sxs.download.offline` "
            "is set: switch it off, or set `sxs.download.cache` to a cache that has the file"
        )
