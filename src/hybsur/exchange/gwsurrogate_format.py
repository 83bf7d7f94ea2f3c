"""The file that gwsurrogate's NRHybSur3dq8 reads: a saved ``AlignedSpinCoOrbitalFrameSurrogate``.

gwsurrogate stores an object as a group, a dict, list or tuple as a group with a prefix to its name,
and anything else as a dataset (its ``saveH5Object`` module).
"""

from collections.abc import Iterable, Mapping
from typing import Any

import h5py
import numpy as np

from hybsur.core.binary import binaries_from_inputs
from hybsur.core.errors import InputError
from hybsur.core.pieces import Piece
from hybsur.exchange.layout import NodeFit, StoredModel, StoredPiece

NAME = "gwsurrogate"
FILE_NAME = "NRHybSur3dq8.h5"
_NODE_CLASS = "NRHybSur3dq8Fit"


class _Object(dict[str, Any]):
    """An object's attributes, as opposed to a dict."""


_PREFIXES: dict[type, str] = {_Object: "", dict: "DICT_", list: "LIST_", tuple: "TUPLE_"}


def recognises(file: h5py.File) -> bool:
    return "sur_subs" in file and "TaylorT3_t_ref" in file


def write(file: h5py.File, model: StoredModel) -> None:
    parts: dict[Any, dict[Any, _Object]] = {mode: {} for mode in model.modes}
    for piece, (basis, fits) in model.pieces.items():
        nodes = _numbered(_node(f"{piece.key} {index}", fit) for index, fit in enumerate(fits))
        parts[piece.mode][piece.part] = _Object(
            name=piece.part, ei_basis=basis, n_nodes=len(fits), node_functions=nodes
        )
    binaries = binaries_from_inputs(next(iter(model.pieces.values())).fits[0].inputs)
    binaries = binaries[binaries[:, 0] > 0.99]  # the rest are mirror images
    dimensions = [
        _whole_object([], name=name, min_val=low, max_val=high, tol=0.0, tol_min=low, tol_max=high)
        for name, low, high in zip(("q", "chi1z", "chi2z"), binaries.min(0), binaries.max(0), strict=True)
    ]
    root = _container("hybsur export", {}, {mode: _container(mode, parts[mode], {}) for mode in parts})
    root.update(
        domain=model.times,
        mode_list=model.modes,
        mode_type="identity",
        phaseAlignIdx=model.alignment_index,
        TaylorT3_t_ref=model.divergence,
        param_space=_Object(name="training range", dim=3, _params=_numbered(dimensions)),
    )
    _store(file, root)


def read(file: h5py.File) -> StoredModel:
    pieces = {}
    for mode, parts in _members(file["sur_subs"]):
        for part, group in _members(parts["func_subs"]):
            nodes = [group[f"node_functions/ITEM_{index}"] for index in range(_fetch(group, "n_nodes"))]
            pieces[Piece(mode, part)] = StoredPiece(_fetch(group, "ei_basis"), list(map(_read_fit, nodes)))
    index, divergence = _fetch(file, "phaseAlignIdx"), _fetch(file, "TaylorT3_t_ref")
    return StoredModel(_fetch(file, "domain"), index, divergence, pieces)


def _node(name: str, fit: NodeFit) -> _Object:
    signal = {
        "name": "Product",
        "k1": {"name": "ConstantKernel", "constant_value": fit.constant_value},
        "k2": {"name": "RBF", "length_scale": fit.length_scale},
    }
    process = {
        "kernel_": {
            "name": "Sum",
            "k1": signal,
            "k2": {"name": "WhiteKernel", "noise_level": fit.noise_level},
        },
        "X_train_": fit.inputs,
        "alpha_": fit.alpha,
        "_y_train_mean": fit.y_train_mean,
        "_y_train_std": 1.0,
        "L_": np.zeros((0, 0)),  # must be there, but no waveform uses it
    }
    fit_data = {
        "fitType": "GPR",
        "GPR_params": process,
        "data_mean": fit.data_mean,
        "data_std": fit.data_std,
        "lin_reg_params": {"coef_": fit.lin_coef, "intercept_": fit.lin_intercept},
    }
    function = _Object(name=name, fit_data=fit_data)
    return _whole_object(["node_function"], name=name, node_class=_NODE_CLASS, node_function=function)


def _whole_object(members: list[str], **attributes: Any) -> _Object:
    """An object that gwsurrogate saves with every attribute, its own bookkeeping included."""
    return _Object(attributes, _h5_data_keys="NONE_TYPE", _h5_subordinate_keys=members)


def _read_fit(node: h5py.Group) -> NodeFit:
    if (found := _fetch(node, "node_class")) != _NODE_CLASS:
        raise InputError(f"its fits are of gwsurrogate's class {found}, and only {_NODE_CLASS} can be read")
    data = node["node_function/DICT_fit_data"]
    process, line = data["DICT_GPR_params"], data.get("DICT_lin_reg_params")
    kernel = process["DICT_kernel_"]
    if (found := _fetch(kernel, "DICT_k1/DICT_k2/name")) != "RBF":
        raise InputError(f"its fits have a {found} kernel, and only RBF can be read")
    scale = _fetch(process, "_y_train_std") if "_y_train_std" in process else 1.0  # scikit-learn < 0.23
    return NodeFit(
        inputs=_fetch(process, "X_train_"),
        alpha=_fetch(process, "alpha_"),
        length_scale=np.array(_fetch(kernel["DICT_k1/DICT_k2"], "length_scale")),
        constant_value=_fetch(kernel, "DICT_k1/DICT_k1/constant_value"),
        noise_level=_fetch(kernel, "DICT_k2/noise_level"),
        lin_coef=np.zeros(3) if line is None else _fetch(line, "coef_"),
        lin_intercept=0.0 if line is None else _fetch(line, "intercept_"),
        y_train_mean=_fetch(process, "_y_train_mean") / scale,
        data_mean=_fetch(data, "data_mean"),
        data_std=_fetch(data, "data_std") * scale,
    )


def _container(name: Any, functions: Mapping[Any, _Object], surrogates: Mapping[Any, _Object]) -> _Object:
    return _Object(
        name=name,
        combine_func="identity",
        func_keys=list(functions),
        sur_keys=list(surrogates),
        func_subs=_Object(_numbered(functions.values()), KEYS=list(functions)),
        sur_subs=_Object(_numbered(surrogates.values()), KEYS=list(surrogates)),
    )


def _members(group: h5py.Group) -> list[tuple[Any, h5py.Group]]:
    return [(key, group[f"ITEM_{index}"]) for index, key in enumerate(_fetch(group, "KEYS"))]


def _numbered(items: Iterable[Any]) -> _Object:
    return _Object({f"ITEM_{index}": item for index, item in enumerate(items)})


def _store(group: h5py.Group, values: Mapping[str, Any]) -> None:
    for name, value in values.items():
        if (prefix := _PREFIXES.get(type(value))) is None:
            group[name] = value
        else:
            _store(group.create_group(prefix + name), value if isinstance(value, dict) else _numbered(value))


def _fetch(group: h5py.Group, name: str) -> Any:
    """A dataset, with text and single numbers as Python's own, or a list or tuple of them as a tuple."""
    if (dataset := group.get(name)) is None:
        items = group[f"TUPLE_{name}" if f"TUPLE_{name}" in group else f"LIST_{name}"]
        return tuple(_fetch(items, f"ITEM_{index}") for index in range(len(items)))
    value = dataset[()]
    if isinstance(value, bytes):
        return value.decode()
    return value.item() if value.size == 1 else value
