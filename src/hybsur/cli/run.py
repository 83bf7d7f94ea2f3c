"""``hybsur run``: Snakemake on the packaged workflow."""

import os
import sys
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NoReturn

from hybsur.core.errors import InputError

_PACKAGE = Path(__file__).parents[1]
#: A wheel holds a copy of the workflow. An editable install uses the checkout's.
PIPELINE = _PACKAGE / "_pipeline" if (_PACKAGE / "_pipeline" / "Snakefile").is_file() else _PACKAGE.parents[1]
_CONFIG_OPTIONS = ("--configfile", "--configfiles")
_PROFILE_OPTIONS = ("--profile", "--workflow-profile")


def bundled_configs() -> dict[str, Path]:
    return {path.stem: path for path in sorted(PIPELINE.glob("config/*.yaml"))}


def bundled_profiles() -> dict[str, Path]:
    return {path.name: path for path in sorted(PIPELINE.glob("workflow/profiles/*")) if path.is_dir()}


def usage() -> str:
    return f"""\
Every argument goes to Snakemake (see snakemake --help). Results go to results/NAME/.

targets:
  model, ringdown, validate, figures, all, benchmark

what is bundled can be chosen by name, as well as your own by path:
  --configfile NAME   {", ".join(bundled_configs())}
  --profile NAME      {", ".join(bundled_profiles())}

examples:
  hybsur run --cores all --configfile smoke
  hybsur run model --cores all --configfile local --config runs=my/runs.tsv
  hybsur run --configfile sxs --profile slurm
  hybsur run --dry-run"""


def hand_over(arguments: Sequence[str]) -> NoReturn:
    """Become Snakemake, so that signals and the exit code need no passing on."""
    if find_spec("snakemake") is None:
        raise InputError("building a model needs the pipeline extra: install hybsur[pipeline]")
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *snakemake_arguments(arguments)])


def snakemake_arguments(arguments: Sequence[str]) -> list[str]:
    """The user's arguments, with our Snakefile, and with the paths of the bundled files that they name."""
    snakefile = ["--snakefile", str(PIPELINE / "Snakefile")]
    result, option = [*snakefile], ""
    for argument in arguments:
        if argument.startswith("-"):
            option, equals, value = argument.partition("=")
            if not equals or option not in _CONFIG_OPTIONS + _PROFILE_OPTIONS:
                result.append(argument)
                continue
            result.append(option)
            argument = value
        if option in _PROFILE_OPTIONS:
            result.append(_find(argument, bundled_profiles()) or argument)  # Snakemake has places of its own
            option = ""
        elif option not in _CONFIG_OPTIONS:
            result.append(argument)
        elif found := argument if Path(argument).is_file() else _find(argument, bundled_configs()):
            result.append(found)
        elif result[-1] == option or argument.endswith((".yaml", ".yml")):
            raise InputError(
                f"there is no config file {argument}; the bundled ones are {', '.join(bundled_configs())}"
            )
        else:  # a target, which Snakemake would take for one more file unless an option came between
            result += [*snakefile, argument]
            option = ""
    return result


def _find(name: str, bundled: Mapping[str, Path]) -> str | None:
    """A bundled file by its name, or by its path in a checkout if the user has nothing at that path."""
    if name in bundled:
        return str(bundled[name])
    return str(PIPELINE / name) if PIPELINE / name in bundled.values() and not Path(name).exists() else None
