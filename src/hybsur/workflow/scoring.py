"""How scoring is shared out among jobs, as the Snakefile's input functions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from hybsur.core.runs import RunSpec
from hybsur.workflow.build import Build

_UNSEEN = ("test", "long", "extrapolation")
_BATCH = 20  # runs a job: enough to hide an interpreter's start


@dataclass(frozen=True)
class Scoring:
    build: Build

    def scores(self, wildcards: Any) -> list[str]:
        """Every file of scores."""
        training, unseen = len(self.build.runs("train")), len(self.build.runs(*_UNSEEN))
        jobs = {
            "held_out": range(min(self.build.settings.validation.folds, training)),
            "baselines": range(-(-training // _BATCH)),
            "unseen": range(-(-unseen // _BATCH)),
        }
        return [
            self.build.path(f"validation/{kind}/{k}.h5") for kind, numbers in jobs.items() for k in numbers
        ]

    def baseline_inputs(self) -> dict[str, Callable[[Any], list[str]]]:
        return {
            "hybrids": self._hybrids(("train",), "train"),
            "fine": self._runs(("train",), "fine", having="coarse"),
            "coarse": self._runs(("train",), "coarse", having="coarse"),
        }

    def unseen_inputs(self) -> dict[str, Callable[[Any], list[str]]]:
        return {
            "hybrids": self._hybrids(_UNSEEN, "test"),
            "runs": self._runs(_UNSEEN, "fine", having="fine"),
            "coarse": self._runs(_UNSEEN, "coarse", having="coarse"),
        }

    def illustration_inputs(self) -> dict[str, Callable[[Any], str]]:
        """The files of the training run in which the higher modes and the spins matter most."""

        def run() -> RunSpec:
            return max(self.build.runs("train"), key=lambda run: (round(run.q), run.chi1z, run.chi2z))

        return {
            "run": lambda _: self.build.run_file(run()),
            "inspiral": lambda _: self.build.path(f"inspirals/{run().key}.h5"),
            "joined": lambda _: self.build.path(f"hybrids/{run().key}.h5"),
        }

    def _batch(self, roles: tuple[str, ...], wildcards: Any) -> list[RunSpec]:
        return self.build.runs(*roles)[int(wildcards.batch) * _BATCH :][:_BATCH]

    def _hybrids(self, roles: tuple[str, ...], role: str) -> Callable[[Any], list[str]]:
        return lambda wildcards: [
            self.build.path(f"hybrids/{run.key}.h5")
            for run in self._batch(roles, wildcards)
            if run.role == role
        ]

    def _runs(self, roles: tuple[str, ...], resolution: str, having: str) -> Callable[[Any], list[str]]:
        return lambda wildcards: [
            self.build.run_file(run, resolution)
            for run in self._batch(roles, wildcards)
            if having in run.resolutions
        ]
