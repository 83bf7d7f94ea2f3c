"""Each convention of docs/conventions.md. Signs are pinned by models that we did not write."""

import lal
import lalsimulation
import numpy as np
import pytest

from hybsur.core import units

SHARED_MODES = [(2, 2), (2, 1), (3, 3), (4, 4), (5, 5)]


def geometric(source):
    unit = (source["mass1"] + source["mass2"]) * lal.MTSUN_SI
    return (source["mass1"] / source["mass2"], source["spin1z"], source["spin2z"]), unit


def lal_strain(approximant, source, frequency, step):
    bodies = (
        source["mass1"] * lal.MSUN_SI,
        source["mass2"] * lal.MSUN_SI,
        0,
        0,
        source["spin1z"],
        0,
        0,
        source["spin2z"],
    )
    view = (source["distance"] * 1e6 * lal.PC_SI, source["inclination"], source["phase"], 0, 0, 0)
    plus, cross = lalsimulation.SimInspiralChooseTDWaveform(
        *bodies, *view, step, frequency, frequency, None, getattr(lalsimulation, approximant)
    )
    return plus.data.data - 1j * cross.data.data


def test_constants_are_lal_s():
    assert pytest.approx(lal.MTSUN_SI, rel=1e-15) == units.SOLAR_MASS_SECONDS
    assert pytest.approx(lal.MRSUN_SI / (1e6 * lal.PC_SI), rel=1e-15, abs=0) == units.SOLAR_MASS_MPC


def test_strain_is_the_sum_over_modes(model, source):
    binary, unit = geometric(source)
    times, plus, cross = model.time_domain(**source, f_low=20, f_ref=27, delta_t=1 / 8192)
    _, h = model.modes(*binary, f_ref=27 * unit, times=times / unit)
    angles = (source["inclination"], np.pi / 2 - source["phase"])
    total = sum(h[mode] * lal.SpinWeightedSphericalHarmonic(*angles, -2, *mode) for mode in h)
    total *= unit * lal.C_SI / (source["distance"] * 1e6 * lal.PC_SI)
    np.testing.assert_allclose(plus - 1j * cross, total, rtol=0, atol=1e-9 * abs(total).max())


@pytest.mark.parametrize("approximant", ["SpinTaylorT4", "SEOBNRv4HM_PA", "IMRPhenomTHM"])
def test_each_m_enters_the_polarizations_as_in_other_models(model, source, approximant):
    """Over four cycles from f_ref, where our model is post-Newtonian and owes nothing to its training runs."""
    frequency, step = 8.0, 1 / 4096
    theirs = lal_strain(approximant, source, frequency, step)[:2048]
    if approximant == "IMRPhenomTHM" and source["mass1"] < source["mass2"]:
        source["phase"] += np.pi  # it alone puts the heavier body on +x
    times = model.time_domain(**source, f_low=frequency, delta_t=1e-5)[0][0] + step * np.arange(2048)
    by_m = []
    for m in range(1, 6):
        modes = [mode for mode in model.available_modes if mode[1] == m]
        _, plus, cross = model.time_domain(**source, f_ref=frequency, times=times, modes=modes)
        by_m.append(plus - 1j * cross)
    shares = np.linalg.lstsq(np.transpose(by_m), theirs)[0]
    assert abs(shares[1] - 1) < 0.2
    assert np.abs(shares - 1).max() < 0.5  # a wrong sign gives 2, and a quarter turn 1.4


def test_spectrum_has_the_handedness_of_phenom(model, source):
    """Face on, hx lags h+ by a quarter of a cycle. The wrong sign of the transform's exponent would make it lead."""
    face_on = source | {"inclination": 0.0}
    bodies = (
        source["mass1"] * lal.MSUN_SI,
        source["mass2"] * lal.MSUN_SI,
        0,
        0,
        source["spin1z"],
        0,
        0,
        source["spin2z"],
    )
    view = (source["distance"] * 1e6 * lal.PC_SI, 0, 0, 0, 0, 0)
    theirs = lalsimulation.SimInspiralChooseFDWaveform(
        *bodies, *view, 0.25, 20, 128, 20, None, lalsimulation.IMRPhenomXHM
    )
    their_plus, their_cross = (series.data.data[80:400] for series in theirs)
    plus, cross = model.frequency_domain(0.25 * np.arange(80, 400), **face_on, f_low=20)
    np.testing.assert_allclose(cross / plus, their_cross / their_plus, atol=0.01)
    np.testing.assert_allclose(abs(plus), abs(their_plus), rtol=0.06)


