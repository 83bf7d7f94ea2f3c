"""Run a command in the checkout's own environment, `.venv`, after installing the pinned dependencies there.

Usage: python envs/run.py COMMAND [ARGUMENTS], where COMMAND is snakemake, hybsur, pytest, python and so on.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROGRAMS = ROOT / ".venv" / "bin"
DEVELOPMENT_COMMANDS = {"mypy", "pytest", "ruff", "snakefmt"}


def install(requirements: Path) -> None:
    stamp = PROGRAMS.parent / f"{requirements.stem}.sha256"
    digest = hashlib.sha256(requirements.read_bytes() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == digest:
        return
    pins = requirements.read_text().splitlines()
    if not shutil.which("c++"):  # gwsurrogate has no wheels, and the tests that need it skip without it
        pins = [pin for pin in pins if not pin.startswith("gwsurrogate==")]
    python = str(PROGRAMS / "python")
    if not (PROGRAMS / "uv").exists():
        venv.create(PROGRAMS.parent, with_pip=True, symlinks=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "uv==0.14.0"], check=True)
    # Without bytecode, each of a build's hundreds of jobs would compile its imports again.
    command = [PROGRAMS / "uv", "pip", "install", "--python", python, "--compile-bytecode", "--no-deps"]
    subprocess.run([*command, "-r", "-", "-e", ROOT], input="\n".join(pins), text=True, check=True)
    stamp.write_text(digest)


def main(command: list[str]) -> None:
    if not command:
        sys.exit(__doc__)
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("hybsur needs Python 3.11 or later")
    name = "requirements-dev.txt" if command[0] in DEVELOPMENT_COMMANDS else "requirements.txt"
    try:
        install(ROOT / "envs" / name)
        os.environ["PATH"] = f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"
        os.execvp(command[0], command)
    except subprocess.CalledProcessError:
        sys.exit("installing the dependencies failed, for the reason above")
    except FileNotFoundError:
        sys.exit(f"there is no command {command[0]}")


if __name__ == "__main__":
    main(sys.argv[1:])
