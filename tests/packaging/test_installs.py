"""hybsur installed outside the checkout: it must carry its whole workflow, and evaluate without it."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from builds import ROOT

EVALUATE = """
import sys, hybsur
model = hybsur.load("results/smoke/model.h5")
binary = dict(mass1=40, mass2=30, spin1z=0.05, spin2z=0.1, distance=100)
times, plus, cross = model.time_domain(**binary, f_low=20, delta_t=1 / 4096)
assert 1e-21 < abs(plus).max() < 1e-19 and abs(times[(plus**2 + cross**2).argmax()]) < 2e-3
assert not {"lal", "matplotlib", "pycbc", "pydantic", "sklearn", "snakemake", "sxs"} & set(sys.modules)
print(hybsur.__file__)
"""
THROUGH_PYCBC = """
from pycbc.waveform import get_fd_waveform
binary = dict(mass1=40, mass2=30, spin1z=0.05, spin2z=0.1)
assert abs(get_fd_waveform(approximant="HybSur", **binary, f_lower=25, delta_f=1)[0]).max() > 0
"""


def run(*command, cwd, **variables):
    """What a command prints, with no trace of the checkout in its environment."""
    environment = {
        name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "VIRTUAL_ENV")
    }
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=environment | variables, text=True, capture_output=True
    )
    assert done.returncode == 0, (done.stdout + done.stderr)[-6000:]
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the source distribution, as a package index's would be."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT, cwd=folder)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_the_workflow_and_nothing_stray(wheel):
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    files = [path for part in ("workflow", "scripts", "config", "envs") for path in (ROOT / part).rglob("*")]
    expected = {
        f"hybsur/_pipeline/{path.relative_to(ROOT)}"
        for path in [ROOT / "Snakefile", *files]
        if path.is_file()
    }
    assert {name for name in expected if "__pycache__" not in name} == {
        name for name in packed if "_pipeline/" in name
    }
    assert not [name for name in packed if name.endswith((".pyc", ".nbi", ".nbc", ".h5"))]


def test_the_wheel_builds_and_evaluates_a_model_in_an_empty_folder(wheel, tmp_path):
    """The quick form of the test below: three runs, on this environment's libraries."""
    site, folder = tmp_path / "site packages", tmp_path / "my build"
    zipfile.ZipFile(wheel).extractall(site)
    folder.mkdir()
    settings = ["--configfile", "smoke", "model", "--cores", "2", "--config", "demo={count: 3}"]
    run(sys.executable, "-m", "hybsur", "run", *settings, cwd=folder, PYTHONPATH=str(site))
    assert run(sys.executable, "-c", EVALUATE, cwd=folder, PYTHONPATH=str(site)).startswith(str(site))
    assert sorted(path.name for path in folder.iterdir()) == [".snakemake", "results"]


@pytest.mark.slow
@pytest.mark.parametrize(("version", "source"), [("3.11", "wheel"), ("3.13", "git")])
def test_fresh_environments(wheel, tmp_path, version, source):
    """Needs uv, a package index and that Python. The git URL installs the last commit."""
    if not shutil.which("uv"):
        pytest.skip("uv is not installed")
    location = wheel.as_uri() if source == "wheel" else f"git+{ROOT.as_uri()}"
    folder = tmp_path / "empty"
    folder.mkdir()

    def install(name, requirement):
        run("uv", "venv", "--python", version, "--no-python-downloads", name, cwd=tmp_path)
        run("uv", "pip", "install", "--python", name, f"{requirement} @ {location}", cwd=tmp_path)
        return tmp_path / name / "bin"

    full, plain = install("full", "hybsur[pipeline]"), install("plain", "hybsur")
    run(full / "hybsur", "run", "--cores", "2", "--configfile", "smoke", "model", cwd=folder)
    assert run(plain / "python", "-c", EVALUATE, cwd=folder).startswith(str(plain.parent))
    assert f"python{version}" in run(
        plain / "python", "-c", "import hybsur; print(hybsur.__file__)", cwd=folder
    )

    model, binary = (
        "results/smoke/model.h5",
        ["--mass1", "40", "--mass2", "30", "--spin1z", "0.05", "--spin2z", "0.1"],
    )
    exported = ["export", model, "--format", "gwsurrogate", "--output", "."]
    assert "stand-in" in run(plain / "hybsur", *exported, cwd=folder)
    assert "stand-in" in run(plain / "hybsur", "waveform", "NRHybSur3dq8.h5", *binary, cwd=folder)
    refusal = subprocess.run([plain / "hybsur", "run"], cwd=folder, text=True, capture_output=True)
    assert (refusal.returncode, refusal.stderr.count("\n")) == (1, 1) and "hybsur[pipeline]" in refusal.stderr
    run(full / "python", "-c", THROUGH_PYCBC, cwd=folder, HYBSUR_MODEL=model)
