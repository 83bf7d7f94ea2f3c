"""The SXS build against a mirror of stand-ins, beside a model built directly from the same stand-ins."""

import warnings
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import yaml
from builds import ROOT, snakemake
from sxs_source.mirror import Mirror, add_stand_in

import hybsur
from hybsur.core import storage
from hybsur.core.frames import Waveform
from hybsur.core.runs import RunSpec
from hybsur.settings.build import merged, parse_settings
from hybsur.sources.points import random_points
from hybsur.steps.collect_hybrids import collect_hybrids
from hybsur.steps.fit_model import fit_model
from hybsur.steps.hybridize import hybridize
from hybsur.validation.overlap import Stretch, mismatches, sky_points
from hybsur.workflow.job import call_step


@dataclass
class Rehearsal:
    """``results`` is the build's folder, and ``requests`` the files that it asked the mirror for."""

    results: Path
    direct: Path
    settings: dict
    requests: list


def rehearse(folder, catalog, names, cores=1, unseen=(), **settings):
    """Build config/sxs.yaml in ``folder``, with stand-ins served for the training runs ``names``.

    The target is `model`, or `all` if the ``unseen`` validation runs are named too.
    """
    direct = folder / "direct"
    provenance = storage.Provenance(stand_in=True)
    with Mirror(folder / "mirror") as mirror:
        for name in names:
            run = add_stand_in(mirror.folder, name, catalog[name])
            storage.write(
                direct / f"runs/{run.spec.key}.h5", replace(run.to_artifact(), provenance=provenance)
            )
        for name in unseen:
            add_stand_in(mirror.folder, name, catalog[name])
        for name in [*names, *unseen] if unseen else []:
            if len(catalog[name]["lev_numbers"]) > 1:
                add_stand_in(mirror.folder, name, catalog[name], "coarse")
        settings = merged(settings, mirror_settings(folder, mirror.publish(catalog)))
        snakemake(folder, "all" if unseen else "model", config="sxs", cores=cores, **settings)
    settings = merged(yaml.safe_load((ROOT / "config/sxs.yaml").read_text()), settings)
    rehearsal = Rehearsal(folder / "results/rehearsal", direct, settings, mirror.requests)
    _build_directly(rehearsal, [RunSpec(name, 1, 0, 0, "stand_in").key for name in names])
    return rehearsal


def mirror_settings(folder, url):
    """Settings that keep a build to the mirror and away from the user's cache."""
    (cache := folder / "empty-cache").mkdir(exist_ok=True)
    return {
        "name": "rehearsal",
        "stand_in": True,
        "sxs": {"catalog_url": url, "download": {"cache": str(cache)}},
    }


def _build_directly(rehearsal, keys):
    """The inspirals depend on the parameters alone, which `hybridize` checks, so the build's are reused."""
    folder, settings = rehearsal.direct, rehearsal.settings
    hybrids, reports = (
        [folder / pattern.format(key) for key in keys] for pattern in ("hybrids/{}.h5", "checks/{}.json")
    )
    for key, hybrid, report in zip(keys, hybrids, reports, strict=True):
        inputs = {"run": folder / f"runs/{key}.h5", "inspiral": rehearsal.results / f"inspirals/{key}.h5"}
        call_step(hybridize, settings, **inputs, output=hybrid, output_checks=report)
    call_step(collect_hybrids, settings, hybrids=hybrids, reports=reports, output=folder / "training.h5")
    call_step(fit_model, settings, training=folder / "training.h5", output=folder / "fit.h5")


def model_mismatches(rehearsal, count, start):
    """Flat-noise mismatches between the two models from ``start`` (M) on: (``count`` random binaries, sky)."""
    with warnings.catch_warnings(action="ignore", category=hybsur.StandInWarning):
        models = [hybsur.load(rehearsal.direct / "fit.h5"), hybsur.load(rehearsal.results / "model.h5")]
    times = np.arange(start, 100, 0.25)
    rows = []
    for binary in random_points(parse_settings(rehearsal.settings).range, count, np.random.default_rng(0)):
        both = [model.modes(*binary, times=times, extrapolate=True, threads=1)[1] for model in models]
        both = [{mode: modes[mode] for mode in models[0].available_modes} for modes in both]
        waveforms = [Waveform.from_inertial(times, modes) for modes in both]
        stretch = Stretch.of(waveforms[0])
        rows.append(mismatches(*map(stretch.spectra_of, waveforms), sky_points(11))[0])
    return np.array(rows)


def unlabelled(results):
    """The build's files of runs, and those made from them, that do not say that they are stand-ins."""
    notice = storage.STAND_IN_NOTICE.encode()
    files = [path for path in results.rglob("*") if path.is_file() and path.suffix != ".log"]
    return sorted(str(path.relative_to(results)) for path in files if notice not in path.read_bytes().lower())
