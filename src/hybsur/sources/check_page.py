"""One page that lists every run with its checks."""

from html import escape
from typing import Any

from hybsur.core.pages import page, table

_CHECKS = ("data", "length", "eccentricity", "in_plane_spin", "asymmetry", "glitch", "cost", "merger_offset")


def faults(reports: list[dict[str, Any]], status: str) -> list[str]:
    """The messages of all findings with this status."""
    return [item["detail"] for report in reports for item in report["findings"] if item["status"] == status]


def check_page(reports: list[dict[str, Any]], stand_in: bool) -> str:
    rows = []
    for report in reports:
        run = report["run"]
        by_check = {
            item["check"]: item["detail"] if item["status"] == "passed" else item["status"].upper()
            for item in report["findings"]
        }
        parameters = [f"{run[name]:.4f}" for name in ("q", "chi1z", "chi2z")]
        rows.append([run["name"], *parameters, *(by_check.get(check, "") for check in _CHECKS)])
    sections = [
        f"<h2>{title}</h2><ul>{''.join(f'<li>{escape(message)}</li>' for message in messages)}</ul>"
        for title, status in (("Refused", "refused"), ("Warnings", "warning"))
        if (messages := faults(reports, status))
    ]
    header = ["run", "q", "chi1z", "chi2z", *(check.replace("_", " ") for check in _CHECKS)]
    note = "<p>An empty cell is a check that the run's data did not allow.</p>"
    return page(
        "Runs and their checks", [*sections, "<h2>All runs</h2>", note, table(header, rows)], stand_in
    )
