"""The whole configuration, and its validation."""

from __future__ import annotations

import difflib
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field, ValidationError, field_validator, model_validator

from hybsur.core.errors import InputError
from hybsur.core.modes import DOMINANT, MODES, mode_label
from hybsur.settings.base import Section
from hybsur.settings.regression import RegressionSettings
from hybsur.settings.ringdown import RingdownSettings
from hybsur.settings.sources import (
    CheckSettings,
    DemoSettings,
    GreedySettings,
    RangeSettings,
    StandInSettings,
)
from hybsur.settings.surrogate import (
    BasisSettings,
    GridSettings,
    HybridSettings,
    InspiralSettings,
    ValidationSettings,
)
from hybsur.settings.sxs import SxsSettings


class Settings(Section):
    source: Literal["demo", "local", "sxs"] = "demo"
    """Where the training runs come from."""
    name: str | None = Field(default=None, pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$")
    """The build is written to `results/<name>`. The default is the name of the source."""
    seed: int = Field(default=0, ge=0)
    """Seeds the stand-ins, the greedy search, the folds and the fits' restarts."""
    runs: str | None = None
    """The table of training runs, for the `local` source."""
    validation_runs: str | None = None
    """A table of runs that only validate the model, for any source."""
    conjugate: bool = False
    """Conjugate the modes of the runs in `runs`, for codes in which (2,2) goes as exp(+2i phi). A column can override it."""
    exclude: tuple[str, ...] = ()
    """Names of runs to leave out."""
    stand_in: bool = False
    """Label the runs of a `local` or `sxs` source as stand-ins. The demo's always are."""
    modes: tuple[tuple[int, int], ...] | None = None
    """The modes to model, as `[l, m]` with m >= 0. The default is those of the paper's 11 that all runs have."""

    range: RangeSettings = RangeSettings()
    demo: DemoSettings = DemoSettings()
    stand_ins: StandInSettings = StandInSettings()
    sxs: SxsSettings = SxsSettings()
    greedy: GreedySettings = GreedySettings()
    checks: CheckSettings = CheckSettings()
    inspiral: InspiralSettings = InspiralSettings()
    hybrid: HybridSettings = HybridSettings()
    grid: GridSettings = GridSettings()
    basis: BasisSettings = BasisSettings()
    regression: RegressionSettings = RegressionSettings(
        constant_bounds=(1e-2, 1e5),
        noise_bounds=(1e-13, 1.0),
        length_bounds=(0.01, 100.0),
        restarts=1,
        exchange_symmetry=True,
    )
    validation: ValidationSettings = ValidationSettings()
    ringdown: RingdownSettings = RingdownSettings()

    @field_validator("exclude", mode="before")
    @classmethod
    def _one_name_or_many(cls, names: Any) -> Any:
        return [names] if isinstance(names, str | int | float) else names

    @field_validator("modes")
    @classmethod
    def _known_modes(cls, modes: tuple[tuple[int, int], ...] | None) -> Any:
        if modes is not None and (DOMINANT not in modes or not set(modes) <= set(MODES)):
            raise ValueError(f"must include (2,2), and only modes from {mode_label(*MODES)}")
        return modes

    @model_validator(mode="after")
    def _runs_are_used(self) -> Settings:
        if self.runs is not None and self.source != "local":
            raise ValueError("`runs` needs `source: local`: add --configfile config/local.yaml")
        return self


def parse_settings(config: Mapping[str, Any]) -> Settings:
    """Validate a configuration. Keys that it omits or leaves empty take their defaults, at every depth."""
    defaults = Settings().model_dump()
    try:
        return Settings.model_validate(merged(defaults, config))
    except ValidationError as error:
        problems = "; ".join(_describe(problem, defaults) for problem in error.errors())
        raise InputError(f"invalid settings: {problems}") from None


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    result = dict(base)
    for key, value in changes.items():
        if isinstance(value, Mapping) and isinstance(base.get(key), Mapping):
            result[key] = merged(base[key], value)
        elif value is not None or key not in base:
            result[key] = value
    return result


def _describe(problem: Mapping[str, Any], defaults: Mapping[str, Any]) -> str:
    place = ".".join(map(str, problem["loc"]))
    if problem["type"] != "extra_forbidden":
        message = problem["msg"].removeprefix("Value error, ")
        return f"{place} = {problem['input']!r}: {message}" if place else message
    for key in problem["loc"][:-1]:
        defaults = defaults[key]
    close = difflib.get_close_matches(str(problem["loc"][-1]).lower(), list(defaults), n=1)
    return f"{place} is not a setting" + (f" (did you mean {close[0]}?)" if close else "")
