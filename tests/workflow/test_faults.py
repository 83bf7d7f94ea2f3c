"""Builds that are killed, or that fill their disk."""

import os
import random
import resource
import shlex
import signal
import subprocess
import sys
import time

import h5py
import numpy as np
import pytest
from builds import snakemake, snakemake_command
from workflow.comparing import SMALL, assert_same_model, in_namespace

from hybsur import FileError
from hybsur.core import storage

FIT_JOB = 16  # of the small build's 18 jobs, the last that is sure to be followed by another second of work


def assert_all_files_are_whole(folder):
    for path in (folder / "results").rglob("[!.]*.h5"):
        storage.read(path)
    for path in (folder / "results").rglob("[!.]*.json"):
        storage.read_json(path)


def test_a_kill_in_mid_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "file").write_text("old")
    program = (
        "import os, pathlib, sys; from hybsur.core.storage import atomic\n"
        "with atomic(pathlib.Path(sys.argv[1])) as scratch: scratch.write_text('ne'); os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", program, path]).returncode == -signal.SIGKILL
    assert path.read_text() == "old"


def test_a_write_that_runs_out_of_room_leaves_only_the_old_file(tmp_path):
    storage.write(path := tmp_path / "file.h5", storage.Artifact("test", {"x": np.ones(3)}))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, limits[1]))
    try:
        with pytest.raises(FileError, match=r"cannot write .*file\.h5: File too large"):
            storage.write(path, storage.Artifact("test", {"x": np.ones(10**6)}))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert list(tmp_path.iterdir()) == [path] and len(storage.read(path).arrays["x"]) == 3


def test_a_file_that_is_open_elsewhere_is_read(tmp_path):
    storage.write(path := tmp_path / "file.h5", storage.Artifact("test", {"x": np.ones(3)}))
    with h5py.File(path):
        assert storage.read(path).arrays["x"].sum() == 3


def interrupted(folder, seed, sent):
    """Start a build, and signal all its processes at a random moment: up to a second into a random job."""
    generator = random.Random(seed)
    job, delay = generator.randint(1, FIT_JOB), generator.random()
    command = snakemake_command(folder, "model", cores=1, **SMALL)
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True, process_group=0) as build:
        started = (line for line in build.stderr if line.startswith(("localrule", "localcheckpoint")))
        rule = [next(started) for _ in range(job)][-1]
        time.sleep(delay)
        os.killpg(build.pid, sent)
        build.communicate()
    print(f"signalled {delay:.2f} s after the start of job {job}, {rule.split()[1][:-1]}")
    assert build.returncode
    assert_all_files_are_whole(folder)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(20))
def test_a_killed_build_recovers(small_build, tmp_path, seed):
    interrupted(tmp_path, seed, signal.SIGKILL)
    snakemake(tmp_path, "--unlock", config="demo")
    snakemake(tmp_path, "--rerun-incomplete", "model", cores=1, **SMALL)
    assert_same_model(tmp_path, small_build)


@pytest.mark.slow
def test_after_ctrl_c_the_same_command_finishes(small_build, tmp_path):
    interrupted(tmp_path, 0, signal.SIGINT)
    snakemake(tmp_path, "model", cores=1, **SMALL)
    assert_same_model(tmp_path, small_build)


@pytest.mark.slow
def test_a_build_that_filled_its_disk_finishes_once_there_is_room(small_build, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    build = shlex.join(snakemake_command(tmp_path, "model", cores=1, **SMALL))
    script = f"""
        mount -t tmpfs -o size=5m small disk; cd disk
        if {build} 2> ../full.txt; then exit 1; fi
        cp -r . ../when-full
        mount -o remount,size=200m .
        {build} --rerun-incomplete
        cp -r . ../finished
    """
    subprocess.run([*in_namespace("mount"), "bash", "-ec", script], cwd=disk.parent, check=True)
    assert "No space left on device" in (tmp_path / "full.txt").read_text()
    assert_all_files_are_whole(tmp_path / "when-full")
    assert_same_model(tmp_path / "finished", small_build)
