"""Opening a model file of any kind."""

import warnings
from os import PathLike
from pathlib import Path
from typing import Any

from hybsur.core import storage
from hybsur.core.errors import FileError, StandInWarning


def read_model(path: str | PathLike[str]) -> storage.Artifact:
    """The arrays of a file of ours, or of one in gwsurrogate's or LAL's format."""
    path = Path(path).expanduser()
    with storage.open_hdf5(path) as file:
        ours = "hybsur_kind" in file.attrs
    if ours:
        return storage.read(path)
    from hybsur.exchange.importing import import_model

    return import_model(path)


def load_model(path: str | PathLike[str]) -> Any:
    artifact = read_model(path)
    model: Any
    if artifact.kind == "waveform_model":
        from hybsur.evaluate.model import WaveformModel

        model = WaveformModel.from_artifact(artifact)
    elif artifact.kind == "ringdown_model":
        from hybsur.evaluate.ringdown import RingdownModel

        model = RingdownModel.from_artifact(artifact)
    else:
        raise FileError(
            f"{path} holds a {artifact.kind}, not a model: load a build's model.h5 or ringdown.h5"
        )
    if artifact.provenance.stand_in:
        warnings.warn(
            f"{Path(path).name} was trained on stand-ins: {storage.STAND_IN_NOTICE}",
            StandInWarning,
            stacklevel=3,
        )
    return model
