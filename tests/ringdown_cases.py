"""Ringdown builds and measurements, shared by the tests and by benchmarks/ringdown.py."""

import json
import zipfile
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import numpy as np

from hybsur.core.qnm import FUNDAMENTAL, FURTHER_LABELS, OVERTONE, PAPER_LABELS, harmonics_of, mirror
from hybsur.core.ringdown import remnant_baseline
from hybsur.core.runs import RunSpec, read_table
from hybsur.ringdown.extraction import mismatch
from hybsur.ringdown.preparation import prepare
from hybsur.ringdown.remnant import RemnantStudy
from hybsur.ringdown.ringdowns import Ringdown
from hybsur.settings.build import parse_settings
from hybsur.sources.files import read_local_run
from hybsur.sources.sxs.catalog import parse_catalog
from hybsur.sources.sxs.selection import selected_runs
from hybsur.workflow.job import call_step

ALL_LABELS = PAPER_LABELS + FURTHER_LABELS
DEFAULTS = parse_settings({})
START, END = np.array([20.0]), 100.0


def step(name, config, **options):
    call_step(getattr(import_module(f"hybsur.steps.{name}"), name), config, **options)


def studies(folder, qnms):
    """The inputs that validation and the figures share."""
    names = ("ringdowns", "remnant", "amplitudes", "survey")
    return {name: folder / f"{name}_study.h5" for name in names} | {"qnms": qnms}


def build_ringdown(folder, config, qnms):
    """Call the branch's steps directly, up to ``folder``/ringdown.h5, remnant.h5 and ringdown.json."""
    points = Path(__file__).parents[1] / "config" / "greedy_points.tsv"
    step("list_runs", config, output=folder / "runs.json", table=Path(config.get("runs", points)))
    runs = read_table(folder / "runs.json")

    def files(specs, resolution="fine"):
        paths = [folder / "runs" / f"{spec.key}.{resolution}.h5" for spec in specs]
        for spec, path in zip(specs, paths, strict=True):
            if spec.source == "local":
                strain = Path(spec.resolutions[resolution]["path"])
                step("import_run", config, spec=spec, resolution=resolution, strain=strain, output=path)
            else:
                step("make_stand_in", config, spec=spec, resolution=resolution, output=path)
        return paths

    train, tests = ([run for run in runs if run.role == role] for role in ("train", "test"))
    shared, model = studies(folder, qnms), folder / "ringdown.h5"
    ringdowns, remnant = shared["ringdowns"], shared["remnant"]
    table, remnant_model = folder / "runs.json", folder / "remnant.h5"
    step("fit_remnant", config, table=table, qnms=qnms, output=remnant_model, output_study=remnant)
    step("prepare_ringdowns", config, runs=files(train), qnms=qnms, output=ringdowns)
    inputs = {"ringdowns": ringdowns, "qnms": qnms}
    step("fit_ringdown", config, **inputs, remnant=remnant, output=model, output_study=shared["amplitudes"])
    step("survey_ringdowns", config, **inputs, output=shared["survey"])
    coarse = files([run for run in train if "coarse" in run.resolutions][:3], "coarse")
    others = {"coarse_runs": coarse, "test_runs": files(tests)}
    step("validate_ringdown", config, **shared, **others, model=model, output=folder / "ringdown.json")
    return json.loads((folder / "ringdown.json").read_text())


def solved_mode(label, spin, guess):
    """Frequency and mixing by l, from qnm's root finder at the signed spin and frequency: no symmetry is used."""
    from qnm.angular import swsphericalh_A
    from qnm.nearby import NearbyRootFinder

    ell, m, n, _ = label
    finder = NearbyRootFinder(
        a=spin,
        s=-2,
        m=m,
        A_closest_to=swsphericalh_A(-2, ell, m),
        l_max=20,
        omega_guess=guess,
        n_inv=n,
        tol=1e-12,
    )
    omega = finder.do_solve()
    mixing = dict(enumerate(finder.C, start=max(2, abs(m))))
    return omega, {degree: c * abs(mixing[ell]) / mixing[ell] for degree, c in mixing.items()}


