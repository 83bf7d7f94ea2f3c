"""Drawing a set of figures in one style, with an index that says which were left out and why."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any

import matplotlib
from cycler import cycler
from matplotlib.figure import Figure

from hybsur.core import storage

#: Okabe and Ito's palette, which survives colour blindness.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY, YELLOW = COLOURS = (
    "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#B8A800",
)  # fmt: skip
#: Figure widths in inches, for a two-column journal.
COLUMN, PAGE = 3.4, 7.0
_STYLE: Any = {
    "font.family": "STIXGeneral",
    "mathtext.fontset": "stix",
    "font.size": 9,
    "axes.titlesize": 9,
    "legend.fontsize": 7.5,
    "legend.frameon": False,
    "lines.linewidth": 1.1,
    "axes.prop_cycle": cycler(color=COLOURS),
    "xtick.direction": "in",
    "ytick.direction": "in",
    "xtick.top": True,
    "ytick.right": True,
    "pdf.fonttype": 42,
    "savefig.dpi": 200,
}


class MissingData(Exception):
    """Raised by a drawing function, with the reason, when the build lacks what its figure shows."""


@dataclass(frozen=True)
class Entry:
    """``name`` is the files' stem, such as ``figure_06``. ``paper`` says what the paper's version shows."""

    name: str
    caption: str
    paper: str
    draw: Callable[[Any], Figure]


def new_figure(
    width: float, height: float, rows: int = 1, columns: int = 1, **options: Any
) -> tuple[Figure, Any]:
    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, figure.subplots(rows, columns, **options)


def plain(text: str) -> str:
    """A user's text, such as a run's name, made safe from Matplotlib's mathematics."""
    return text.replace("$", r"\$")


def draw_gallery(entries: Iterable[Entry], data: Any, folder: Path, provenance: storage.Provenance) -> None:
    """Write each ``entry.draw(data)`` as PDF and PNG, and ``index.json``."""
    index = []
    with matplotlib.rc_context(_STYLE):
        for entry in entries:
            record = {"name": entry.name, "caption": entry.caption, "paper": entry.paper}
            try:
                _save(entry.draw(data), folder / entry.name, provenance.stand_in)
            except MissingData as reason:
                record["left_out"] = str(reason)
                print(f"{entry.name} is left out: {reason}")
            index.append(record)
    storage.write_json(folder / "index.json", {"figures": index}, provenance)


def _save(figure: Figure, stem: Path, stand_in: bool) -> None:
    if stand_in:
        figure.suptitle(storage.STAND_IN_NOTICE, x=0.99, ha="right", fontsize=7, color=RED, style="italic")
    for suffix, metadata in (("pdf", {"CreationDate": None}), ("png", {})):
        image = BytesIO()
        figure.savefig(image, format=suffix, metadata=metadata)
        storage.write_bytes(stem.with_suffix(f".{suffix}"), image.getbuffer())
