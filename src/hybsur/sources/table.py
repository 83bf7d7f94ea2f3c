"""The user's table of runs."""

import csv
import difflib
import math
import re
from pathlib import Path
from typing import Any

from hybsur.core.errors import FileError, InputError
from hybsur.core.runs import RunSpec

_REQUIRED = ("name", "q", "chi1z", "chi2z", "path")
_NUMBERS = ("reference_time", "eccentricity", "remnant_mass", "remnant_spin")
_IN_PLANE = (("chi1x", "chi1y"), ("chi2x", "chi2y"))
_OPTIONAL = ("coarse_path", "conjugate", "frame", *_NUMBERS, *_IN_PLANE[0], *_IN_PLANE[1])
_CHOICES: dict[str, dict[str, Any]] = {
    "frame": {"inertial": "inertial", "superrest": "superrest"},
    "conjugate": {"true": True, "false": False, "yes": True, "no": False, "1": True, "0": False},
}


def read_rows(
    path: Path, required: tuple[str, ...], optional: tuple[str, ...] = ()
) -> dict[int, dict[str, str]]:
    """A comma, semicolon or tab separated table, as its filled cells by line number and lower-case column."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines(keepends=True)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it again as 'CSV UTF-8'") from None
    except OSError as error:
        raise FileError(f"cannot read the table {path}: {error.strerror}") from error
    # Titles and comments may stand above the header, which is the first line to name the spins.
    start = next((index for index, line in enumerate(lines) if _is_header(line)), None)
    if start is None:
        raise InputError(f"{path} has no header row: it needs the columns {', '.join(required)}")
    delimiter = max("\t;,", key=lines[start].count)
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
    header = [re.sub(r"[\s-]+", "_", cell.strip().lower()) for cell in next(reader)]
    _check_header(path, header, required, optional)
    rows = {}
    for cells in reader:
        line = start + reader.line_num
        if "".join(cells).lstrip().startswith("#"):
            continue
        if any(cell.strip() for cell in cells[len(header) :]):
            raise InputError(f"{path}, line {line}: there are more cells than columns")
        if any(cell.partition("\n")[2].count(delimiter) >= len(required) - 1 for cell in cells):
            raise InputError(f"{path}: a stray quotation mark joins line {line} to those before it")
        if row := {column: cell.strip() for column, cell in zip(header, cells, strict=False) if cell.strip()}:
            if missing := [column for column in required if column not in row]:
                raise InputError(f"{path}, line {line}: {missing[0]} is empty")
            rows[line] = row
    return rows


def read_points(path: Path) -> list[list[float]]:
    """The (q, chi1z, chi2z) of each row."""
    columns = ("q", "chi1z", "chi2z")
    return [[_number(row, column) for column in columns] for row in read_rows(path, columns).values()]


def local_runs(path: Path, conjugate: bool = False) -> list[RunSpec]:
    """The runs that a table lists. Its paths are relative to its own folder."""
    runs = []
    for line, row in read_rows(path, _REQUIRED, _OPTIONAL).items():
        try:
            runs.append(_spec(row, path.parent, conjugate).heavier_first())
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
    if not runs:
        raise InputError(f"{path} lists no runs")
    return runs


def _is_header(line: str) -> bool:
    return "chi1z" in line.lower() and not line.lstrip().startswith("#")


def _check_header(
    path: Path, header: list[str], required: tuple[str, ...], optional: tuple[str, ...]
) -> None:
    known = (*required, *optional)
    for column in known:
        if header.count(column) > 1 or (column in required and column not in header):
            raise InputError(
                f"{path} needs exactly one column named {column}, with commas, semicolons or tabs between "
                f"columns; its header reads {header}"
            )
    # Other columns are the user's own notes, but a slip in one of our names must not pass as such.
    absent = [column for column in optional if column not in header]
    for column in header:
        if column not in known and (close := difflib.get_close_matches(column, absent, n=1, cutoff=0.88)):
            raise InputError(f"{path} has a column {column}: name it {close[0]}, or something less like that")


def _spec(row: dict[str, str], folder: Path, conjugate: bool) -> RunSpec:
    q, chi1z, chi2z = (_number(row, column) for column in ("q", "chi1z", "chi2z"))
    if not 0.01 <= q <= 100:
        raise InputError(f"q is {row['q']}, but must lie between 0.01 and 100")
    if max(abs(chi1z), abs(chi2z)) >= 1:
        raise InputError(f"the spins are {row['chi1z']} and {row['chi2z']}, but must lie between -1 and 1")
    optional: dict[str, Any] = {column: _number(row, column) for column in _NUMBERS if column in row}
    if spins := [
        [_number(row, column) for column in body if column in row] for body in _IN_PLANE if {*body} & {*row}
    ]:
        optional["in_plane_spin"] = max(math.hypot(*spin) for spin in spins)
    for column, choices in _CHOICES.items():
        if column in row:
            if row[column].lower() not in choices:
                raise InputError(f"{column} is {row[column]!r}, but must be one of {', '.join(choices)}")
            optional[column] = choices[row[column].lower()]
    conjugate = optional.pop("conjugate", conjugate)
    resolutions = {
        resolution: {"path": str((folder / Path(row[column]).expanduser()).resolve()), "conjugate": conjugate}
        for resolution, column in (("fine", "path"), ("coarse", "coarse_path"))
        if column in row
    }
    return RunSpec(row["name"], q, chi1z, chi2z, "local", resolutions=resolutions, **optional)


def _number(row: dict[str, str], column: str) -> float:
    # Only a time can run to thousands, so in any other column a comma is a decimal mark.
    text = row[column].replace("\N{MINUS SIGN}", "-")
    if column == "reference_time" and len(text.partition(",")[2]) == 3:
        raise InputError(f"{column} is {text!r}, which is ambiguous: write it without a comma")
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"{column} is {row[column]!r}, which is not a number")
    return value
