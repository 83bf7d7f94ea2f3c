"""Reading the entries of the SXS catalog's ``simulations.json``."""

import json
import math
import re
from dataclasses import dataclass, replace
from typing import Any

from hybsur.core.runs import RunSpec

#: The training runs of NRHybSur3dq8 (section III).
PAPER_RUNS = tuple(f"SXS:BBH:{number}" for number in range(1419, 1510))

_STRAIN_FILE = re.compile(r"(?:SXS:BBH:\d+[^/]*/)?(?:Lev(-?\d+)[:/])?Strain_N2\.(h5|json)")


@dataclass(frozen=True)
class Entry:
    """A catalog run. ``merger_time`` is when the common horizon forms, in M."""

    spec: RunSpec
    merger_time: float | None
    deprecated: bool


def parse_catalog(content: bytes) -> list[Entry]:
    """The binary black holes whose masses and spins are known. Raises ``ValueError`` if this is no catalog."""
    catalog = json.loads(content)
    if not isinstance(catalog, dict) or not any(name.startswith("SXS:BBH") for name in catalog):
        raise ValueError("it lists no SXS:BBH runs")
    entries = (read_entry(name, catalog[name]) for name in sorted(catalog) if name.startswith("SXS:BBH:"))
    return [entry for entry in entries if entry]


def read_entry(name: str, metadata: dict[str, Any]) -> Entry | None:
    """One run in units of its total reference mass, with the heavier body first."""
    mass1, mass2, reference_time = (
        _number(metadata.get(f"reference_{key}")) for key in ("mass1", "mass2", "time")
    )
    spin1, spin2 = (_vector(metadata.get(f"reference_dimensionless_spin{body}")) for body in (1, 2))
    if not (mass1 and mass2 and spin1 and spin2) or reference_time is None:
        return None
    mass = mass1 + mass2
    remnant_mass, merger_time = (
        _number(metadata.get(key)) for key in ("remnant_mass", "common_horizon_time")
    )
    remnant_spin = _vector(metadata.get("remnant_dimensionless_spin"))
    spec = RunSpec(
        name,
        mass1 / mass2,
        spin1[2],
        spin2[2],
        "sxs",
        resolutions=_resolutions(metadata),
        reference_time=reference_time / mass,
        eccentricity=_number(metadata.get("reference_eccentricity")),
        in_plane_spin=max(math.hypot(*spin1[:2]), math.hypot(*spin2[:2])),
        remnant_mass=remnant_mass and remnant_mass / mass,
        remnant_spin=remnant_spin[2] if remnant_spin else None,
        remnant_velocity=_vector(metadata.get("remnant_velocity")),
        trusted=name in PAPER_RUNS,
    ).heavier_first()
    if spec.exchanged and spec.remnant_velocity:
        # Exchanging the bodies turns the modes by pi about z, so the kick turns with them.
        x, y, z = spec.remnant_velocity
        spec = replace(spec, remnant_velocity=[-x, -y, z])
    # `keywords` is a list in most entries and one string in some: `in` suits both.
    return Entry(spec, merger_time and merger_time / mass, "deprecated" in metadata.get("keywords", []))


def _resolutions(metadata: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """The strain file (``h5``) and sidecar (``json``) of the highest Lev, and of the next if there is one."""
    highest = max(metadata.get("lev_numbers") or [0])
    files: dict[int, dict[str, Any]] = {}
    for name, file in metadata.get("files", {}).items():
        if match := _STRAIN_FILE.fullmatch(name):
            # A run with one resolution names its files without the Lev.
            files.setdefault(int(match[1] or highest), {})[match[2]] = {
                "name": name,
                "link": file["link"],
                "size": file["size"],
                "md5": file["checksum"].removeprefix("md5:"),
            }
    levels = sorted((lev for lev in files if len(files[lev]) == 2), reverse=True)
    shared = {
        "version": max(metadata.get("DOI_versions") or [""]),
        "relaxation_time": _number(metadata.get("relaxation_time")),
    }
    return {
        resolution: {"lev": lev, **shared, **files[lev]}
        for resolution, lev in zip(("fine", "coarse"), levels, strict=False)
    }


def _number(value: Any) -> float | None:
    """A value, or its bound if it reads like ``<1e-4``. Remarks such as ``not measured`` give None."""
    try:
        number = float(str(value).removeprefix("<"))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _vector(value: Any) -> list[float] | None:
    parts = [_number(part) for part in value] if isinstance(value, list) else []
    known = [part for part in parts if part is not None]
    return known if len(known) == 3 else None
