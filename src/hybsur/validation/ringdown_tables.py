"""The ringdown results as tables of plain text, each beside the figure of NRSur3dq8_RD."""

from typing import Any

from hybsur.core.storage import STAND_IN_NOTICE

#: The paper's Table 1: median errors of the real part, the imaginary part and the modulus.
PAPER_AMPLITUDES = {
    "(2,2,0,+)": (0.0020, 0.061, 0.0024),
    "(2,2,1,+)": (0.060, 0.064, 0.050),
    "(2,0,0,+)": (0.0026, 0.0089, 0.0037),
    "(3,2,0,+)": (0.024, 0.012, 0.0084),
    "(4,4,0,+)": (0.035, 0.011, 0.011),
}
#: Section V: the median and the 95th percentile.
PAPER_REMNANT = {"mass": (5e-5, 3.2e-3), "spin": (8e-5, 6.8e-4)}
PAPER_MISMATCHES = {
    "run and surrogate": "1.6e-04",
    "QNM fit and surrogate": "1.7e-05",
    "run and QNM fit": "just under 1.6e-04",
    "two resolutions": "about 1e-06",
}
PARTS = ("real", "imaginary", "modulus")
_WORST_RUNS = 5


def tables(summary: dict[str, Any], stand_in: bool) -> list[dict[str, Any]]:
    """Rows of text from :func:`hybsur.validation.ringdown_summary.summarise`."""
    makers = (
        _model,
        _table_1,
        _admission,
        _remnant,
        _mismatches,
        _coverage,
        _tests,
        _survey,
        _stability,
        _worst,
    )
    mark = f" ({STAND_IN_NOTICE})" * stand_in
    made = [make(summary) for make in makers] + [
        ("Warnings", ["Warning"], [[text] for text in summary["warnings"]])
    ]
    return [{"title": title + mark, "header": header, "rows": rows} for title, header, rows in made if rows]


Table = tuple[str, list[str], list[list[str]]]


def _level(spread: dict[str, float] | None, level: str = "median") -> str:
    return _number(spread[level] if spread else None)


def _number(value: float | None) -> str:
    return "none" if value is None else f"{value:.1e}"


def _model(summary: dict[str, Any]) -> Table:
    return "The ringdown model", ["Property", "Value"], [list(item) for item in summary["model"].items()]


def _table_1(summary: dict[str, Any]) -> Table:
    rows = []
    for mode, result in summary["amplitudes"].items():
        paper = " / ".join(map(_number, PAPER_AMPLITUDES.get(mode, ()))) or "not modelled"
        rows.append(
            [mode, *(_level(result[part]) for part in PARTS), paper, "no" if result["objection"] else "yes"]
        )
    header = ["Mode", "Real part", "Imaginary part", "Modulus", "The paper", "In the model"]
    return "Table 1: median held-out relative errors of the amplitudes", header, rows


def _admission(summary: dict[str, Any]) -> Table:
    limits = summary["admission"]
    title = (
        f"Admission of modes: relative held-out error at most {limits['max_error']:g} and, beyond the paper's "
        f"modes and overtones, drift at most {limits['max_drift']:g}"
    )
    rows = [
        [mode, f"{result['error']:.2g}", f"{result['drift']:.2g}", result["objection"] or "admitted"]
        for mode, result in summary["amplitudes"].items()
    ]
    return title, ["Mode", "Error", "Drift", "Verdict"], rows


def _remnant(summary: dict[str, Any]) -> Table:
    groups = {result["runs"]: (group, result) for group, result in summary["remnant"].items()}
    rows = [
        [
            f"{quantity}, {group} ({count})",
            _level(result[quantity]),
            _level(result[quantity], "95th percentile"),
            " / ".join(map(_number, paper)),
        ]
        for count, (group, result) in groups.items()
        for quantity, paper in PAPER_REMNANT.items()
    ]
    title = f"Held-out errors of the remnant, against {summary['model']['remnants from']}"
    return title, ["Quantity", "Median", "95th percentile", "The paper"], rows


def _mismatches(summary: dict[str, Any]) -> Table:
    groups = summary["mismatches"]
    rows = [
        [pair, *(_level(group[pair]) for group in groups.values()), paper]
        for pair, paper in PAPER_MISMATCHES.items()
    ]
    return "Median ringdown mismatches", ["Between", *(f"Over {name}" for name in groups), "The paper"], rows


def _coverage(summary: dict[str, Any]) -> Table:
    rows = [
        [name, f"{s['calibrated']:.0%}", f"{s['raw']:.0%}"] for name, s in summary["within_one_sigma"].items()
    ]
    title = "Held-out errors within one sigma (68% is ideal; the paper gives no figure)"
    return title, ["Quantity", "The model's error bars", "Raw Gaussian process"], rows


def _tests(summary: dict[str, Any]) -> Table:
    header = ["Quantity", "Median error", "95th percentile", "Within one sigma"]
    if not (tests := summary["test_runs"]):
        return "", header, []
    rows = [
        [
            name,
            _level(result["errors"]),
            _level(result["errors"], "95th percentile"),
            f"{result['within_one_sigma']:.0%}",
        ]
        for name, result in tests["quantities"].items()
    ]
    rows.append(["mismatch", _level(tests["mismatch"]), _level(tests["mismatch"], "95th percentile"), ""])
    return f"The finished ringdown model on {tests['runs']} test runs", header, rows


def _survey(summary: dict[str, Any]) -> Table:
    survey = summary["survey"]
    title = (
        f"The loudest fundamentals in a fit of {survey['modes']} modes (the paper fits 168). The retrograde (2,2,0) "
        f"mode dominates in {len(survey['retrograde_runs'])} runs (in the paper, a handful)"
    )
    rows = [
        [row["mode"], _number(row["modulus"]), "{} to {}".format(*row["ranks"])] for row in survey["loudest"]
    ]
    return title, ["Mode", "Median modulus", "Rank among the runs"], rows


def _stability(summary: dict[str, Any]) -> Table:
    rows = [
        [mode, _number(result["at_start"]), _number(result["least"]), f"{result['steadiest_time']:.0f}M"]
        for mode, result in summary["stability"].items()
    ]
    title = "Stability of the amplitudes: median variance over mean in 15M of start times (the paper starts at 20M)"
    return title, ["Mode", "At the model's start", "Least", "Reached at"], rows


def _worst(summary: dict[str, Any]) -> Table:
    worst = sorted(summary["runs"], key=lambda run: -run["mismatch"])[:_WORST_RUNS]
    rows = [
        [run["name"], *(f"{run[key]:.2f}" for key in ("q", "chi1z", "chi2z")), _number(run["mismatch"])]
        for run in worst
    ]
    title = "The worst ringdowns (the paper's is at q = 8 with spins of -0.8)"
    return title, ["Run", "q", "chi1z", "chi2z", "Held-out mismatch"], rows
