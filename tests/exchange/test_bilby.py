import logging
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from incumbents import SOURCES, mismatch, spectra

import hybsur
from hybsur.adapters.bilby import binary_black_hole

SKY = {"ra": 1.4, "dec": -1.2, "psi": 2.7, "geocent_time": 1126259642.4}
RATE, DURATION = 2048, 16
PRIORS = {
    "chirp_mass": (19.5, 22),
    "mass_ratio": (0.2, 0.4),
    "phase": (0, 2 * np.pi),
    "luminosity_distance": (100, 3000),
    "theta_jn": (0, np.pi),
}


@pytest.fixture(scope="module")
def bilby():
    module = pytest.importorskip("bilby")
    module.core.utils.logger.setLevel(logging.ERROR)
    return module


def named(source):
    """A source under bilby's names."""
    names = ("mass_1", "mass_2", "chi_1", "chi_2", "luminosity_distance", "theta_jn", "phase")
    return dict(zip(names, source.values(), strict=True))


@pytest.fixture(scope="module")
def generator(bilby, model_path):
    def make(duration=DURATION, rate=RATE, **arguments):
        return bilby.gw.WaveformGenerator(
            duration=duration,
            sampling_frequency=rate,
            frequency_domain_source_model=binary_black_hole,
            waveform_arguments={"hybsur_model": str(model_path), "reference_frequency": 30.0} | arguments,
        )

    return make


@pytest.fixture(scope="module")
def injection(bilby, exports, lal):
    """The true parameters, and two detectors that hold LAL's waveform and no noise."""
    source = SOURCES["heavier first"] | {"distance": 900.0}
    strain = lal(exports, source, 7.0, 30.0, 1 / 4096)
    _, plus, cross = spectra(strain, strain.times[0] + 3, duration=2 * DURATION)
    kept = slice(0, RATE * DURATION + 1, 2)
    truth = named(source) | SKY
    truth["chirp_mass"] = bilby.gw.conversion.component_masses_to_chirp_mass(truth["mass_1"], truth["mass_2"])
    truth["mass_ratio"] = truth["mass_2"] / truth["mass_1"]
    detectors = bilby.gw.detector.InterferometerList(["H1", "L1"])
    detectors.set_strain_data_from_zero_noise(RATE, DURATION, start_time=SKY["geocent_time"] + 2 - DURATION)
    detectors.inject_signal(truth, injection_polarizations={"plus": plus[kept], "cross": cross[kept]})
    del truth["mass_1"], truth["mass_2"]
    return truth, detectors


def test_agrees_with_lal(generator, lal_spectra):
    source, frequencies, *theirs = lal_spectra
    ours = generator(1 / frequencies[1], 2 * frequencies[-1]).frequency_domain_strain(named(source))
    error = mismatch([ours["plus"], ours["cross"]], [h * (frequencies >= 20) for h in theirs])
    print(f"\nbilby's waveform generator against LAL: {error:.1e}")
    assert error < 1e-8


@pytest.mark.parametrize("unknowns", [3, pytest.param(5, marks=pytest.mark.slow)])
def test_a_sampler_recovers_an_injection_by_lal(bilby, generator, injection, tmp_path, unknowns):
    truth, detectors = injection
    free = {name: bilby.core.prior.Uniform(*PRIORS[name]) for name in list(PRIORS)[:unknowns]}
    priors = bilby.core.prior.PriorDict(truth | free)
    likelihood = bilby.gw.likelihood.MBGravitationalWaveTransient(
        detectors, generator(), 19.5, highest_mode=5
    )
    bilby.core.utils.random.seed(1)
    settings = {"nlive": 60, "sample": "unif", "bound": "multi", "bootstrap": 0, "seed": 1, "dlogz": 0.5}
    quiet = {"outdir": str(tmp_path), "check_point": False, "print_progress": False, "save": False}
    result = bilby.run_sampler(likelihood, priors, sampler="dynesty", **settings, **quiet)
    print(f"\nln Bayes factor {result.log_bayes_factor:.1f}")
    for name in free:
        low, high = np.quantile(result.posterior[name], [0.05, 0.95])
        print(f"{name}: 90% from {low:.4g} to {high:.4g}, true {truth[name]:.4g}")
        assert low < truth[name] < high
        assert high - low < 0.5 * priors[name].width  # the data, and not the prior, put it there


