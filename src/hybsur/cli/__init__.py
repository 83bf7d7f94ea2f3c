"""The ``hybsur`` command."""

from __future__ import annotations

import argparse
import os
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import hybsur
from hybsur.cli import run, waveform


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"hybsur: error: {message} (see {self.prog} --help)\n")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return 0 if it worked and 1 if not. Wrong usage exits with 2."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    # Warnings wait until the command has worked, so that an error stands alone.
    with warnings.catch_warnings(record=True) as caught:
        try:
            if arguments[:1] == ["run"] and not {"-h", "--help"} & set(arguments):
                run.hand_over(arguments[1:])
            options = make_parser().parse_args(arguments)
            options.command(options)
            sys.stdout.flush()
        except hybsur.HybsurError as error:
            _say("error", str(error).replace("extrapolate=True", "--extrapolate"))
            return 1
        except BrokenPipeError:  # the reader, such as head, has had enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    for warning in caught:
        _say("warning", warning.message)
    return 0


def make_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="hybsur", description="Build surrogate models of black-hole waveforms, and use them."
    )
    parser.add_argument("--version", action="version", version=f"hybsur {hybsur.__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND", title="commands")

    def add(name: str, summary: str, details: str = "") -> argparse.ArgumentParser:
        description = f"{summary[0].upper()}{summary[1:]}.\n\n{details}"
        layout = argparse.RawDescriptionHelpFormatter
        command = commands.add_parser(name, help=summary, description=description, formatter_class=layout)
        if name != "run":
            command.add_argument("model", type=Path, help="a model file: ours, gwsurrogate's or LAL's")
        return command

    add(
        "run", "build a model in this folder", run.usage()
    ).usage = "hybsur run [TARGET ...] [SNAKEMAKE OPTIONS]"
    add("info", "show a model's origin, range, modes and measured accuracy").set_defaults(command=_info)
    waveform.add_options(add("waveform", "write or plot one waveform", waveform.EXAMPLES))
    export = add(
        "export",
        "write a model in another tool's format",
        "gwsurrogate and LAL fix the file's name, so its true origin is recorded inside.\n"
        "An existing file is never replaced.",
    )
    export.add_argument(
        "--format",
        required=True,
        choices=("lal", "gwsurrogate", "hybsur"),
        help="hybsur saves a model of the other two in our compact form",
    )
    export.add_argument("--output", required=True, type=Path, metavar="FOLDER", help="made if it is missing")
    export.set_defaults(command=_export)
    return parser


def _info(options: argparse.Namespace) -> None:
    warnings.simplefilter("ignore", hybsur.StandInWarning)  # the origin line says it
    lines = hybsur.load(options.model).info()
    width = max(map(len, lines)) + 1
    print("\n".join(f"{name + ':':{width}} {value}" for name, value in lines.items()))


def _export(options: argparse.Namespace) -> None:
    from hybsur.exchange.exporting import export_model, read_origin

    path = export_model(options.model, options.format, options.output)
    print(f"Wrote {path}")
    if options.format != "hybsur":
        print(read_origin(path))


def _say(kind: str, message: object) -> None:
    print(f"hybsur: {kind}: {' '.join(str(message).splitlines())}", file=sys.stderr)
