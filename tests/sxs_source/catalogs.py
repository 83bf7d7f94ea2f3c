"""Made-up catalog entries, with the real catalog's field names and spellings."""

import csv
import json

from builds import ROOT

from hybsur.core.binary import Binary
from hybsur.inspiral.library import remnant_fit
from hybsur.sources.sxs.catalog import parse_catalog

CLOSED_PORT = "http://127.0.0.1:1"
MASS = 1.0002  # real total masses are only nearly 1


def entry(q=2.0, chi1z=0.1, chi2z=0.0, levs=(2, 3), **changes):
    prefixes = [f"Lev{lev}:" for lev in levs] if len(levs) > 1 else [""]
    names = [
        f"{prefix}Strain_N{order}.{kind}"
        for prefix in prefixes
        for order in (2, 3)
        for kind in ("h5", "json")
    ]
    remnant_mass, remnant_spin = remnant_fit(Binary(q, chi1z, chi2z))
    return {
        "keywords": [],
        "reference_mass1": MASS * q / (1 + q),
        "reference_mass2": MASS / (1 + q),
        "reference_dimensionless_spin1": [1e-7, 0.0, chi1z],
        "reference_dimensionless_spin2": [0.0, 1e-7, chi2z],
        "reference_eccentricity": 3e-4,
        "reference_time": 700.0,
        "relaxation_time": 700.0,
        "common_horizon_time": 4200.0,
        "remnant_mass": remnant_mass * MASS,
        "remnant_dimensionless_spin": [0.0, 0.0, remnant_spin],
        "remnant_velocity": [1e-4, 2e-4, 1e-9],
        "lev_numbers": list(levs),
        "DOI_versions": ["", "v2.0", "v3.0"],
        "files": {name: {"link": f"{CLOSED_PORT}/{name}", "size": 1, "checksum": "md5:0"} for name in names},
    } | changes


def paper_catalog():
    """Entries at the parameters of the paper's runs."""
    lines = (ROOT / "config/paper_runs.tsv").read_text().splitlines()[1:]
    return {name: entry(*map(float, binary)) for name, *binary in csv.reader(lines[1:], delimiter="\t")}


def parsed(catalog):
    return parse_catalog(json.dumps(catalog).encode())
