"""Waveform data pieces: the slowly varying real functions that are modelled (section VI.2)."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from hybsur.core.modes import DOMINANT, mode_key, parse_mode_key
from hybsur.core.types import Array, Mode

#: When the stored frame has zero orbital phase, in M.
ALIGNMENT_TIME = -1000.0
#: When the TaylorT3 phase diverges, in M.
BASELINE_DIVERGENCE = 1000.0


class Piece(NamedTuple):
    """``part`` is ``phase`` or ``amp`` for (2,2), and ``re`` or ``im`` of the co-orbital mode otherwise."""

    mode: Mode
    part: str

    @property
    def key(self) -> str:
        return f"{mode_key(self.mode)}/{self.part}"

    @classmethod
    def from_key(cls, key: str) -> Piece:
        mode, part = key.split("/")
        return cls(parse_mode_key(mode), part)

    @property
    def parity(self) -> int:
        """The sign that the piece takes when the bodies are exchanged."""
        return (-1) ** self.mode[1]


PHASE, AMPLITUDE = Piece(DOMINANT, "phase"), Piece(DOMINANT, "amp")


def pieces_of(modes: Iterable[Mode]) -> tuple[Piece, ...]:
    """The pieces of these modes, the phase first. An m = 0 mode is real for even l, and imaginary for odd."""
    others = [
        Piece((ell, m), part)
        for ell, m in modes
        for part in (("re", "im") if m else ("im",) if ell % 2 else ("re",))
        if (ell, m) != DOMINANT
    ]
    return (PHASE, AMPLITUDE, *others)


def baseline_shape(times: Array) -> Array:
    """The leading-order TaylorT3 phi22 of equation 43 at eta = 1, zero at the alignment time."""
    return -2 * (
        ((BASELINE_DIVERGENCE - times) / 5) ** (5 / 8)
        - ((BASELINE_DIVERGENCE - ALIGNMENT_TIME) / 5) ** (5 / 8)
    )


def baseline_scale(eta: Any) -> Any:
    """What multiplies :func:`baseline_shape` at a symmetric mass ratio."""
    return eta ** (-3 / 8)


def decompose(times: Array, phase: Array, coorbital: Mapping[Mode, Array], eta: Any) -> dict[Piece, Array]:
    """The pieces of aligned waveforms. Arrays have time last, and ``eta`` broadcasts against them."""
    pieces = {PHASE: phase - baseline_scale(eta) * baseline_shape(times)}
    for piece in pieces_of(coorbital)[1:]:
        pieces[piece] = (np.imag if piece.part == "im" else np.real)(coorbital[piece.mode])
    return pieces


def compose(times: Array, pieces: Mapping[Piece, Array], eta: Any) -> tuple[Array, dict[Mode, Array]]:
    """The inverse of :func:`decompose`: phi22 and the co-orbital modes."""
    coorbital: dict[Mode, Array] = {}
    for piece, values in pieces.items():
        if piece != PHASE:
            coorbital[piece.mode] = coorbital.get(piece.mode, 0j) + values * (1j if piece.part == "im" else 1)
    return pieces[PHASE] + baseline_scale(eta) * baseline_shape(times), coorbital
