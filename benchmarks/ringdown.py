"""Print the figures that docs/ringdown.md quotes."""

import argparse
import sys
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import ringdown_cases as cases

import hybsur
from hybsur.core import storage
from hybsur.core.qnm import FUNDAMENTAL, QUADRATIC, label_text
from hybsur.ringdown.tables import read_tables


def cce_run(data: Path, table) -> None:
    runs = cases.cce_ringdowns(data, table)
    moduli, mismatch = cases.three_mode_fit(runs["superrest"], table)
    print(
        f"SXS:BBH:1450, superrest: (2,2,0), (2,2,1), (3,2,0) are {moduli.round(5)}, mismatch {mismatch:.1e}"
    )
    amplitudes = {name: cases.all_amplitudes(run, table) for name, run in runs.items()}
    true, later = amplitudes.pop("superrest"), cases.all_amplitudes(runs["superrest"], table, start=30.0)
    for name, found in amplitudes.items():
        misses = (
            f"{label_text(k)} {abs(abs(found[k] / true[k]) - 1):.2%}" for k in (FUNDAMENTAL, (2, 0, 0, 1))
        )
        print(f"  PN frame, {name}: the moduli are off by", ", ".join(misses))
    print(f"  quadratic amplitude over the square of (2,2,0): {true[QUADRATIC] / true[FUNDAMENTAL] ** 2:.3f}")
    for label, amplitude in true.items():
        print(
            f"  {label_text(label)}: modulus {abs(amplitude):.2e}, drift {abs(later[label] / amplitude - 1):.2g}"
        )


def catalog(data: Path) -> None:
    study, paper_runs = cases.catalog_remnants(data)
    print(f"Remnants of {len(study.names)} catalog runs, held out; on the paper's {len(paper_runs)}:")
    errors, covered = study.errors(paper_runs), study.calibration.within_sigma[1][study.rows(paper_runs)]
    scores = np.abs(cases.published_remnant_scores(study, data))
    for k, name in enumerate(("mass", "spin")):
        print(
            f"  {name}: median {np.median(errors[:, k]):.1e}, 95th percentile {np.quantile(errors[:, k], 0.95):.1e}, "
            f"{covered[:, k].mean():.0%} within one sigma; at most {scores[:, k].max():.1f} of the published "
            f"model's sigmas from it at {len(scores)} points"
        )


def spec_runs(data: Path, folder: Path, qnms: Path) -> None:
    config = {"source": "local", "runs": str(data / "spec-nonspinning" / "runs.tsv")}
    with redirect_stdout(None):
        summary = cases.build_ringdown(folder, config | {"ringdown": {"survey_overtones": 1}}, qnms)
    error = summary["amplitudes"]["(2,2,0,+)"]["modulus"]["median"]
    covered = summary["within_one_sigma"]["all amplitudes"]["calibrated"]
    print(f"22 SpEC runs: median held-out error of (2,2,0) {error:.1e}; {covered:.0%} within one sigma")


def built(results: Path) -> None:
    for table in storage.read_json(results / "validation" / "ringdown.json")["tables"]:
        print(
            f"\n{table['title']}", *(" | ".join(row) for row in [table["header"], *table["rows"]]), sep="\n  "
        )
    model = hybsur.load(results / "ringdown.h5")
    binary = np.mean([model.coverage.lower, model.coverage.upper], axis=0)[:3].tolist()
    q, spin1z, spin2z = binary
    source = {
        "mass1": 60 * q / (1 + q),
        "mass2": 60 / (1 + q),
        "spin1z": spin1z,
        "spin2z": spin2z,
        "distance": 100,
    }
    calls = {
        f"amplitudes ({len(model.available_qnms)})": lambda: model.amplitudes(*binary),
        "remnant": lambda: model.remnant(*binary),
        "frequencies": lambda: model.frequencies(*binary),
        "time_domain (60 solar masses, 8192 Hz)": lambda: model.time_domain(**source, delta_t=1 / 8192),
    }
    print("\nCPU time a call, as the median of 9 rounds of 200:")
    for name, call in calls.items():
        rounds = []
        for _ in range(9):
            started = time.process_time()
            for _ in range(200):
                call()
            rounds.append((time.process_time() - started) / 200)
        print(f"  {name}: {1e3 * np.median(rounds):.3f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder of real data (docs/development.md)")
    parser.add_argument("--results", type=Path, help="a finished build, such as results/demo")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        qnms = Path(scratch) / "qnms.h5"
        cases.step("tabulate_qnms", {}, output=qnms, survey_overtones=1)
        table = read_tables(qnms)[0]
        for spin in (-0.7, -0.27, 0.3, 0.9):
            print(
                f"Synthetic ringdown, spin {spin}: recovered to {cases.synthetic_recovery(table, spin):.0e}"
            )
        if options.data:
            cce_run(options.data, table)
            catalog(options.data)
            spec_runs(options.data.resolve(), Path(scratch), qnms)
    if options.results:
        built(options.results)


if __name__ == "__main__":
    main()
