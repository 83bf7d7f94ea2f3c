"""Settings of the SXS source."""

from typing import Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from hybsur.settings.base import Section

_PAPER_LONG_RUNS = tuple(f"SXS:BBH:{number:04d}" for number in (*range(1412, 1419), 204, 206))


class DownloadSettings(Section):
    cache: str | None = None
    """An `sxs` cache folder, which is read before any download and never written. The default is that of `sxs`."""
    offline: bool = False
    """Use only the cache, and open no connection."""
    timeout: PositiveFloat = 15.0
    """Give up an attempt that receives less than 64 kB in this many seconds."""
    attempts: PositiveInt = 3
    """How often each file is tried."""
    wait: NonNegativeFloat = 2.0
    """Seconds before the second attempt, doubling after that. A server may ask for longer, up to two minutes."""


class SxsSettings(Section):
    tag: str = Field(default="v3.0.0", pattern=r"^v\d+(\.\d+)*$")
    """The catalog release."""
    catalog_url: str | None = Field(default=None, pattern=r"^https?://")
    """The address of a mirror's `simulations.json`, to be used in place of that release."""
    selection: Literal["paper", "greedy", "all"] | tuple[str, ...] = "paper"
    """The training runs: the paper's, a greedy choice among the usable runs, all of those, or a list of names."""
    max_eccentricity: PositiveFloat = 2e-3
    """A catalog run counts as quasi-circular up to this reference eccentricity."""
    max_in_plane_spin: PositiveFloat = 1e-3
    """A catalog run counts as aligned up to this spin in the orbital plane."""
    min_length: PositiveFloat = 2900.0
    """The least time (M) from the start of the matching window to the merger, for `greedy` and `all`."""
    duplicate_distance: NonNegativeFloat = 0.01
    """Of runs this close in ln q and in both spins, `greedy`, `all` and the extrapolation study use only one."""
    long_runs: tuple[str, ...] = _PAPER_LONG_RUNS
    """The runs for the study of hybridization errors, where they lie in range. They are never trained on."""
    extrapolation_runs: NonNegativeInt | None = None
    """Use only so many runs for the study of extrapolation, the furthest outside the range first."""
    memory: Literal["remove", "keep"] = "remove"
    """What to do with the memory that SXS adds, also in local RPDMB files. The paper's data had none."""
    download: DownloadSettings = DownloadSettings()
