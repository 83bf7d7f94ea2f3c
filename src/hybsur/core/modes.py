"""Spherical-harmonic mode labels."""

from collections.abc import Iterable, Mapping

from hybsur.core.types import Array, Mode

DOMINANT: Mode = (2, 2)
#: The modes of NRHybSur3dq8. Those with m < 0 follow from :func:`negative_m`.
MODES: tuple[Mode, ...] = (
    (2, 2), (2, 1), (2, 0), (3, 3), (3, 2), (3, 1), (3, 0), (4, 4), (4, 3), (4, 2), (5, 5),
)  # fmt: skip


def negative_m(ell: int, strain: Array) -> Array:
    """h(l,-m) = (-1)^l conj h(l,m), equation 23."""
    mirrored = strain.conj()
    if ell % 2:
        mirrored *= -1
    return mirrored


def with_negative_m(modes: Mapping[Mode, Array]) -> dict[Mode, Array]:
    """The m >= 0 modes, and after them their m < 0 partners."""
    return {**modes, **{(ell, -m): negative_m(ell, h) for (ell, m), h in modes.items() if m}}


def mode_key(mode: Mode) -> str:
    """The name of a mode in files, such as ``l2_m2``."""
    return f"l{mode[0]}_m{mode[1]}"


def parse_mode_key(key: str) -> Mode:
    ell, m = key.split("_")
    return int(ell[1:]), int(m[1:])


def mode_label(*modes: Iterable[int]) -> str:
    """Modes as people write them, such as ``(2,2), (3,3)``."""
    return ", ".join("(" + ",".join(map(str, mode)) + ")" for mode in modes)
