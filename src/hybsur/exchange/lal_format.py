"""The file that LALSimulation's NRHybSur3dq8 reads, as laid out in LALSimNRHybSurUtilities.c."""

import h5py
import numpy as np

from hybsur.core.pieces import pieces_of
from hybsur.exchange.layout import NodeFit, StoredModel, StoredPiece

NAME = "LAL"
FILE_NAME = "NRHybSur3dq8_lal_v1.0.h5"
_DATASETS = NodeFit._fields[1:]  # the training inputs are stored once for all nodes


def recognises(file: h5py.File) -> bool:
    return "GPR_X_train" in file


def write(file: h5py.File, model: StoredModel) -> None:
    file.attrs["CANONICAL_FILE_BASENAME"] = FILE_NAME
    file["domain"] = model.times
    file["mode_list"] = np.array(model.modes, np.int64)
    # LAL reads every number as a vector of length one.
    file["phaseAlignIdx"] = np.array([model.alignment_index], np.int64)
    file["TaylorT3_t_ref"] = [model.divergence]
    file["GPR_X_train"] = next(iter(model.pieces.values())).fits[0].inputs
    for piece, (basis, fits) in model.pieces.items():
        group = file.create_group(piece.key)
        group["ei_basis"], group["n_nodes"] = basis, np.array([len(fits)], np.int64)
        for index, fit in enumerate(fits):
            node = group.create_group(f"node_num_{index}")
            for name in _DATASETS:
                node[name] = np.atleast_1d(getattr(fit, name))


def read(file: h5py.File) -> StoredModel:
    inputs = file["GPR_X_train"][()]

    def read_fit(node: h5py.Group) -> NodeFit:
        values = {name: node[name][()] for name in _DATASETS if name != "noise_level"}
        # LAL never reads the noise, so a file that it accepts may lack it.
        return NodeFit(
            inputs, noise_level=node["noise_level"][()] if "noise_level" in node else 0.0, **values
        )

    pieces = {}
    for piece in pieces_of(map(tuple, file["mode_list"][()].tolist())):
        group = file[piece.key]
        fits = [read_fit(group[f"node_num_{index}"]) for index in range(group["n_nodes"][()].item())]
        pieces[piece] = StoredPiece(group["ei_basis"][()], fits)
    return StoredModel(
        file["domain"][()], file["phaseAlignIdx"][()].item(), file["TaylorT3_t_ref"][()].item(), pieces
    )
