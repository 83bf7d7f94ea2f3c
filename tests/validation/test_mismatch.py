"""The fast mismatch against PyCBC's, and against the paper's recipe followed literally."""

import numpy as np
import pytest
from scipy import fft
from scipy.optimize import minimize, minimize_scalar

from hybsur.core.binary import Binary
from hybsur.core.units import SOLAR_MASS_SECONDS
from hybsur.validation.overlap import Stretch, flat_mismatches, mismatches, planck_step, sky_points
from hybsur.validation.waveforms import aligned, model_waveform

FACE_ON = np.zeros((1, 2))


def nudged(model, binary, size):
    """The model at a slightly wrong spin, so that there is a mismatch to measure."""
    return model_waveform(
        model.surrogate, Binary(binary.q, binary.chi1z - size * np.sign(binary.chi1z), binary.chi2z)
    )


def design_noise(length, step):
    from pycbc.psd import aLIGOZeroDetHighPower

    return aLIGOZeroDetHighPower(length, step, 19.0)


def test_sky_points_cover_the_sphere_evenly():
    polar, azimuth = sky_points(37).T
    directions = np.array([np.sin(polar) * np.cos(azimuth), np.sin(polar) * np.sin(azimuth), np.cos(polar)])
    assert np.abs(directions.mean(axis=1)).max() < 0.01
    assert np.abs(directions @ directions.T / 37 - np.eye(3) / 3).max() < 0.01


def test_time_rotation_and_sign_cost_nothing(hybrid):
    waveform = hybrid(10).waveform
    moved = waveform.negated().shifted(time=0.2, phase=2 * np.pi + 1.1)
    assert flat_mismatches(waveform, moved, sky_points(37), -3500).max() < 1e-7


def test_a_wrong_sign_in_one_mode_is_seen(hybrid):
    waveform = hybrid(7).waveform
    wrong = waveform.only(waveform.coorbital)
    wrong.coorbital[4, 4] = -wrong.coorbital[4, 4]
    assert np.median(flat_mismatches(waveform, wrong, sky_points(37), -3500)) > 1e-3


@pytest.mark.parametrize("noise", ["flat", "design"])
def test_one_mode_face_on_agrees_with_pycbc(model, hybrid, comparison, noise):
    from pycbc.filter import optimized_match
    from pycbc.types import TimeSeries

    truth, mass = hybrid(10), 70.0
    pair = [waveform.only([(2, 2)]) for waveform in (truth.waveform, nudged(model, truth.spec.binary, 0.01))]
    stretch, seconds = Stretch.of(pair[0], -9000, 135), mass * SOLAR_MASS_SECONDS
    series = [
        TimeSeries(
            np.pad(
                stretch.window * waveform.at(stretch.times).inertial()[2, 2].real,
                (0, 2**16 - len(stretch.times)),
            ),
            (stretch.times[1] - stretch.times[0]) * seconds,
        )
        for waveform in pair
    ]
    if noise == "flat":
        ours = mismatches(*map(stretch.spectra_of, pair), FACE_ON)[0, 0]
        band = {
            "low_frequency_cutoff": stretch.f_min / seconds,
            "high_frequency_cutoff": stretch.f_max / seconds,
        }
    else:
        ours = comparison([mass], 1).with_hybrid(*pair, truth.spec.binary, truth.window[0])["by_mass"][0, 0]
        band = {"psd": design_noise(2**15 + 1, series[0].delta_f), "low_frequency_cutoff": 20}
    theirs = 1 - optimized_match(*series, **band)[0]
    print(f"{noise}: ours {ours:.4e}, PyCBC {theirs:.4e}")
    assert theirs > 1e-5
    assert ours == pytest.approx(theirs, rel=0.01)


