"""The user's table of runs."""

import csv
import math
from pathlib import Path
from typing import Any

from hybsur.core.errors import FileError, InputError
from hybsur.core.runs import RunSpec

_REQUIRED = ("name", "q", "chi1z", "chi2z", "path")
_NUMBERS = ("reference_time", "eccentricity", "remnant_mass", "remnant_spin")
_VELOCITY = ("remnant_vx", "remnant_vy", "remnant_vz")


def read_rows(path: Path, required: tuple[str, ...]) -> dict[int, dict[str, str]]:
    """A comma, semicolon or tab separated table, as its filled cells by line number and lower-case column."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it again as 'CSV UTF-8'") from None
    except OSError as error:
        raise FileError(f"cannot read the table {path}: {error.strerror}") from error
    # Titles and comments may stand above the header, which is the first line to name the spins.
    start = next((index for index, line in enumerate(lines) if _is_header(line)), None)
    if start is None:
        raise InputError(f"{path} has no header row: it needs the columns {', '.join(required)}")
    reader = csv.reader(lines[start:], delimiter=max("\t;,", key=lines[start].count), skipinitialspace=True)
    header = [cell.strip().lower() for cell in next(reader)]
    for column in required:
        if header.count(column) != 1:
            raise InputError(
                f"{path} needs exactly one column named {column}, with commas, semicolons or tabs between "
                f"columns; its header reads {header}"
            )
    rows = {}
    for cells in reader:
        line = start + reader.line_num
        if any(cell.strip() for cell in cells[len(header) :]):
            raise InputError(f"{path}, line {line}: there are more cells than columns")
        row = {column: cell.strip() for column, cell in zip(header, cells, strict=False) if cell.strip()}
        if row and not cells[0].lstrip().startswith("#"):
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
    for line, row in read_rows(path, _REQUIRED).items():
        try:
            runs.append(_spec(row, path.parent, conjugate).heavier_first())
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
    if not runs:
        raise InputError(f"{path} lists no runs")
    return runs


def _is_header(line: str) -> bool:
    return "chi1z" in line.lower() and not line.lstrip().startswith("#")


def _spec(row: dict[str, str], folder: Path, conjugate: bool) -> RunSpec:
    q, chi1z, chi2z = (_number(row, column) for column in ("q", "chi1z", "chi2z"))
    if not 0.01 <= q <= 100:
        raise InputError(f"q is {row['q']}, but must lie between 0.01 and 100")
    if max(abs(chi1z), abs(chi2z)) >= 1:
        raise InputError(f"the spins are {row['chi1z']} and {row['chi2z']}, but must lie between -1 and 1")
    optional: dict[str, Any] = {column: _number(row, column) for column in _NUMBERS if column in row}
    if any(column in row for column in _VELOCITY):
        optional["remnant_velocity"] = [
            _number(row, column) if column in row else 0.0 for column in _VELOCITY
        ]
    frame = row.get("frame", "inertial").lower()
    if frame not in ("inertial", "superrest"):
        raise InputError(f"frame is {row['frame']!r}, but must be inertial or superrest")
    resolutions = {
        resolution: {"path": str((folder / Path(row[column]).expanduser()).resolve()), "conjugate": conjugate}
        for resolution, column in (("fine", "path"), ("coarse", "coarse_path"))
        if column in row
    }
    return RunSpec(row["name"], q, chi1z, chi2z, "local", resolutions=resolutions, frame=frame, **optional)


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