def test_fast_likelihoods_match_the_full_one(bilby, generator, injection):
    truth, detectors = injection
    kinds = bilby.gw.likelihood
    full = kinds.GravitationalWaveTransient(detectors, generator())
    fast = {
        "relative binning": kinds.RelativeBinningGravitationalWaveTransient(
            detectors, generator(), fiducial_parameters=truth, epsilon=0.05
        ),
        "multiband": kinds.MBGravitationalWaveTransient(detectors, generator(), 19.5, highest_mode=5),
    }
    widths = {
        "chirp_mass": 0.03,
        "mass_ratio": 2e-3,
        "chi_1": 3e-3,
        "chi_2": 0.01,
        "theta_jn": 0.05,
        "phase": 0.05,
    }
    random = np.random.default_rng(0)
    points = [
        truth | {name: random.normal(truth[name], width) for name, width in widths.items()} for _ in range(60)
    ]
    exact = np.array([full.log_likelihood_ratio(point) for point in points])
    near = np.flatnonzero(exact > full.log_likelihood_ratio(truth) - 10)
    assert len(near) > 20
    assert np.ptp(exact[near]) > 5
    for name, likelihood in fast.items():
        worst = max(abs(likelihood.log_likelihood_ratio(points[k]) - exact[k]) for k in near)
        print(
            f"\n{name}: within {worst:.1e} at {len(near)} points up to 10 below the peak of {exact.max():.0f}"
        )
        assert worst < 0.1


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
@pytest.mark.parametrize("as_path", [True, False])
def test_a_worker_pool_gives_the_same_likelihoods(bilby, generator, injection, model, as_path):
    truth, detectors = injection
    waveforms = generator() if as_path else generator(hybsur_model=model)
    likelihood = bilby.gw.likelihood.GravitationalWaveTransient(detectors, waveforms)
    points = [truth | {"phase": phase} for phase in range(4)]
    expected = [likelihood.log_likelihood_ratio(point) for point in points]
    with ProcessPoolExecutor(2, get_context("fork")) as pool:
        assert list(pool.map(likelihood.log_likelihood_ratio, points)) == expected


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"mass_ratio": 0.05}, "mass ratio"),
        ({"chirp_mass": 0.4}, "model"),
        ({"chi_2_in_plane": 0.01}, "tilt_2"),
    ],
)
def test_refused_samples(bilby, generator, injection, change, complaint):
    truth, detectors = injection
    with pytest.raises(hybsur.OutOfRangeError, match=complaint):
        generator().frequency_domain_strain(truth | change)
    catching = generator(catch_waveform_errors=True)
    assert catching.frequency_domain_strain(truth | change) is None
    likelihood = bilby.gw.likelihood.GravitationalWaveTransient(detectors, catching)
    assert likelihood.log_likelihood_ratio(truth | change) < -1e300


def test_mistakes_are_not_caught(generator, injection):
    for mistake, complaint in (({"mode_array": [[4, 1]]}, "no mode"), ({"minimum_freq": 30}, "minimum_freq")):
        with pytest.raises(hybsur.InputError, match=complaint):
            generator(catch_waveform_errors=True, **mistake).frequency_domain_strain(injection[0])


def test_band_modes_and_the_default_model(generator, model, model_path, monkeypatch):
    monkeypatch.setenv("HYBSUR_MODEL", str(model_path))
    band = {"minimum_frequency": 25.0, "maximum_frequency": 300.0, "reference_frequency": 0}
    waveforms = generator(
        **band, hybsur_model=None, mode_array=[[3, 3], [3, -3]], waveform_approximant="HybSur"
    )
    frequencies, source = waveforms.frequency_array, SOURCES["lighter first"]
    expected, _ = model.frequency_domain(frequencies, **source, f_low=25.0, modes=[(3, 3)])
    found = waveforms.frequency_domain_strain(named(source))["plus"]
    np.testing.assert_allclose(found, expected * (frequencies <= 300), rtol=1e-9)
