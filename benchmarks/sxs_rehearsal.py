"""Rehearse the paper's build in full: the real catalog's entries, with stand-ins for waveforms, on loopback."""

import argparse
import json
import sys
import time
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from sxs_source.rehearsal import model_mismatches, rehearse, unlabelled

from hybsur.core import storage
from hybsur.sources.sxs.catalog import PAPER_RUNS
from hybsur.surrogate.training_set import TrainingSet

LIMIT = 1e-6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalog", type=Path, help="simulations_v3.0.0.bz2, from an sxs cache")
    parser.add_argument("folder", type=Path, help="where to build")
    parser.add_argument("--cores", type=int, default=1)
    options = parser.parse_args()
    with zipfile.ZipFile(options.catalog) as archive:
        catalog = json.loads(archive.read("simulations.json"))

    started = time.perf_counter()
    rehearsal = rehearse(options.folder.resolve(), catalog, PAPER_RUNS, options.cores)
    print(f"{storage.STAND_IN_NOTICE}; both builds took {(time.perf_counter() - started) / 60:.0f} minutes")
    training = TrainingSet.read(rehearsal.results / "training.h5")
    print(
        f"{len(rehearsal.requests)} downloads, {len(training.names)} runs, {len(training.with_twins().names)} with twins"
    )
    reports = map(storage.read_json, (rehearsal.results / "checks").glob("*.json"))
    print("checks:", dict(Counter(finding["status"] for report in reports for finding in report["findings"])))
    print(
        "files without the label:",
        dict(Counter(Path(name).parts[0] for name in unlabelled(rehearsal.results))),
    )
    values = model_mismatches(rehearsal, count=100, start=-10_000)
    print(f"mismatch with the direct build: median {np.median(values):.1e}, largest {values.max():.1e}")
    if not values.max() < LIMIT:
        sys.exit(f"that is above {LIMIT:g}")


if __name__ == "__main__":
    main()
