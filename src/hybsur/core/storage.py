"""Artifacts: HDF5 and JSON files that are written atomically and say where they came from."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from io import BytesIO
from pathlib import Path
from typing import Any
from uuid import uuid4

import h5py
import numpy as np

from hybsur import __version__
from hybsur.core.errors import FileError
from hybsur.core.types import Array

FORMAT_VERSION = 1
STAND_IN_NOTICE = "stand-in, not numerical relativity"
#: What h5py raises, depending on where a file is damaged.
HDF5_FAULTS = (OSError, KeyError, ValueError, TypeError, RuntimeError, OverflowError, MemoryError)


@dataclass(frozen=True)
class Provenance:
    """How an artifact was made. ``inputs`` maps each input file to its SHA-256."""

    step: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    seed: int | None = None
    inputs: dict[str, str] = field(default_factory=dict)
    stand_in: bool = False
    hybsur_version: str = __version__


@dataclass(frozen=True)
class Artifact:
    """Named arrays (``/`` makes groups) and a JSON-serialisable description of them."""

    kind: str
    arrays: Mapping[str, Array]
    meta: dict[str, Any] = field(default_factory=dict)
    provenance: Provenance = field(default_factory=Provenance)

    def group(self, name: str) -> dict[str, Array]:
        """The arrays under ``name/``, without that prefix."""
        prefix = name + "/"
        return {key[len(prefix) :]: array for key, array in self.arrays.items() if key.startswith(prefix)}


def grouped(name: str, arrays: Mapping[str, Array]) -> dict[str, Array]:
    """The inverse of :meth:`Artifact.group`."""
    return {f"{name}/{key}": array for key, array in arrays.items()}


@contextmanager
def atomic(path: Path, overwrite: bool = True) -> Iterator[Path]:
    """Yield a scratch path that becomes ``path`` only if the block completes."""
    scratch = path.with_name(f".{path.name}.{uuid4().hex[:8]}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if not overwrite and path.exists():
            raise FileError(f"{path} exists and was left as it is: remove it or write elsewhere")
        scratch.replace(path)
    except OSError as error:
        if error.errno is None:
            raise
        raise FileError(f"cannot write {path}: {error.strerror}") from error
    finally:
        if scratch.exists():
            scratch.unlink()


def write_bytes(path: Path, content: bytes | memoryview, overwrite: bool = True) -> None:
    with atomic(path, overwrite) as scratch:
        scratch.write_bytes(content)


@contextmanager
def new_hdf5(path: Path, overwrite: bool = True) -> Iterator[h5py.File]:
    """An HDF5 file, built in memory because the HDF5 library can crash when the disk fills under it."""
    image = BytesIO()
    # From format 1.10 on, HDF5 checksums its own bookkeeping, so damage there is reported.
    with h5py.File(image, "w", libver=("v110", "v110")) as file:
        yield file
    write_bytes(path, image.getbuffer(), overwrite)


def write(path: Path, artifact: Artifact, overwrite: bool = True) -> None:
    arrays = {name: np.asarray(array) for name, array in artifact.arrays.items()}
    header = {"meta": to_json(artifact.meta), "provenance": to_json(asdict(artifact.provenance))}
    with new_hdf5(path, overwrite) as file:
        for name, array in arrays.items():
            file[name] = array
        text = {"hybsur_kind": artifact.kind, "checksum": _checksum(arrays, header), **header}
        if artifact.provenance.stand_in:
            text["notice"] = STAND_IN_NOTICE
        file.attrs.update({name: np.bytes_(value) for name, value in text.items()})
        file.attrs["format_version"] = FORMAT_VERSION


@contextmanager
def open_hdf5(path: Path) -> Iterator[h5py.File]:
    """Open any HDF5 file for reading; faults met in the block become a :class:`FileError`."""
    if not path.is_file():
        raise FileError(f"there is no file {path}")
    try:
        # Through a Python file, HDF5 takes no lock, and does not mind that the user has the file open too.
        with path.open("rb") as raw, h5py.File(raw, "r") as file:
            yield file
    except FileError:
        raise
    except HDF5_FAULTS as error:
        problem = "is truncated" if "truncated" in str(error) else "is damaged or not in a known format"
        raise FileError(f"{path} {problem} ({error})") from error


def read(path: Path, kind: str | None = None) -> Artifact:
    """Read an artifact whole, checking its format version, kind and checksum."""
    with open_hdf5(path) as file:
        if "hybsur_kind" not in file.attrs:
            raise FileError(f"{path} was not written by hybsur")
        if (version := file.attrs["format_version"]) > FORMAT_VERSION:
            raise FileError(
                f"{path} has the newer format version {version}, and this hybsur reads up to "
                f"{FORMAT_VERSION}: upgrade hybsur"
            )
        found = file.attrs["hybsur_kind"].decode()
        if kind not in (None, found):
            raise FileError(f"{path} holds a {found}, where a {kind} is needed")
        names: list[str] = []
        file.visit(names.append)
        items = {name: file[name] for name in names}
        arrays = {name: item[...] for name, item in items.items() if isinstance(item, h5py.Dataset)}
        header = {name: file.attrs[name].decode() for name in ("meta", "provenance")}
        if _checksum(arrays, header) != file.attrs["checksum"].decode():
            raise FileError(f"{path} is damaged: its contents do not match its checksum")
    return Artifact(found, arrays, json.loads(header["meta"]), Provenance(**json.loads(header["provenance"])))


def write_json(path: Path, content: dict[str, Any], provenance: Provenance) -> None:
    notice = {"notice": STAND_IN_NOTICE} if provenance.stand_in else {}
    whole = {**notice, **content, "format_version": FORMAT_VERSION, "provenance": asdict(provenance)}
    write_bytes(path, (to_json(whole, indent=1) + "\n").encode())


def read_json(path: Path) -> dict[str, Any]:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise FileError(f"cannot read {path}: {error}") from error


def to_json(content: Any, indent: int | None = None) -> str:
    """JSON text, with NumPy values as their Python equivalents."""
    return json.dumps(content, indent=indent, default=lambda value: value.tolist())


def is_stand_in(path: Path) -> bool:
    """Whether a file carries the stand-in notice."""
    if path.suffix == ".json":
        return read_json(path).get("notice") == STAND_IN_NOTICE
    if not h5py.is_hdf5(path):
        return False
    with open_hdf5(path) as file:
        return file.attrs.get("notice") == STAND_IN_NOTICE.encode()


def file_digest(path: Path, algorithm: str = "sha256") -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, algorithm).hexdigest()


def _checksum(arrays: Mapping[str, Array], header: Mapping[str, str]) -> str:
    digest = hashlib.sha256(json.dumps(header, sort_keys=True).encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype.str} {array.shape}".encode())
        digest.update(array.tobytes())
    return digest.hexdigest()
