"""The Snakefile's view of one build: its paths, its runs and the command of each step."""

from __future__ import annotations

import csv
import hashlib
import json
import math
import re
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from snakemake.exceptions import WorkflowError

from hybsur.core.errors import InputError
from hybsur.core.runs import RunSpec, read_table
from hybsur.settings.build import parse_settings
from hybsur.workflow.tracking import code_digest, settings_used

#: Every rule's shell command. A failed step's last words are shown, since they say what to do. If a full disk
#: kept them out of the log, the `echo` fails and says so.
RUN_STEP = (
    "{params.command:q} --settings {params.settings:q} > {log:q} 2>&1"
    ' || {{ echo "exit status $?" >> {log:q}; tail -n 25 {log:q} >&2; exit 1; }}'
)
# Besides its step, a cluster job starts Snakemake twice, perhaps from a slow shared disk.
_JOB_MEGABYTES, _JOB_MINUTES = 300, 2


class Build:
    """``root`` is the folder of the Snakefile, and ``checkpoints`` Snakemake's object of that name."""

    def __init__(self, config: Mapping[str, Any], root: str, checkpoints: Any) -> None:
        try:
            self.settings = parse_settings(config)
        except InputError as error:
            raise WorkflowError(str(error)) from None
        if self.settings.source == "local" and self.settings.runs is None:
            raise WorkflowError("the local source needs a table of runs: add --config runs=PATH/runs.tsv")
        self.root = Path(root)
        self.folder = f"results/{self.settings.name or self.settings.source}"
        self._originals: dict[str, str] = {}
        # Snakemake formats this path, so its braces are doubled.
        self.environment = re.sub(r"([{}])", r"\1\1", str(self.root / "envs" / "hybsur.yaml"))
        self._checkpoints = checkpoints
        with (self.root / "workflow" / "resources.tsv").open() as file:
            self._measured = {row["step"]: row for row in csv.DictReader(file, delimiter="\t")}

    def path(self, name: str) -> str:
        return f"{self.folder}/{name}"

    def log(self, name: str) -> str:
        return self.path(f"logs/{name}.log")

    def given(self, path: str | Path) -> str:
        """A file from outside the build, as a rule's input.

        Snakemake reads braces as wildcards and has no escape for them. So it watches a link to such a
        file, while the step still gets the file's own path.
        """
        if "{" not in (text := str(path)):
            return text
        target = Path(text).absolute()
        if not target.exists():
            raise WorkflowError(f"there is no file {text}")
        link = Path(self.path(f"links/{hashlib.sha256(bytes(target)).hexdigest()[:16]}"))
        link.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            link.symlink_to(target)
        self._originals[str(link)] = text
        return str(link)

    def step(self, step: str, **options: Callable[[Any], Any] | str) -> dict[str, Any]:
        """A rule's ``params``. Named inputs and outputs become the script's options of the same names.

        ``options`` are further options, as text or functions of the wildcards. They, the step's settings
        and its code are tracked, so that a change to any of them reruns it.
        """

        def command(wildcards: Any, input: Any, output: Any) -> list[str]:
            # Taking input and output keeps Snakemake from tracking this, so moving the install reruns nothing.
            words = [sys.executable, str(self.root / "scripts" / f"{step}.py")]
            for name, value in [*input.items(), *output.items()]:
                names = [value] if isinstance(value, str) else value
                if paths := [self._originals.get(path, path) for path in names]:
                    words += [
                        _option(name),
                        *(f"./{path}" if path.startswith("-") else path for path in paths),
                    ]
            return words + [
                f"{_option(name)}={v(wildcards) if callable(v) else v}" for name, v in options.items()
            ]

        text = json.dumps(
            self.settings.model_dump(mode="json", include={*settings_used(step)}), sort_keys=True
        )
        # A function, or Snakemake would read the braces in the JSON as wildcards.
        return {"command": command, "settings": lambda wildcards: text, "code": code_digest(step), **options}

    def download(self, step: str, **options: Callable[[Any], Any] | str) -> dict[str, Any]:
        """As :meth:`step`, but with nothing tracked: the rule adds what identifies the file."""
        params = self.step(step, **options)
        # Taking output keeps Snakemake from tracking the settings.
        return {
            "command": params["command"],
            "settings": lambda wildcards, output: params["settings"](wildcards),
        }

    def resources(self, step: str) -> dict[str, Any]:
        """Memory (MB) and run time (minutes) from ``workflow/resources.tsv``, with room, doubling on each retry."""
        row = self._measured[step]

        def expected(column: str) -> float:
            per_run = float(row[f"{column}_per_run"])
            return float(row[column]) + (per_run * len(self.runs("train")) if per_run else 0)

        def memory(wildcards: Any, attempt: int) -> int:
            return 100 * math.ceil((_JOB_MEGABYTES + 1.5 * expected("megabytes")) / 100) * 2 ** (attempt - 1)

        def runtime(wildcards: Any, attempt: int) -> int:
            return math.ceil(_JOB_MINUTES + 3 * expected("seconds") / 60) * 2 ** (attempt - 1)

        # HTCondor's plug-in reads a resource of its own in place of mem_mb.
        return {"mem_mb": memory, "htcondor_request_mem_mb": memory, "runtime": runtime}

    def listing_inputs(self) -> dict[str, str]:
        """The files from which the table of runs is made."""
        settings, config = self.settings, self.root / "config"
        inputs = {
            "local": {"table": str(settings.runs)},
            "sxs": {"selection": self.path("sxs/selection.json")},
            "frozen": {"table": str(config / "greedy_points.tsv")},
            "paper": {"table": str(config / "paper_runs.tsv")},
            "greedy": {"greedy": self.path("greedy.h5")},
            "random": {},
        }[settings.demo.points if settings.source == "demo" else settings.source]
        if settings.validation_runs:
            inputs["validation_table"] = settings.validation_runs
        return {name: self.given(path) for name, path in inputs.items()}

    def runs(self, *roles: str, resolution: str = "fine") -> list[RunSpec]:
        """The runs with these roles that have this resolution. Waits for the checkpoint."""
        return [run for run in self._table().values() if run.role in roles and resolution in run.resolutions]

    def spec(self, wildcards: Any) -> RunSpec:
        try:
            return self._table()[wildcards.run]
        except KeyError:
            raise WorkflowError(f"{self.path('runs.json')} has no run {wildcards.run}") from None

    def spec_json(self, wildcards: Any) -> str:
        return self.spec(wildcards).to_json()

    def run_file(self, run: RunSpec, resolution: str = "fine") -> str:
        return self.path(f"runs/{run.source}/{run.key}.{resolution}.h5")

    def run_files(self, *roles: str, resolution: str = "fine") -> Callable[[Any], list[str]]:
        return lambda _: [self.run_file(run, resolution) for run in self.runs(*roles, resolution=resolution)]

    def per_run(self, pattern: str, *roles: str) -> Callable[[Any], list[str]]:
        """An input function: ``pattern``, with each run's key in place of ``{run}``."""
        return lambda _: [self.path(pattern.format(run=run.key)) for run in self.runs(*roles)]

    def after_listing(self, wildcards: Any) -> list[str]:
        """An input function that waits for the table of runs without depending on its other rows."""
        self._table()
        return []

    def _table(self) -> dict[str, RunSpec]:
        path = Path(self._checkpoints.list_runs.get().output[0])
        return _read_table(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=1)
def _read_table(path: Path, modified: int) -> dict[str, RunSpec]:
    return {run.key: run for run in read_table(path)}


def _option(name: str) -> str:
    return "--" + name.replace("_", "-")