def literal_mismatch(first, second, mass, polar, azimuth):
    """Sample, taper and transform both polarizations, and search over time, polarization and orbital phase."""
    import lal

    seconds = mass * SOLAR_MASS_SECONDS
    rate = np.gradient(first.phase, first.times)[first.times < 0] / (2 * np.pi)
    start = np.interp(
        7.5 * seconds, np.maximum.accumulate(rate), first.times[first.times < 0]
    )  # (5,5) below 20 Hz
    # A light binary is stopped once it has left the band, before its fastest mode can alias into it.
    light = rate[-1] > 2200 * seconds
    end = (
        np.interp(2200 * seconds, np.maximum.accumulate(rate), first.times[first.times < 0]) if light else 130
    )
    step = 1 / 8192 / seconds if mass < 25 else 1.0
    times = np.arange(start, end, step)
    window = planck_step((times - start) / (1.5 / (7.5 * seconds))) * planck_step((end - times) / 20)
    size = fft.next_fast_len(max(len(times), 2**15), real=True)
    hertz = np.arange(size // 2 + 1) / (size * step * seconds)
    band = (hertz >= 20) & (hertz <= min(2000, hertz[-2]))
    whitening = design_noise(len(hertz), hertz[1]).numpy()[band] ** -0.5

    def detectors(waveform):
        """For each m, the whitened (h+, hx) of its share of h, and of i times that share."""
        shares = dict.fromkeys(range(-5, 6), 0)
        phase = waveform.only([]).at(times).phase
        for ell, m in waveform.coorbital:
            h = waveform.only([(ell, m)]).at(times).coorbital[ell, m] * np.exp(-0.5j * m * phase) * window
            for order, mode in {m: h, -m: (-1) ** ell * h.conj()}.items():
                shares[order] += lal.SpinWeightedSphericalHarmonic(polar, azimuth, -2, ell, order) * mode
        for h in shares.values():
            plus, cross = (fft.rfft(part, size)[band] * whitening for part in (h.real, -h.imag))
            yield from ([plus, cross], [cross, -plus])

    signal = sum(np.array(pair) for pair in list(detectors(first))[::2])
    parts = np.array(list(detectors(second)))
    flat = parts.reshape(22, -1).view(float)
    gram, products = flat @ flat.T, np.einsum("df,kdf->kf", signal / np.linalg.norm(signal), parts.conj())

    def at_time(shift):
        overlaps = (products @ np.exp(2j * np.pi * hertz[band] * shift)).real

        def mismatch(angles):
            turns = np.exp(1j * (np.arange(-5, 6) * angles[0] + 2 * angles[1])).view(float)
            return 1 - turns @ overlaps / np.sqrt(turns @ gram @ turns)

        grid = [(a, b) for a in np.arange(0, 2 * np.pi, 0.2) for b in np.arange(0, np.pi, 0.2)]
        starts = sorted(grid, key=mismatch)[:6]
        return min(minimize(mismatch, start, method="BFGS", options={"gtol": 1e-9}).fun for start in starts)

    spectrum = np.zeros(size, complex)
    spectrum[: len(band)][band] = products[14] + products[6]  # m = +2 and -2
    lag = (np.argmax(np.abs(fft.ifft(spectrum))) + size // 2) % size - size // 2
    found = minimize_scalar(
        lambda x: at_time((lag + x) * step * seconds), bounds=(-3, 3), options={"xatol": 1e-3}
    )
    return found.fun


@pytest.mark.parametrize(
    ("index", "mass", "size"),
    [(7, 300, 3e-3), (10, 45, 1e-3), (3, 15, 1e-4), pytest.param(10, 2.25, 1e-4, marks=pytest.mark.slow)],
)
def test_coarse_grids_agree_with_the_literal_mismatch(model, hybrid, comparison, index, mass, size):
    truth, fast = hybrid(index), comparison([mass], 5)
    other = nudged(model, truth.spec.binary, size)
    ours = fast.with_hybrid(truth.waveform, other, truth.spec.binary, truth.window[0])["by_mass"][0, 1]
    literal = literal_mismatch(truth.waveform, other, mass, *fast.sky[1])
    print(f"{mass} solar masses: ours {ours:.4e}, literal {literal:.4e}")
    assert literal > 1e-6
    assert ours == pytest.approx(literal, rel=0.05)


def test_alignment_undoes_a_shift_and_a_rotation_by_pi(hybrid):
    waveform = hybrid(10).waveform
    moved = waveform.shifted(time=40.0, phase=2 * np.pi + 0.3).rebranched(-1)
    times = np.linspace(-3000, 40, 50)
    restored = aligned(waveform, moved, -3000, 50).at(times).inertial()
    for mode, strain in waveform.at(times).inertial().items():
        np.testing.assert_allclose(restored[mode], strain, atol=1e-6)
