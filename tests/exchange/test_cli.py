import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from hybsur.cli import main
from hybsur.cli.run import PIPELINE, snakemake_arguments
from hybsur.core import storage

pytestmark = pytest.mark.filterwarnings("default::hybsur.StandInWarning")
BINARY = ["--mass1", "20", "--mass2", "45", "--spin1z", "-0.5", "--inclination", "1", "--phase", "2"]
SOURCE = {"mass1": 20, "mass2": 45, "spin1z": -0.5, "inclination": 1, "phase": 2, "distance": 100}
SNAKEFILE = ["--snakefile", str(PIPELINE / "Snakefile")]


@pytest.fixture
def hybsur(capsys, model_path, tmp_path, monkeypatch):
    """Run a command in a folder that holds model.h5. Returns the exit code, the output and the errors."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(model_path, "model.h5")

    def call(*arguments):
        try:
            code = main(list(map(str, arguments)))
        except SystemExit as stop:
            code = stop.code
        return code, *capsys.readouterr()

    return call


def test_info(hybsur):
    code, text, errors = hybsur("info", "model.h5")
    lines = {name: value.strip() for name, value in (line.split(":", 1) for line in text.splitlines())}
    assert (code, errors) == (0, "")
    assert storage.STAND_IN_NOTICE in lines["origin"]
    assert lines["training range"].startswith("q 1 to 8")
    assert "(5,5)" in lines["modes"]
    assert "median" in lines["accuracy"]


def test_waveform_as_text_and_hdf5(hybsur, model, tmp_path):
    options = [*BINARY, "--f-low", 25, "--f-ref", 40, "--modes", "2,2", "3,-3"]
    expected = model.time_domain(**SOURCE, f_low=25, f_ref=40, delta_t=1 / 4096, modes=[(2, 2), (3, 3)])
    code, text, errors = hybsur("waveform", "model.h5", *options)
    assert code == 0
    assert errors.startswith("hybsur: warning:") and errors.count("\n") == 1
    assert storage.STAND_IN_NOTICE in text
    np.testing.assert_array_equal(np.loadtxt(text.splitlines()).T, expected)
    for name in ("a b;$c/h.txt", "h.h5"):
        assert hybsur("waveform", "model.h5", *options, "--output", name)[:2] == (0, "")
    assert (tmp_path / "a b;$c/h.txt").read_text() == text
    written = storage.read(tmp_path / "h.h5")
    np.testing.assert_array_equal([written.arrays[name] for name in ("times", "plus", "cross")], expected)
    assert written.provenance.stand_in


def test_a_spectrum(hybsur, model):
    table = np.loadtxt(
        hybsur("waveform", "model.h5", *BINARY, "--delta-f", 0.5, "--sample-rate", 1024)[1].splitlines()
    )
    np.testing.assert_array_equal(table[:, 0], np.arange(1025) / 2)
    expected = model.frequency_domain(table[:, 0], **SOURCE, f_low=20)
    np.testing.assert_array_equal((table[:, 1::2] + 1j * table[:, 2::2]).T, expected)


@pytest.mark.parametrize(
    ("options", "label"), [([], "Time from the peak"), (["--delta-f", 1], "Frequency (Hz)")]
)
def test_plots(hybsur, tmp_path, options, label):
    assert hybsur("waveform", "model.h5", *BINARY, *options, "--output", "h.svg")[0] == 0
    assert label in (tmp_path / "h.svg").read_text()
    assert storage.STAND_IN_NOTICE in (tmp_path / "h.svg").read_text()


def test_files_are_replaced_only_on_request(hybsur, tmp_path):
    (tmp_path / "h.txt").write_text("mine")
    assert hybsur("waveform", "model.h5", *BINARY, "--output", "h.txt")[0] == 1
    assert (tmp_path / "h.txt").read_text() == "mine"
    assert hybsur("waveform", "model.h5", *BINARY, "--output", "h.txt", "--overwrite")[0] == 0
    assert (tmp_path / "h.txt").read_text().startswith("# model")


def test_export_says_what_the_file_is(hybsur, short_model, tmp_path):
    storage.write(
        tmp_path / "short.h5", replace(short_model.surrogate.to_artifact(), provenance=short_model.provenance)
    )
    code, text, _ = hybsur("export", "short.h5", "--format", "lal", "--output", "out")
    assert code == 0
    assert "out/NRHybSur3dq8_lal_v1.0.h5" in text
    assert "does not mean that this is the published" in text and storage.STAND_IN_NOTICE in text
    assert "in LAL's format" in hybsur("info", "out/NRHybSur3dq8_lal_v1.0.h5")[1]
    assert hybsur("export", "short.h5", "--format", "lal", "--output", "out")[0] == 1


@pytest.mark.parametrize(
    ("command", "expected_code", "complaint"),
    [
        ("", 2, "COMMAND"),
        ("frobnicate", 2, "invalid choice"),
        ("info absent.h5", 1, "there is no file absent.h5"),
        ("info .", 1, "there is no file"),
        ("export model.h5 --format xml --output out", 2, "--format"),
        ("export model.h5 --format hybsur --output model.h5/out", 1, "cannot write"),
        ("waveform model.h5 --mass1 30", 2, "--mass2"),
        ("waveform model.h5 --mass1 30 --mass2 nan", 1, "mass2 must be finite"),
        ("waveform model.h5 --mass1 30 --mass2 1", 1, "pass --extrapolate"),
        ("waveform model.h5 --mass1 30 --mass2 20 --modes 22", 2, "invalid mode"),
        ("waveform model.h5 --mass1 30 --mass2 20 --modes 4,1", 1, "no mode (4,1)"),
        ("waveform model.h5 --mass1 30 --mass2 20 --sample-rate 0", 2, "--sample-rate"),
        ("waveform model.h5 --mass1 30 --mass2 20 --sample-rate 1e13", 1, "GB"),
        ("waveform model.h5 --mass1 30 --mass2 20 --start-time 30", 1, "--start-time does not apply"),
        ("waveform model.h5 --mass1 30 --mass2 20 --output h.docx", 1, "must end in"),
        ("waveform model.h5 --mass1 30 --mass2 20 --output model.h5 --overwrite", 1, "it is the model"),
        ("run --configfile smok", 1, "the bundled ones are"),
    ],
)
def test_errors_take_one_line(hybsur, command, expected_code, complaint):
    code, text, errors = hybsur(*command.split())
    assert (code, text) == (expected_code, "")
    assert errors.startswith("hybsur: error:") and errors.count("\n") == 1
    assert complaint in errors


@pytest.mark.parametrize(
    ("command", "word"),
    [("", "export"), ("run", "slurm"), ("info", "model"), ("waveform", "--f-low"), ("export", "lal")],
)
def test_help(hybsur, command, word):
    code, text, _ = hybsur(*command.split(), "--help")
    assert code == 0
    assert word in text


def test_a_reader_that_stops_early(model_path):
    command = [sys.executable, "-W", "ignore", "-m", "hybsur", "waveform", model_path, *BINARY]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize(
    ("given", "passed"),
    [
        ("model -c1 --config name=smoke --unlock", "model -c1 --config name=smoke --unlock"),
        ("--configfile smoke mine.yaml -n", "--configfile {}/config/smoke.yaml mine.yaml -n"),
        ("--configfile=smoke", "--configfile {}/config/smoke.yaml"),
        ("--configfile config/sxs.yaml", "--configfile {}/config/sxs.yaml"),
        ("--configfile config/demo.yaml", "--configfile config/demo.yaml"),
        (
            "--configfile smoke model all",
            "--configfile {0}/config/smoke.yaml --snakefile {0}/Snakefile model all",
        ),
        ("--profile slurm local", "--profile {}/workflow/profiles/slurm local"),
        ("--profile=workflow/profiles/local", "--profile {}/workflow/profiles/local"),
        ("--profile my-cluster", "--profile my-cluster"),
    ],
)
def test_run_finds_what_is_bundled_and_passes_the_rest(given, passed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "config").mkdir()
    for own in ("mine.yaml", "config/demo.yaml"):
        (tmp_path / own).touch()
    assert snakemake_arguments(given.split()) == SNAKEFILE + [
        word.format(PIPELINE) for word in passed.split()
    ]
