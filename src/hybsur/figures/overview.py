"""The report's page of results: what the model was trained on, where it holds, and how it compares."""

from base64 import b64encode
from collections import Counter
from html import escape
from pathlib import Path
from typing import Any

from hybsur.core import storage
from hybsur.core.pages import page, table
from hybsur.core.runs import RunSpec

_STATISTICS = ("median", "95th percentile", "worst")
#: Each study's title, and what the paper found (its sections VII.1 to VII.3).
_STUDIES = {
    "held_out": ("Held-out runs", "95th percentile under 3e-4 at every mass"),
    "test": ("Fresh runs", "not in the paper"),
    "resolution": ("Resolution error of the training runs", "above the surrogate's error"),
    "eob": ("SEOBNRv4HM", "about 100 times the surrogate's error"),
    "long": ("Validation runs in range", "under 1e-4 above 30 solar masses, up to 1e-2 below"),
    "validation_resolution": ("Resolution error of the validation runs", "like the surrogate's error"),
    "extrapolation": ("Runs outside the range", "at most about 4e-4"),
}


def overview(
    info: dict[str, str],
    runs: list[RunSpec],
    summary: dict[str, Any],
    ringdown: dict[str, Any],
    galleries: dict[str, Path],
    stand_in: bool,
) -> str:
    held_out = summary["held_out"]
    sections = [
        _section("The waveform model", table(["", ""], info.items())),
        _section("Its runs", table(["role", "source", "runs"], _run_counts(runs))),
        _section("Mismatches, beside the paper's", _studies(summary)),
        _section("Held-out mismatches by total mass", _statistics("solar masses", held_out["by mass"])),
        _section(
            "Held-out errors by mode (equation 18, under one time shift and rotation)", _modes(held_out)
        ),
        _section("The worst held-out runs", _worst(held_out["worst runs"])),
    ]
    if estimate := held_out.get("error estimate"):
        rows = [(name, f"{value:.2f}") for name, value in estimate.items()]
        sections.append(_section("The error estimate, on held-out runs", table(["", ""], rows)))
    sections += [_section(item["title"], table(item["header"], item["rows"])) for item in ringdown["tables"]]
    sections += [_section(title, _gallery(folder)) for title, folder in galleries.items()]
    return page("Results of the build", sections, stand_in)


def _section(title: str, html: str) -> str:
    return f"<h2>{escape(title)}</h2>\n{html}"


def _run_counts(runs: list[RunSpec]) -> list[list[str]]:
    counts = Counter((run.role, storage.STAND_IN_NOTICE if run.stand_in else run.source) for run in runs)
    return [[*kind, str(count)] for kind, count in counts.items()]


def _studies(summary: dict[str, Any]) -> str:
    rows = []
    for study, (title, paper) in _STUDIES.items():
        if found := summary.get(study):
            highest = max((row["95th percentile"] for row in found["by mass"].values()), default=None)
            runs = (
                f"{found['runs']} ({found['stand-in runs']} stand-ins)"
                if found["stand-in runs"]
                else str(found["runs"])
            )
            flat = [f"{found['flat'][name]:.1e}" for name in _STATISTICS]
            rows.append([title, runs, *flat, "" if highest is None else f"{highest:.1e}", paper])
    header = [
        "",
        "runs",
        *(f"flat noise, {name}" for name in _STATISTICS),
        "95th percentile at the worst mass",
    ]
    return table([*header, "the paper, on NR"], rows)


def _statistics(title: str, rows: dict[str, dict[str, float]]) -> str:
    return table(
        [title, *_STATISTICS],
        [[key, *(f"{row[name]:.1e}" for name in _STATISTICS)] for key, row in rows.items()],
    )


def _modes(held_out: dict[str, Any]) -> str:
    columns = {
        f"against the {reference}, median, {power}": (held_out[key], power)
        for key, reference in (("by mode", "hybrids"), ("by mode, against the raw runs", "raw runs"))
        for power in ("of its own power", "of all modes' power")
    }
    rows = [
        [
            mode,
            *(
                f"{found[mode][power]['median']:.1e}" if power in found[mode] else ""
                for found, power in columns.values()
            ),
        ]
        for mode in held_out["by mode"]
    ]
    return table(["mode", *columns], rows)


def _worst(runs: list[dict[str, Any]]) -> str:
    names = ("q", "chi1z", "chi2z")
    rows = [[run["name"], *(f"{run[name]:.3f}" for name in names), f"{run['flat']:.1e}"] for run in runs]
    return table(["run", *names, "flat-noise mismatch at the worst sky point"], rows)


def _gallery(folder: Path) -> str:
    blocks = []
    for entry in storage.read_json(folder / "index.json")["figures"]:
        title = entry["name"].replace("_0", " ").replace("_", " ").capitalize()
        if "left_out" in entry:
            body = f"<p><i>Left out: {escape(entry['left_out'])}.</i></p>"
        else:
            image = b64encode((folder / f"{entry['name']}.png").read_bytes()).decode()
            body = f'<img alt="{escape(title)}" style="max-width:100%;max-height:32em" src="data:image/png;base64,{image}">'
        text = f"<p>{escape(entry['caption'])}<br><b>The paper:</b> {escape(entry['paper'])}</p>"
        blocks.append(f"<h3>{escape(title)}</h3>{body}{text}")
    return "\n".join(blocks)