def synthetic_recovery(table, spin, mass=0.96):
    """The largest relative error in recovering random amplitudes of every mode, from 20M to 100M."""
    generator, times = np.random.default_rng(1), np.arange(20, 100.1, 0.25)
    sizes = 10 ** generator.uniform(-3, -1, len(ALL_LABELS))
    amplitudes = dict(zip(ALL_LABELS, sizes * np.exp(6.3j * generator.random(len(sizes))), strict=True))
    modes = {mode: np.zeros(len(times), complex) for mode in harmonics_of(ALL_LABELS)}
    for label, amplitude in (amplitudes | {mirror((2, 0, 0, 1)): amplitudes[2, 0, 0, 1].conjugate()}).items():
        linear = FUNDAMENTAL if isinstance(label[2], str) else label
        omega, mixing = solved_mode(linear, spin, table.spectrum([linear], 1, spin).frequencies[0].round(2))
        if linear != label:
            omega, mixing = 2 * omega, {4: 1}
        for ell, m in modes:
            if m == label[1]:
                modes[ell, m] += amplitude * mixing.get(ell, 0) * np.exp(-1j * omega / mass * (times - 20))
    run = bare_ringdown((2.0, 0.0, 0.0), mass, spin, times, modes)
    return np.abs(run.amplitudes(table, ALL_LABELS, START, END)[0] / list(amplitudes.values()) - 1).max()


def bare_ringdown(binary, mass, spin, times, modes):
    return Ringdown(RunSpec("synthetic", *binary, "local"), mass, spin, "", "", "", 0.0, 0.0, times, modes)


def cce_ringdowns(data, table):
    """SXS:BBH:1450 from its superrest file, from its PN-frame file, and from that with no correction."""
    folder = data / "sxs-1450-cce"
    meta = json.loads((folder / "metadata_SXS:BBH:1450.json").read_text())
    masses = meta["reference_mass1"], meta["reference_mass2"]
    spins = (meta[f"reference_dimensionless_spin{body}"][2] for body in (1, 2))
    remnant = {
        "remnant_mass": meta["remnant_mass"] / sum(masses),
        "remnant_spin": meta["remnant_dimensionless_spin"][2],
    }
    spec = RunSpec("SXS:BBH:1450", masses[0] / masses[1], *spins, "local", **remnant)
    superrest, pn = (
        read_local_run(spec, "fine", folder / f"rhOverM_SXS:BBH:1450_BondiCce_R0260_{frame}_aligned.h5")
        for frame in ("superrest", "PN")
    )
    as_given = replace(spec, frame="superrest")
    runs = {
        "superrest": replace(superrest, spec=as_given),
        "corrected": pn,
        "uncorrected": replace(pn, spec=as_given),
    }
    return {name: prepare(run, table, 20.0) for name, run in runs.items()}


def three_mode_fit(run, table):
    """The moduli of (2,2,0), (2,2,1) and (3,2,0), fitted to (2,2) and (3,2), and the fit's mismatch."""
    labels = [FUNDAMENTAL, OVERTONE, (3, 2, 0, 1)]
    fitted = run.best_fit(table, labels, 20.0, END)
    return np.abs(run.amplitudes(table, labels, START, END)[0]), mismatch(*run.between(20.0, END), fitted)


def all_amplitudes(run, table, start=20.0):
    """Every candidate's amplitude at 20M, from a fit that begins at ``start``."""
    return dict(
        zip(ALL_LABELS, run.amplitudes(table, ALL_LABELS, np.array([start]), END, 20.0)[0], strict=True)
    )


def read_catalog(data):
    with zipfile.ZipFile(data / "sxs-cache" / "simulations_v3.0.0.bz2") as archive:
        return parse_catalog(archive.read("simulations.json"))


def catalog_remnants(data):
    """The default remnant fit to the real catalog, and the names of the paper's runs."""
    catalog = read_catalog(data)
    runs = selected_runs(catalog, DEFAULTS.sxs, DEFAULTS.range, DEFAULTS.hybrid.window_delay, None)
    study = RemnantStudy.of([run for run in runs if run.role in ("train", "remnant")], DEFAULTS.ringdown, 0)
    return study, [run.name for run in runs if run.role == "train"]


def published_remnant_scores(study, data):
    """The differences (points, 2) from NRSur3dq8_RD's remnants inside its range, in units of its sigmas."""
    rows = np.loadtxt(data / "published" / "NRSur3dq8_RD_remnants.tsv", skiprows=1)
    rows = rows[rows[:, 0] <= 8]
    return (
        study.calibration.fit.values(rows[:, :3]) + remnant_baseline(rows[:, :3]) - rows[:, [3, 5]]
    ) / rows[:, [4, 6]]
