"""Running a step from the command line.

A step is a function whose signature declares all that it needs. Its first argument is a :class:`Job`.
Its other positional arguments become options: paths named ``output...`` are written, and all other
paths are inputs. Its keyword-only arguments are the top-level settings of the same names, so it cannot
read a setting that the workflow does not track.
"""

from __future__ import annotations

import argparse
import gc
import inspect
import json
import resource
import sys
import time
import typing
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml
from threadpoolctl import threadpool_limits

from hybsur.core import storage
from hybsur.core.errors import FileError, HybsurError, InputError
from hybsur.core.runs import RunSpec
from hybsur.settings.build import merged, parse_settings


@dataclass
class Job:
    """Writes a step's outputs with their provenance."""

    provenance: storage.Provenance

    def mark_stand_in(self, stand_in: bool) -> None:
        """Label the outputs as stand-ins even if no input is."""
        self.provenance = replace(self.provenance, stand_in=self.provenance.stand_in or stand_in)

    def write(self, path: Path, artifact: storage.Artifact) -> None:
        storage.write(path, replace(artifact, provenance=self.provenance))

    def write_json(self, path: Path, content: dict[str, Any]) -> None:
        storage.write_json(path, content, self.provenance)


def run_step(step: Callable[..., None], arguments: Sequence[str] | None = None) -> None:
    """Parse the command line and call ``step``. A :class:`HybsurError` becomes one line and exit code 1."""
    started = time.perf_counter()
    options = vars(_parser(step).parse_args(arguments))
    # Every step is serial. Threaded sums would make its last bits depend on the machine's cores.
    threadpool_limits(1)
    try:
        call_step(step, _configuration(options.pop("configfile"), options.pop("settings")), **options)
    except HybsurError as error:
        sys.exit(f"error: {error}")
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )
    print(
        f"{step.__name__} took {time.perf_counter() - started:.1f} s ({time.process_time():.1f} s CPU) and {megabytes:.0f} MB"
    )
    gc.freeze()  # spares the collection at exit, which is a tenth of a short job


def call_step(step: Callable[..., None], config: dict[str, Any], **options: Any) -> None:
    settings = parse_settings(config)
    used = inspect.getfullargspec(step).kwonlyargs
    given = [value for name, value in options.items() if not name.startswith("output")]
    inputs = [
        item
        for value in given
        for item in (value if isinstance(value, list) else [value])
        if isinstance(item, Path)
    ]
    if missing := [path for path in inputs if not path.is_file()]:
        raise FileError(f"there is no file {missing[0]}")
    provenance = storage.Provenance(
        step=step.__name__,
        settings=settings.model_dump(mode="json", include=set(used)),
        seed=settings.seed if "seed" in used else None,
        inputs={str(path): storage.file_digest(path) for path in inputs},
        stand_in=any(map(storage.is_stand_in, inputs))
        or any(isinstance(v, RunSpec) and v.stand_in for v in given),
    )
    step(Job(provenance), **options, **{name: getattr(settings, name) for name in used})


def _parser(step: Callable[..., None]) -> argparse.ArgumentParser:
    used = ", ".join(inspect.getfullargspec(step).kwonlyargs) or "none"
    parser = argparse.ArgumentParser(
        description=inspect.getdoc(step),
        epilog=f"Settings used: {used}.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    hints = typing.get_type_hints(step)
    for name, parameter in list(inspect.signature(step).parameters.items())[1:]:
        if parameter.kind is parameter.KEYWORD_ONLY:
            continue
        hint, option = hints[name], "--" + name.replace("_", "-")
        required = parameter.default is parameter.empty
        if hint == list[Path]:
            parser.add_argument(option, type=Path, nargs="*", default=[], metavar="FILE")
        elif hint in (Path, Path | None):
            parser.add_argument(option, type=Path, required=required, metavar="FILE")
        elif hint is RunSpec:
            parser.add_argument(
                option, type=RunSpec.from_json, required=True, help="a row of runs.json, as JSON"
            )
        elif typing.get_origin(hint) is typing.Literal:
            parser.add_argument(
                option, choices=typing.get_args(hint), required=required, default=parameter.default
            )
        else:
            kind = next(iter(typing.get_args(hint)), hint)
            parser.add_argument(option, type=kind, required=required, default=parameter.default)
    parser.add_argument("--configfile", type=Path, nargs="*", default=[], help="YAML files of settings")
    parser.add_argument(
        "--settings", type=json.loads, default={}, help="settings as JSON, applied over those"
    )
    return parser


def _configuration(files: list[Path], overrides: dict[str, Any]) -> dict[str, Any]:
    config: dict[str, Any] = {}
    for path in files:
        try:
            content = yaml.safe_load(path.read_bytes()) or {}
        except (OSError, yaml.YAMLError) as error:
            raise InputError(f"cannot read the settings in {path}: {error}") from error
        if not isinstance(content, dict):
            raise InputError(f"{path} must hold `key: value` settings")
        config = merged(config, content)
    return merged(config, overrides)
