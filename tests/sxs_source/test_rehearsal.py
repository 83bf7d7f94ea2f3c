"""A small rehearsal of config/sxs.yaml. benchmarks/sxs_rehearsal.py is the full one."""

import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import pytest
import yaml
from builds import ROOT
from sxs_source.catalogs import entry
from sxs_source.rehearsal import Rehearsal, model_mismatches, rehearse, unlabelled

import hybsur
from hybsur.core.runs import Run, read_table
from hybsur.core.storage import STAND_IN_NOTICE
from hybsur.hybrid.hybrid import Hybrid
from hybsur.settings.build import merged
from hybsur.surrogate.training_set import TrainingSet

TRAINING = {
    "SXS:BBH:0001": entry(0.99999, 0.0, 0.2, reference_time=592.0, relaxation_time=592.0),
    "SXS:BBH:0002": entry(2.0004, 0.2, 0.2, levs=[3], reference_time=1282.5, relaxation_time=1282.5),
    "SXS:BBH:0003": entry(2.0, 0.0, 0.1, reference_eccentricity=1e-3),
    "SXS:BBH:0004": entry(1.3, 0.1, 0.0, reference_eccentricity="<1e-4"),
}
OTHERS = {
    "SXS:BBH:0005": entry(1.5, 0.1, 0.1, common_horizon_time=30000.0),
    "SXS:BBH:0006": entry(2.2, 0.1, 0.1),
    "SXS:BBH:0007": entry(1.7, 0.1, 0.1, common_horizon_time=2000.0),
}


def small_rehearsal(folder, **options):
    smoke = yaml.safe_load((ROOT / "config/smoke.yaml").read_text())
    settings = {key: value for key, value in smoke.items() if key not in ("name", "source")}
    sxs = {"selection": "all", "long_runs": ["SXS:BBH:0005"]}
    return rehearse(folder, TRAINING | OTHERS, list(TRAINING), sxs=sxs, **merged(settings, options))


@pytest.fixture(scope="module")
def rehearsal(shared_folder):
    def fill(folder):
        (folder / "rehearsal.json").write_text(json.dumps(asdict(small_rehearsal(folder)), default=str))

    found = json.loads((shared_folder("sxs", fill) / "rehearsal.json").read_text())
    return Rehearsal(**found | {key: Path(found[key]) for key in ("results", "direct")})


def test_the_model_is_that_of_a_direct_build(rehearsal):
    assert model_mismatches(rehearsal, count=5, start=-5000).max() < 1e-6


def test_only_the_training_runs_highest_resolution_is_downloaded(rehearsal):
    roles = Counter(run.role for run in read_table(rehearsal.results / "runs.json"))
    assert roles == {"train": 4, "long": 1, "extrapolation": 1, "remnant": 1}
    prefixes = {name: "" if name.endswith("2") else "Lev3:" for name in TRAINING}
    files = [
        f"{name}/{prefix}Strain_N2.{kind}" for name, prefix in prefixes.items() for kind in ("h5", "json")
    ]
    assert sorted(rehearsal.requests) == [*files, "simulations.json"]


@pytest.mark.parametrize("key", [name.replace(":", "_") for name in TRAINING])
def test_conversion_recovers_each_stand_in(rehearsal, key):
    found = Run.read(rehearsal.results / f"runs/sxs/{key}.fine.h5")
    served = Run.read(rehearsal.direct / f"runs/{key}.h5")
    assert found.times == pytest.approx(served.times, abs=1e-9)
    assert max(abs(found.modes[mode] - h).max() for mode, h in served.modes.items()) < 1e-9
    assert not Hybrid.read(rehearsal.results / f"hybrids/{key}.h5").negated


def test_everything_made_from_stand_ins_says_so(rehearsal):
    assert [name for name in unlabelled(rehearsal.results) if not name.startswith("inspirals")] == []
    with pytest.warns(hybsur.StandInWarning):
        hybsur.load(rehearsal.results / "model.h5")


@pytest.mark.slow
def test_the_default_target_fetches_and_scores_the_validation_runs(tmp_path):
    validation = ["SXS:BBH:0005", "SXS:BBH:0006"]
    # The noise-weighted scores need a longer inspiral than the smoke build has at q = 1.
    built = small_rehearsal(tmp_path, unseen=validation, inspiral={"start_frequency": 1e-3})
    strains = Counter(name.split("/")[0] for name in built.requests if name.endswith(".h5"))
    assert strains == dict.fromkeys([*TRAINING, *validation], 2) | {"SXS:BBH:0002": 1}
    assert sorted(TrainingSet.read(built.results / "training.h5").names) == list(TRAINING)
    summary = json.loads((built.results / "validation/summary.json").read_text())
    assert summary["notice"] == STAND_IN_NOTICE
