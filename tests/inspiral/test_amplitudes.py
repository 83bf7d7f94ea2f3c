"""The PN amplitudes, against LAL, the published model and a real run."""

import lal
import lalsimulation
import numpy as np
import pytest
from sample_runs import quick_inspiral

from hybsur.core.binary import Binary
from hybsur.core.frames import Waveform
from hybsur.inspiral.amplitudes import pn_mode
from hybsur.inspiral.waveform import AMPLITUDE_ORDERS, coorbital_amplitudes
from hybsur.sources.files import read_strain

SPEEDS = np.linspace(0.1, 0.4, 7)


def series(value):
    result = lal.CreateREAL8TimeSeries("", 0, 0, 1, lal.DimensionlessUnit, 1)
    result.data.data = [value]
    return result


# LAL's series are sound only to these orders, and its (4,4), (4,3) and (4,2) disagree with the literature.
@pytest.mark.parametrize(
    ("mode", "order"), [((2, 2), 6), ((2, 1), 5), ((3, 3), 4), ((3, 2), 5), ((3, 1), 5), ((5, 5), 5)]
)
@pytest.mark.parametrize("q", [1.3, 7.0])
def test_nonspinning_modes_are_minus_those_of_lal(mode, order, q):
    masses = lal.MSUN_SI * q / (1 + q), lal.MSUN_SI / (1 + q)
    function = getattr(lalsimulation, "SimInspiralPNMode{}{}".format(*mode))
    # With its reference speed equal to the speed, LAL's phase variable is ours.
    theirs = [function(series(v), series(0), v, *masses, lal.MRSUN_SI, order).data.data[0] for v in SPEEDS]
    np.testing.assert_allclose(pn_mode(mode, (q, 0, 0), SPEEDS, order), -np.array(theirs), rtol=1e-9)


@pytest.mark.parametrize("mode", AMPLITUDE_ORDERS)
def test_exchanging_the_bodies_negates_odd_m(mode):
    binary = Binary(2.5, 0.7, -0.4)
    exchanged = pn_mode(mode, binary.exchanged(), SPEEDS)
    np.testing.assert_allclose(exchanged, (-1) ** mode[1] * pn_mode(mode, binary, SPEEDS), rtol=1e-11)


@pytest.mark.parametrize("binary", [(1.0, 0.0, 0.0), (2.5, 0.7, -0.4), (8.0, -0.8, 0.5)])
def test_the_modes_carry_the_pn_flux(binary):
    """The published flux, with spins through 2.5PN, is an independent sum over every mode with l <= 4."""
    q, chi1, chi2 = binary
    m1, m2, eta = q / (1 + q), 1 / (1 + q), q / (1 + q) ** 2
    s, z = m1**2 * chi1 + m2**2 * chi2, (m1 - m2) * (m2 * chi2 - m1 * chi1)
    v = np.array([0.02, 0.01])
    flux = sum((m * v**3 * abs(pn_mode((ell, m), binary, v))) ** 2 for ell, m in AMPLITUDE_ORDERS) / (
        8 * np.pi
    )
    # Kidder, gr-qc/9506022, and Bohe et al., arXiv:1303.7412 and arXiv:1501.01529.
    spin_spin = (33 * (m1**2 * chi1**2 + m2**2 * chi2**2) + 62 * eta * chi1 * chi2) / 16
    terms = [
        1,
        0,
        -1247 / 336 - 35 / 12 * eta,
        4 * np.pi - 4 * s - 5 / 4 * z,
        -44711 / 9072 + 9271 / 504 * eta + 65 / 18 * eta**2 + spin_spin,
        -(8191 / 672 + 583 / 24 * eta) * np.pi + (272 / 9 * eta - 9 / 2) * s + (43 / 4 * eta - 13 / 16) * z,
    ]
    excess = flux / (32 / 5 * eta**2 * v**10) - np.polynomial.polynomial.polyval(v, terms)
    assert np.all(np.abs(excess) < 300 * v**6)


def test_signs_in_the_coorbital_frame():
    modes = coorbital_amplitudes(Binary(2.0, 0.0, 0.0), np.array([0.1]))
    for mode, direction in {(2, 2): 1, (2, 1): 1j, (3, 3): -1j, (4, 4): -1}.items():
        assert modes[mode] / abs(modes[mode]) == pytest.approx(direction, abs=0.01)


def test_modes_agree_with_the_published_model(real_data):
    limits = {(2, 2): 0.01, (2, 1): 0.05, (3, 3): 0.03, (3, 2): 0.08, (4, 4): 0.25, (5, 5): 0.25}
    rows = np.loadtxt(real_data / "published" / "NRHybSur3dq8_modes.tsv", skiprows=1)
    errors = dict.fromkeys(limits, 0.0)
    for binary in np.unique(rows[:, :3], axis=0):
        own = rows[np.all(rows[:, :3] == binary, axis=1)]
        strain = {mode: own[np.all(own[:, 3:5] == mode, axis=1)][:, 6:] @ [1, 1j] for mode in limits}
        published = Waveform.from_inertial(np.unique(own[:, 5]), strain)
        ours = quick_inspiral(Binary(*binary)).at(published.times).coorbital
        # The table leaves the branch of phi22 open, which is one sign for all odd m: (3,3) fixes it.
        published = published.rebranched(int((published.coorbital[3, 3] / ours[3, 3])[0].real < 0))
        for mode, h in published.coorbital.items():
            errors[mode] = max(errors[mode], np.abs(ours[mode] / h - 1).max())
    print("against the published modes:", {mode: f"{error:.1%}" for mode, error in errors.items()})
    assert all(errors[mode] < limit for mode, limit in limits.items())


def ratio_errors(path, binary, start, end):
    """By mode, the mean relative error of its ratio to (2,2) in a real run, at 3PN and at 3.5PN."""
    times, modes, _ = read_strain(path)
    run = Waveform.from_inertial(times, {mode: modes[mode] for mode in AMPLITUDE_ORDERS}).between(start, end)
    speed = np.cbrt(np.gradient(run.phase, run.times) / 2)
    scale = run.coorbital[2, 2] / pn_mode((2, 2), binary, speed)
    errors = {
        mode: [
            np.mean(np.abs(np.abs(scale * pn_mode(mode, binary, speed, order) / h) - 1)) for order in (6, 7)
        ]
        for mode, h in run.coorbital.items()
        if mode != (2, 2) and (binary.q > 1 or mode[1] % 2 == 0)
    }
    print(
        path.parent.name,
        {mode: "{:.1%} at 3PN, {:.1%} at 3.5PN".format(*pair) for mode, pair in errors.items()},
    )
    return errors


def test_series_are_cut_where_real_runs_favour(real_data):
    """The cuts were chosen on SXS:BBH:1450, and SXS:BBH:2325 had no part in that."""
    path = real_data / "sxs-1450-cce" / "rhOverM_SXS:BBH:1450_BondiCce_R0260_PN_aligned.h5"
    chosen_on = ratio_errors(path, Binary(4.06735, -0.28352, -0.79922), -300, -200)
    for mode, errors in chosen_on.items():
        assert AMPLITUDE_ORDERS[mode] == 6 + np.argmin(errors)
    path = real_data / "sxs-cache" / "SXS:BBH:2325v3.0" / "Lev3:Strain_N2.h5"
    unseen = ratio_errors(path, Binary(1.0, 0.0, 0.0), 6200, 7200)  # where a 4500M run has its window
    assert all(errors[AMPLITUDE_ORDERS[mode] - 6] < 0.05 for mode, errors in unseen.items())
