"""The results of checks on a run, worded so that each names the run, the mode and the remedy."""

from dataclasses import dataclass, replace
from typing import Literal

from hybsur.core.errors import InputError
from hybsur.core.modes import mode_label
from hybsur.core.runs import Run
from hybsur.core.types import Mode

_REFUSALS_SHOWN = 10


@dataclass(frozen=True)
class Finding:
    """``detail`` is the measured value of a check that passed, and otherwise the whole message."""

    check: str
    status: Literal["passed", "warning", "refused"]
    detail: str

    def as_warning(self) -> "Finding":
        return replace(self, status="warning")


def refusal(run: Run, check: str, mode: Mode, problem: str, remedy: str) -> Finding:
    where = f"run {run.spec.name}, mode {mode_label(mode)}"
    return Finding(
        check, "refused", f"{where}: {problem}. Remedy: {remedy}, or list the run under `exclude`."
    )


def quality(
    run: Run, check: str, mode: Mode, what: str, value: float, limit: float, remedy: str = ""
) -> Finding:
    """Compare a measure with the setting ``checks.max_<check>``. The paper's own runs only warn."""
    if value <= limit:
        return Finding(check, "passed", f"{value:.1e}")
    problem = f"{what} is {value:.1e}, above the limit of {limit:.1e}"
    remedies = filter(None, [remedy, f"raise `checks.max_{check}` if that is acceptable"])
    finding = refusal(run, check, mode, problem, ", ".join(remedies))
    return finding.as_warning() if run.spec.trusted else finding


def stop_if_refused(refusals: list[str], hint: str = "") -> None:
    """Raise one error for the messages of all refusals, if there are any."""
    if refusals:
        count = f"{len(refusals)} check{'s' * (len(refusals) > 1)} failed"
        raise InputError("\n".join([count + hint, *refusals[:_REFUSALS_SHOWN]]))
