"""Quasinormal frequencies, and the extraction of amplitudes."""

import numpy as np
import pytest
from ringdown_cases import ALL_LABELS, bare_ringdown, synthetic_recovery

from hybsur import OutOfRangeError
from hybsur.core.qnm import FUNDAMENTAL, mirror
from hybsur.core.units import SOLAR_MASS_SECONDS
from hybsur.ringdown.extraction import mismatch, qnm_strain
from hybsur.ringdown.survey import SCAN_LABELS, SCAN_STARTS, Scan, instability, survey_labels
from hybsur.ringdown.tables import tabulate


def pykerr_frequency(ell, m, n, spin):
    import pykerr

    cycles, damping = pykerr.qnmfreq(1, spin, ell, m, n), pykerr.qnmtau(1, spin, ell, m, n)
    return (2 * np.pi * cycles - 1j / damping) * SOLAR_MASS_SECONDS


@pytest.mark.parametrize("spin", [-0.9, -0.27, 0.0, 0.69, 0.97])
def test_frequencies_match_pykerr(table, spin):
    labels = [label for label in ALL_LABELS if label[1] and label[2] in (0, 1) and label[3] > 0]
    expected = [pykerr_frequency(*label[:3], spin) for label in labels]
    np.testing.assert_allclose(table.spectrum(labels, 1, spin).frequencies, expected, atol=1e-6)


@pytest.mark.slow
def test_the_surveys_overtones_stay_on_their_branches():
    labels = [label for label in survey_labels(7) if label[3] > 0]
    table = tabulate(labels, polish=False)
    for spin in (0.3, 0.7, 0.95):  # neighbouring overtones are about 0.15 apart
        expected = [pykerr_frequency(*label[:3], spin) for label in labels]
        np.testing.assert_allclose(table.spectrum(labels, 1, spin).frequencies, expected, atol=1e-2)


def test_a_negative_spin_keeps_the_branch_that_turns_with_the_binary(table):
    own, mirrored = table.spectrum([FUNDAMENTAL, mirror(FUNDAMENTAL)], 1, -0.27).frequencies
    assert own == pytest.approx(0.34415 - 0.08919j, abs=1e-5)
    assert mirrored == pytest.approx(-own.conjugate())


def test_a_spin_beyond_the_table_is_refused(table):
    with pytest.raises(OutOfRangeError, match=r"up to 0\.998"):
        table.spectrum([FUNDAMENTAL], 1, 0.9995)


@pytest.mark.parametrize("spin", [-0.7, -0.27, 0.3, 0.9])
def test_synthetic_amplitudes_are_recovered(table, spin):
    assert synthetic_recovery(table, spin) < 1e-8


def test_the_survey_and_scan_have_the_papers_modes():
    assert len(set(survey_labels(7))) == 168
    assert len({*SCAN_LABELS, *map(mirror, SCAN_LABELS)}) == 26


def test_a_pure_ringdown_has_the_same_amplitude_from_every_start(table):
    times, labels, amplitudes = (
        np.arange(-10, 90.1, 0.25),
        [FUNDAMENTAL, (2, 2, 0, -1)],
        np.array([0.01, 0.1j]),
    )
    modes = qnm_strain(table.spectrum(labels, 0.99, -0.2), amplitudes, times - 20)
    scan = Scan.of(
        [bare_ringdown((8, -0.8, 0), 0.99, -0.2, times, modes)], table, SCAN_LABELS, SCAN_STARTS, 20.0
    )
    prograde, retrograde = scan.about_the_spin(np.array([-0.2]))
    np.testing.assert_allclose(prograde[0], np.where(SCAN_STARTS <= 70, 0.1, np.nan), rtol=1e-7)
    np.testing.assert_allclose(retrograde[0], np.where(SCAN_STARTS <= 70, 0.01, np.nan), rtol=1e-7)


def test_the_instability_of_a_steady_drift_is_that_of_equation_2():
    centres, values = instability(SCAN_STARTS, 1 + 0.01 * SCAN_STARTS)
    np.testing.assert_allclose(values, 0.01**2 * 15**2 / 12 / (1 + 0.01 * centres), rtol=0.02)


def test_the_mismatch_counts_both_signs_of_m_and_ignores_scale():
    times = np.linspace(0, 10, 50)
    first = {(2, 2): np.exp(-1j * times), (2, 0): np.ones(50, complex)}
    second = {(2, 2): 3 * np.exp(0.2j) * first[2, 2], (2, 0): 3 * first[2, 0]}
    assert mismatch(times, first, second) == pytest.approx(2 / 3 * (1 - np.cos(0.2)))