def test_the_phase_of_22_rises_and_negative_m_is_the_mirror_image(model):
    times, h = model.modes(3, 0.2, -0.5, f_low=0.005, dt=1.0)
    assert np.all(np.diff(-np.unwrap(np.angle(h[2, 2][times < 60]))) > 0)
    assert len(h) == 20
    for ell, m in h:
        np.testing.assert_array_equal(h[ell, -m], (-1) ** ell * h[ell, m].conj())


@pytest.mark.parametrize("binary", [(1, 0, 0), (3, 0.5, -0.2), (7, -0.6, 0.3), (0.2, 0.1, 0.7)])
def test_the_amplitude_peaks_at_time_zero(model, binary):
    times, h = model.modes(*binary, times=np.arange(-50, 50, 0.05))
    assert abs(times[np.argmax(sum(abs(h[mode]) ** 2 for mode in h))]) < 1


@pytest.mark.parametrize("q", [4.0, 0.25])
@pytest.mark.parametrize("f_ref", [0.0007, 0.002])
def test_at_f_ref_the_phase_is_zero_and_body_1_is_on_x(model, q, f_ref):
    start = model.modes(q, 0, 0, f_low=f_ref, dt=100.0, modes=[(2, 2)])[0][0]
    times, h = model.modes(q, 0, 0, f_ref=f_ref, times=start + np.linspace(-20, 120, 1401))
    phase = -np.unwrap(np.angle(h[2, 2]))
    rate = np.polynomial.Polynomial.fit(times, phase, 2).deriv() / (2 * np.pi)
    (reference,) = (rate - f_ref).roots()
    h = model.modes(q, 0, 0, f_ref=f_ref, times=[reference])[1]
    assert abs(np.angle(h[2, 2])) < 1e-3
    # With body 1 on +x, the odd modes have the sign of m1 - m2.
    for mode, direction in (((2, 1), 1j), ((3, 3), -1j)):
        assert abs(np.angle(h[mode] / (direction * np.sign(q - 1)))) < 0.1


def test_f_ref_defaults_to_f_low_and_then_to_the_stored_frame(model):
    by_default, named = (
        model.modes(2, 0.1, 0.3, f_low=0.006, f_ref=f, dt=2.0)[1][3, 3] for f in (None, 0.006)
    )
    np.testing.assert_array_equal(by_default, named)
    for q in (2, 0.5):
        assert model.orbital_phase(q, 0.1, 0.3, times=[-1000])[1] == pytest.approx(0, abs=1e-6)


def test_signs_of_the_coorbital_modes(model):
    _, h = model.modes(3, 0, 0, times=[-1e6, -2e4, -3000], coorbital=True)
    for mode, direction in (((2, 2), 1), ((4, 4), -1), ((2, 1), 1j), ((3, 3), -1j)):
        assert np.abs(np.angle(h[mode] / direction)).max() < 0.15


@pytest.mark.parametrize("q", [3.0, 1 / 3])
def test_orbital_phase_turns_coorbital_modes_into_inertial_ones(model, q):
    arguments = {"f_low": 0.006, "f_ref": 0.008, "dt": 3.0}
    (times, inertial), (_, coorbital) = (
        model.modes(q, 0.4, -0.2, **arguments, coorbital=c) for c in (False, True)
    )
    same_times, phase = model.orbital_phase(q, 0.4, -0.2, **arguments)
    np.testing.assert_array_equal(same_times, times)
    for ell, m in inertial:
        np.testing.assert_allclose(inertial[ell, m], coorbital[ell, m] * np.exp(-1j * m * phase), atol=1e-10)


def test_signs_match_the_published_model(model, real_data):
    table = np.loadtxt(real_data / "published" / "NRHybSur3dq8_modes.tsv", skiprows=1)
    published = {(tuple(row[:3]), row[5], (int(row[3]), int(row[4]))): complex(*row[6:]) for row in table}
    for binary in {key[0] for key in published}:
        ours = model.modes(*binary, times=[-5000], coorbital=True)[1]
        half_turn = np.exp(-0.5j * np.angle(published[binary, -5000, (2, 2)]))
        ratios = {
            mode: published[binary, -5000, mode] * half_turn ** mode[1] / ours[mode][0]
            for mode in SHARED_MODES
        }
        # The table does not say which half of the orbit it is in, so all odd m share one free sign.
        for (_, m), ratio in ratios.items():
            assert abs(np.angle(ratio * np.sign(ratios[3, 3].real) ** m)) < 0.3
