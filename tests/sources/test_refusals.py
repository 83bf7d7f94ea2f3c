"""A refused run stops a build before training, and can be excluded."""

import pytest
from builds import build_in_process
from sample_runs import BINARY, stand_in, write_plain

from hybsur.core.errors import InputError
from hybsur.core.storage import read
from hybsur.steps.hybridize import hybridize
from hybsur.workflow.job import call_step


def test_a_build_lists_all_refused_runs_and_goes_on_without_them(tmp_path):
    rows = ["name,q,chi1z,chi2z,path"]
    for name, q, factor in [
        ("a", 2, 1),
        ("b", 3, 1),
        ("c", 4, 1),
        ("spike", 3, 2),
        ("hole", 2, float("nan")),
    ]:
        run = stand_in(BINARY._replace(q=float(q)))
        damaged = run.modes[3, 3].copy()
        damaged[2500] *= factor
        write_plain(tmp_path / f"{name}.h5", run.times, {(2, 2): run.modes[2, 2], (3, 3): damaged})
        rows.append(f"{name},{q},0.4,-0.3,{name}.h5")
    (tmp_path / "runs.csv").write_text("\n".join(rows))
    config = {
        "source": "local",
        "runs": str(tmp_path / "runs.csv"),
        "inspiral": {"eob_start_frequency": 3e-3},
    }

    listed = r"2 checks failed\nrun spike, mode \(3,3\): a glitch.*\nrun hole, mode \(3,3\): NaN"
    with pytest.raises(InputError, match=listed):
        build_in_process(tmp_path, config)
    assert not (tmp_path / "training.h5").exists()
    build_in_process(tmp_path, config | {"exclude": ["spike", "hole"]})
    assert read(tmp_path / "model.h5").meta["about"]["runs"] == ["a", "b", "c"]

    files = {"run": "runs/a.h5", "inspiral": "inspirals/b.h5", "output": "x.h5", "output_checks": "x.json"}
    with pytest.raises(InputError, match=r"b\.h5 is for .*, but .*a\.h5 is for"):
        call_step(hybridize, config, **{name: tmp_path / path for name, path in files.items()})
