"""What the figures are drawn from, and how they name it."""

from dataclasses import dataclass
from typing import Any

from matplotlib.ticker import NullFormatter, ScalarFormatter

from hybsur.core.binary import Binary
from hybsur.core.runs import RunSpec
from hybsur.core.storage import Artifact
from hybsur.figures.gallery import MissingData
from hybsur.validation.scores import Score


@dataclass(frozen=True)
class Results:
    runs: list[RunSpec]
    greedy: Artifact | None
    illustration: Artifact
    studies: dict[str, list[Score]]
    cost: dict[str, Any]

    def having(self, key: str, *studies: str, otherwise: str) -> list[Score]:
        """The scores of these studies in which a result is not empty. Without any, the figure is left out."""
        found = [s for study in studies for s in self.studies.get(study, []) if len(s.results.get(key, []))]
        if not found:
            raise MissingData(otherwise)
        return found


def data_name(stand_in: bool) -> str:
    return "stand-in" if stand_in else "NR"


def parameters(binary: Binary) -> str:
    q, chi1z, chi2z = (round(value, 2) + 0.0 for value in binary)
    return rf"$q={q:g},\ \chi_{{1z}}={chi1z:g},\ \chi_{{2z}}={chi2z:g}$"


def mass_axes(axes: Any, label: str = "Mismatch, detector noise") -> None:
    axes.set(xscale="log", yscale="log", xlabel=r"Total mass ($M_\odot$)", ylabel=label)
    low, high = axes.get_xlim()
    ticks = (2, 5, 10, 20, 50, 100, 300) if high > 8 * low else (30, 50, 70, 100, 150, 200, 250, 300)
    axes.set_xticks([mass for mass in ticks if low <= mass <= high])
    axes.xaxis.set(major_formatter=ScalarFormatter(), minor_formatter=NullFormatter())
