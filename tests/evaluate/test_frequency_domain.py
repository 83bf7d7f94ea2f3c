from dataclasses import replace

import numpy as np
import pytest
from incumbents import mismatch
from scipy import fft
from scipy.signal.windows import kaiser
from scipy.special import expit

import hybsur
from hybsur.core.binary import fit_inputs
from hybsur.core.pieces import PHASE, Piece
from hybsur.core.surrogate import Surrogate
from hybsur.core.units import SOLAR_MASS_SECONDS
from hybsur.evaluate.model import WaveformModel
from hybsur.evaluate.segments import make_segments

pytestmark = pytest.mark.filterwarnings(
    "ignore::hybsur.SamplingWarning", "ignore::hybsur.ExtrapolationWarning"
)
CORNERS = [(1, 0, 0), (1, 0.8, -0.8), (8, -0.8, -0.8), (8, 0.8, 0.8), (1 / 3.6, -0.3, 0.55)]


def make_source(mass, binary, inclination):
    q, spin1z, spin2z = binary
    bodies = {"mass1": mass * q / (1 + q), "mass2": mass / (1 + q), "spin1z": spin1z, "spin2z": spin2z}
    return bodies | {"distance": 100.0, "inclination": inclination, "phase": 0.7}


def direct_transform(model, source):
    """Frequencies from 20 Hz, and the plain FFTs there of a strain that is tapered before (5,5) reaches 20 Hz."""
    unit = (source["mass1"] + source["mass2"]) * SOLAR_MASS_SECONDS
    step, start = 0.8 * unit, min(6.8, 0.003 / unit)  # a heavy binary's taper needs enough cycles too
    times, *strain = model.time_domain(**source, f_low=start, f_ref=20, delta_t=step)
    bodies = {name: source[name] for name in ("mass1", "mass2", "spin1z", "spin2z")}
    taper = np.cumsum(
        kaiser(len(times) - round(model.duration(**bodies, f_low=min(7.6, 1.5 * start)) / step), 10)
    )
    for h in strain:
        h[: len(taper)] *= taper / taper[-1]
    size = fft.next_fast_len(max(len(times), 2**14), real=True)
    bins = np.arange(np.ceil(20 * size * step), size // 2, 1 + size // 2**20).astype(int)
    shift = step * np.exp(-2j * np.pi * (bins * round(times[0] / step) % size) / size)
    return bins / (size * step), [fft.rfft(h, size)[bins] * shift for h in strain]


def disagreement(model, source):
    frequencies, direct = direct_transform(model, source)
    ours = model.frequency_domain(frequencies, **source, f_low=20)
    # Exactly edge-on, hx is zero but for rounding, which only means something beside h+.
    edge_on = source["inclination"] == np.pi / 2
    return mismatch([np.ravel(ours)], [np.ravel(direct)]) if edge_on else mismatch(ours, direct)


@pytest.mark.parametrize("mass", [10, 20, 60, 150, 300])
def test_agrees_with_a_direct_transform(model, mass):
    inclinations = (np.pi / 2, np.pi / 2 - 1e-3, 0.9)[: 3 if mass > 20 else 1]
    errors = [disagreement(model, make_source(mass, b, i)) for b in CORNERS for i in inclinations]
    print(f"\ntotal mass {mass}: median mismatch {np.median(errors):.1e}, worst {max(errors):.1e}")
    assert max(errors) < 1e-6


@pytest.mark.parametrize("binary", [(1.3, 0.2, -0.1), (8, 0.8, -0.8)])
def test_agrees_with_a_direct_transform_at_the_lowest_mass(model, binary):
    """The signal has 1e8 samples or more at the merger's rate, so a smooth window splits it in two."""
    source, step, unit = make_source(2.8, binary, 1.2), 1 / 1024, 2.8 * SOLAR_MASS_SECONDS
    bodies = {name: source[name] for name in ("mass1", "mass2", "spin1z", "spin2z")}
    start, tapered, split = (-model.duration(**bodies, f_low=f) for f in (7.7, 7.9, 120))
    frequencies, direct = np.arange(20, 4096, 1 / 16), np.zeros((2, 65216), complex)
    for first, last, dt in ((start, split / 2, step), (1.5 * split, 160 * unit, step / 64)):
        samples = np.arange(np.floor(first / dt), last / dt).astype(int)
        times, *strain = model.time_domain(**source, f_ref=20, times=samples * dt)
        early = expit(-40 * (times - split) / abs(split))
        window = early * expit(40 * ((times - start) / (tapered - start) - 0.5)) if dt == step else 1 - early
        size = round(
            16 / dt
        )  # wrapping a signal round leaves its transform at multiples of 1/16 Hz unchanged
        for total, h in zip(direct, strain, strict=True):
            part = dt * fft.rfft(np.bincount(samples % size, h * window, size))[320:65536]
            total[: len(part)] += part
    error = mismatch(model.frequency_domain(frequencies, **source, f_low=20), direct)
    print(f"\ntotal mass 2.8: mismatch {error:.1e}")
    assert error < 1e-6


def test_edge_on_there_is_no_cross_polarization(model):
    plus, cross = model.frequency_domain(np.arange(20.0, 500), **make_source(60, (5, 0.6, 0.1), np.pi / 2))
    assert abs(cross).max() < 1e-14 * abs(plus).max()


@pytest.mark.parametrize("mode", [(2, 1), (2, 0), (3, 0), (3, 2), (5, 5)])
def test_each_mode_is_complete_from_f_low(model, mode):
    class OneMode:
        duration = model.duration

        def time_domain(self, **arguments):
            return model.time_domain(**arguments, modes=[mode])

    source = make_source(30, (8, 0.3, 0.3), 1.3)
    frequencies, direct = direct_transform(OneMode(), source)
    ours = model.frequency_domain(frequencies, **source, f_low=20, modes=[mode])
    loudest = np.argmax(np.abs(direct).max(axis=1))  # an m = 0 mode has one polarization
    assert mismatch([ours[loudest]], [direct[loudest]]) < (1e-6 if mode[1] else 1e-4)


def test_the_wiggles_and_memory_of_real_runs_are_kept(model):
    """Stationary phase would miss both, so they show that it stops where the simulation begins."""
    surrogate, binary = model.surrogate, (3.0, 0.2, 0.1)
    pieces = surrogate.expand(surrogate.regressions.predict(fit_inputs(np.array(binary)))[0])
    times, orbit = surrogate.times, model.orbital_phase(*binary)[1]
    simulated = expit((times - 0.8 * surrogate.smooth_before) / 70)
    pieces[PHASE] += 0.03 * np.sin(0.8 * orbit) * simulated * expit(-(times + 100) / 20)
    pieces[Piece((2, 0), "re")] += 0.01 * simulated + 0.05 * expit(times / 20)
    rough = WaveformModel(Surrogate.exact(times, pieces, binary, surrogate.smooth_before))
    assert disagreement(rough, make_source(25, binary, 1.3)) < 1e-6
    too_smooth = WaveformModel(replace(rough.surrogate, smooth_before=-300.0))
    with pytest.raises(hybsur.OutOfRangeError, match="does not chirp steadily"):
        too_smooth.frequency_domain([20.0], **make_source(25, binary, 1.3))


@pytest.mark.parametrize("smooth_before", [-300.0, -1500.0, -3700.0, -9000.0, -30000.0, -1e5])
@pytest.mark.parametrize("start", [-3e5, -7e8])
def test_any_length_of_simulation_needs_few_segments(start, smooth_before):
    segments = make_segments(start, 155.0, smooth_before, 0.08)
    assert len(segments.times) <= 12
    assert np.isfinite(segments.windows).all() and np.all(np.diff(segments.nyquist) < 0)


def test_a_short_inspiral_is_accurate_or_refused(model):
    whole, errors = model.surrogate, []
    for start in -np.geomspace(10000, 40000, 20):
        kept = whole.times > start
        short = WaveformModel(replace(whole, times=whole.times[kept], basis=whole.basis[:, kept]))
        for binary in CORNERS:
            arguments = make_source(60, binary, 1.2) | {"modes": [(2, 2), (2, 1)]}
            try:
                spectra = [m.frequency_domain(np.arange(20, 500, 0.25), **arguments) for m in (short, model)]
            except hybsur.OutOfRangeError as error:
                assert start > -17000 and "too short for the frequency domain" in str(error)
            else:
                errors.append(mismatch(*spectra))
    assert len(errors) >= 40 and max(errors) < 1e-5


def test_values_do_not_depend_on_the_other_frequencies(model, source):
    light = source | {name: source[name] / 6 for name in ("mass1", "mass2")}
    frequencies = np.arange(0, 3000, 0.125)
    whole = np.array(model.frequency_domain(frequencies, **light, f_low=20))
    assert not whole[:, :160].any() and whole[:, 160:].all()
    generator = np.random.default_rng(1)
    singles = [[index] for index in np.geomspace(160, 23999, 60).astype(int)]
    for chosen in (
        generator.integers(0, 24000, 500),
        np.arange(7777),
        np.arange(9000, 24000, 3),
        [],
        *singles,
    ):
        part = model.frequency_domain(frequencies[chosen], **light, f_low=20)
        np.testing.assert_allclose(part, whole[:, chosen], rtol=1e-9, atol=0)
    later = model.frequency_domain(frequencies, **light, f_low=50, f_ref=20)
    np.testing.assert_allclose(later, whole * (frequencies >= 50), rtol=1e-9, atol=0)


def test_nothing_lies_above_the_highest_frequency(model, source):
    highest = model.highest_frequency(60)
    plus, _ = model.frequency_domain([20, 0.9 * highest, highest, 1e300], **source)
    assert 0 < abs(plus[1]) < 1e-4 * abs(plus[0])
    assert not plus[2:].any()


def test_a_mode_that_would_start_before_the_model_is_refused(model):
    light = make_source(1.2, (6, 0, 0), 1.0)
    with pytest.raises(hybsur.OutOfRangeError, match=r"m = 5 modes only from \d\d\.\d+ Hz.*`modes`"):
        model.frequency_domain([20.0, 30.0], **light, f_low=20)
    assert np.all(model.frequency_domain([20.0, 30.0], **light, f_low=20, modes=[(2, 2), (2, 1)]))
