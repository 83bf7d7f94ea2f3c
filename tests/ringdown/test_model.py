"""The evaluator, as users call it."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import lal
import numpy as np
import pytest

import hybsur
from hybsur import ExtrapolationWarning, InputError, OutOfRangeError, SamplingWarning
from hybsur.core.binary import Binary
from hybsur.core.frames import relative_error
from hybsur.core.qnm import FUNDAMENTAL, OVERTONE
from hybsur.inspiral.library import remnant_fit
from hybsur.sources.stand_in import clean_waveform

BINARY = (3.0, 0.3, -0.4)
SOURCE = {
    "mass1": 45.0, "mass2": 15.0, "spin1z": 0.3, "spin2z": -0.4, "distance": 400.0, "inclination": 1.1, "phase": 0.7,
}  # fmt: skip
UNIT = 60 * lal.MTSUN_SI
TIMES = np.linspace(20, 100, 321)


def test_the_corner_of_the_range_has_a_negative_spin_and_the_right_branch(ringdown):
    remnant = ringdown.remnant(8, -0.8, -0.8)
    assert (remnant.mass, remnant.spin) == pytest.approx(remnant_fit(Binary(8, -0.8, -0.8)), abs=2e-4)
    assert remnant.spin < -0.27
    assert 0 < remnant.mass_error < 1e-2 > remnant.spin_error > 0
    _, h = ringdown.modes(8, -0.8, -0.8, times=[80, 80.01], qnms=[FUNDAMENTAL])
    measured = 1j * np.log(h[2, 2][1] / h[2, 2][0]) / 0.01
    assert remnant.mass * measured == pytest.approx(0.344 - 0.0892j, abs=1e-3)
    assert 2 * np.pi * ringdown.frequencies(8, -0.8, -0.8)[FUNDAMENTAL] == pytest.approx(measured.real)
    assert ringdown.damping_times(8, -0.8, -0.8)[FUNDAMENTAL] == pytest.approx(-1 / measured.imag)


def test_physical_frequencies_and_damping_times_match_pycbc(ringdown):
    from pycbc.conversions import get_lm_f0tau

    remnant = ringdown.remnant(*BINARY)
    frequencies, times = (
        ringdown.frequencies(*BINARY, total_mass=60),
        ringdown.damping_times(*BINARY, total_mass=60),
    )
    for ell, m, n in [(2, 2, 0), (2, 2, 1), (3, 3, 0)]:
        frequency, time = get_lm_f0tau(60 * remnant.mass, remnant.spin, ell, m, n)
        assert (frequencies[ell, m, n, 1], times[ell, m, n, 1]) == pytest.approx((frequency, time), rel=1e-6)
        assert (frequencies[ell, -m, n, -1], times[ell, -m, n, -1]) == pytest.approx(
            (-frequency, time), rel=1e-6
        )


@pytest.mark.parametrize("binary", [BINARY, (1 / 3, -0.4, 0.3), (6.0, -0.7, 0.2)])
def test_each_mode_has_the_sign_of_lals_model(ringdown, binary):
    q, chi1z, chi2z = binary
    reference = clean_waveform(Binary(*binary) if q > 1 else Binary(1 / q, chi2z, chi1z), 500)
    reference = reference.shifted(time=-reference.peak_time())
    expected = reference.shifted(phase=2 * np.pi * (q < 1) - reference.phase_at(20)).at(TIMES).inertial()
    _, h = ringdown.modes(*binary, times=TIMES)
    errors = {mode: relative_error(TIMES, expected, {mode: h[mode]}) for mode in ringdown.available_modes}
    assert {(2, 0), (2, 1), (3, 3), (4, 4)} < set(errors)
    assert errors[2, 2] < 1e-3
    assert max(errors.values()) < 0.2  # the wrong sign would give 2


def test_modes_are_equation_1_of_the_amplitudes(ringdown, table):
    remnant, amplitudes = ringdown.remnant(*BINARY), ringdown.amplitudes(*BINARY)
    spectrum = table.spectrum(list(amplitudes), remnant.mass, remnant.spin)
    _, h = ringdown.modes(*BINARY, times=TIMES)
    assert {(2, -2, 0, -1), (2, 0, 0, -1), (3, -3, 0, -1)} < set(amplitudes)
    for ell, m in h:
        expected = sum(
            amplitude * spectrum.mixing[k, ell - 2] * np.exp(-1j * spectrum.frequencies[k] * (TIMES - 20))
            for k, (label, amplitude) in enumerate(amplitudes.items())
            if label[1] == m
        )
        np.testing.assert_allclose(h[ell, m], expected, atol=1e-11)
    assert abs(np.angle(h[2, 2][0])) < 0.02


def test_polarizations_are_the_modes_in_lals_harmonics(ringdown):
    times, plus, cross = ringdown.time_domain(**SOURCE, delta_t=1 / 8192)
    _, h = ringdown.modes(*BINARY, times=times / UNIT)
    total = sum(lal.SpinWeightedSphericalHarmonic(1.1, np.pi / 2 - 0.7, -2, *mode) * h[mode] for mode in h)
    np.testing.assert_allclose(
        (plus - 1j * cross) * 400e6 * lal.PC_SI / (60 * lal.MRSUN_SI), total, atol=1e-11
    )
    assert 0 <= times[0] - 20 * UNIT < 1 / 8192
    assert abs(total[-1]) < 1e-6 * abs(total[0])


def test_a_later_start_is_the_same_signal_with_zeros_before_it(ringdown):
    whole = ringdown.modes(*BINARY, times=TIMES)[1][3, 3]
    later = ringdown.modes(*BINARY, times=[-1e9, 0, *TIMES, 1e9], start_time=35)[1][3, 3]
    np.testing.assert_allclose(later, [0, 0, *np.where(TIMES >= 35, whole, 0), 0], atol=1e-15)
    assert ringdown.modes(*BINARY, start_time=35.2, dt=0.5)[0][0] == 35.5
    first, decayed = (ringdown.amplitudes(*BINARY, start_time=start)[OVERTONE] for start in (None, 35))
    alone = ringdown.modes(*BINARY, times=[20, 35], qnms=[(2, -2, 1, -1)])[1][2, 2]
    assert decayed / first == pytest.approx(alone[1] / alone[0])
    errors = [ringdown.amplitude_errors(*BINARY, start_time=start)[OVERTONE] for start in (None, 35)]
    assert abs(errors[1] / errors[0]) == pytest.approx(abs(decayed / first))


def test_the_sampling_and_the_choice_of_modes_change_nothing(ringdown):
    times, fine = ringdown.modes(*BINARY, dt=0.1)
    sparse_times, sparse = ringdown.modes(*BINARY, dt=12, modes=[(3, -3)])
    assert list(sparse) == [(3, 3), (3, -3)]
    np.testing.assert_allclose(sparse[3, 3][:5], fine[3, 3][np.searchsorted(times, sparse_times[:5] - 1e-6)])
    np.testing.assert_allclose(ringdown.modes(*BINARY, times=[36, 24])[1][3, 3], sparse[3, 3][1::-1])


def test_exchanging_the_bodies_turns_the_source_by_pi(ringdown):
    exchanged = SOURCE | {"mass1": 15, "mass2": 45, "spin1z": -0.4, "spin2z": 0.3, "phase": 0.7 + np.pi}
    np.testing.assert_allclose(
        ringdown.time_domain(**exchanged)[1:], ringdown.time_domain(**SOURCE)[1:], atol=1e-32
    )
    below, above = ringdown.amplitudes(0.9999, 0.5, -0.5), ringdown.amplitudes(np.float32(1.0001), 0.5, -0.5)
    assert abs(above[2, 1, 0, 1]) > 1e-3
    assert below == pytest.approx(above, abs=1e-4)


def test_arrays_give_what_single_calls_give(ringdown):
    q, chi1z = np.array([[0.5], [4.0]]), np.array([-0.3, 0.0, 0.6])
    remnants, (times, h) = ringdown.remnant(q, chi1z, 0.1), ringdown.modes(q, chi1z, 0.1)
    for index in np.ndindex(2, 3):
        binary = (q[index[0], 0], chi1z[index[1]], 0.1)
        for name in ("mass", "spin", "mass_error", "spin_error"):
            assert getattr(remnants, name)[index] == pytest.approx(
                getattr(ringdown.remnant(*binary), name), rel=1e-4
            )
        for method in (
            ringdown.amplitudes,
            ringdown.amplitude_errors,
            ringdown.frequencies,
            ringdown.damping_times,
        ):
            many = {label: values[index] for label, values in method(q, chi1z, 0.1).items()}
            assert many == pytest.approx(method(*binary), rel=1e-5)
        np.testing.assert_allclose(h[2, -1][index], ringdown.modes(*binary, times=times)[1][2, -1], atol=1e-9)
    assert ringdown.amplitudes([], 0, 0)[FUNDAMENTAL].shape == (0,)


def test_binaries_of_different_mass_each_begin_at_their_own_start(ringdown):
    times, plus, _ = ringdown.time_domain(**SOURCE | {"mass1": [45, 105]}, delta_t=1 / 8192)
    assert np.array_equal(plus[1] != 0, times >= 40 * UNIT)
    alone = ringdown.time_domain(**SOURCE, times=times)[1]
    np.testing.assert_allclose(plus[0], alone, atol=1e-29)


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"spin1z": np.nan}, InputError, "spin1z"),
        ({"distance": -1}, InputError, "distance"),
        ({"mass2": 0}, InputError, "mass2"),
        ({"inclinaton": 0}, TypeError, "inclinaton"),
        ({"mass1": 300}, OutOfRangeError, "mass ratio"),
        ({"start_time": 0.006}, OutOfRangeError, "earliest time is 20, in M"),
        ({"times": [0, 0.01]}, OutOfRangeError, r"earliest time is 0\.00591"),
        ({"times": [0.01], "delta_t": 1e-4}, InputError, "not both"),
        ({"delta_t": 1e-18}, InputError, "GB"),
        ({"modes": [(6, 6)]}, InputError, r"no mode \(6,6\)"),
        ({"modes": (2, 2)}, InputError, "modes must be a list"),
        ({"qnms": [(2, 2, 5, 1)]}, InputError, r"no mode \(2,2,5,1\)"),
        ({"qnms": [FUNDAMENTAL], "modes": [(3, 3)]}, InputError, "none of the qnms"),
    ],
)
def test_bad_input_is_named(ringdown, changes, error, message):
    with pytest.raises(error, match=message):
        ringdown.time_domain(**SOURCE | changes)


def test_warnings_point_at_the_caller(ringdown):
    for method in (ringdown.remnant, ringdown.amplitudes, ringdown.frequencies, ringdown.modes):
        with pytest.warns(ExtrapolationWarning) as caught:
            method(9, 0, 0)
        assert caught[0].filename == __file__
    with pytest.warns(SamplingWarning, match="aliased"):
        ringdown.time_domain(**SOURCE, delta_t=1 / 512)
    assert 0.98 < ringdown.remnant(12, 0, 0, extrapolate=True).mass < 1


def test_pickles_and_threads_give_the_same_output(ringdown):
    expected, copy = ringdown.time_domain(**SOURCE), pickle.loads(pickle.dumps(ringdown))
    with ThreadPoolExecutor(2) as pool:
        for result in pool.map(lambda _: copy.time_domain(**SOURCE), range(4)):
            np.testing.assert_array_equal(result, expected)
    assert copy.stand_in


def test_a_model_from_metadata_has_the_remnant_but_no_amplitudes(ringdown, ringdown_build):
    model = hybsur.load(ringdown_build / "remnant.h5")
    assert model.remnant(*BINARY).spin == ringdown.remnant(*BINARY).spin
    assert model.frequencies(*BINARY)[FUNDAMENTAL] == pytest.approx(
        ringdown.frequencies(*BINARY)[FUNDAMENTAL]
    )
    assert model.info()["kind"] == "remnant model"
    with pytest.raises(InputError, match="only the remnant"):
        model.modes(*BINARY)


def test_evaluating_needs_no_pipeline_package(ringdown_build):
    code = "import sys, hybsur; hybsur.load(sys.argv[1]).modes(2, 0, 0); print(*sys.modules)"
    result = subprocess.run(
        [sys.executable, "-c", code, ringdown_build / "ringdown.h5"], capture_output=True, text=True
    )
    assert "StandInWarning" in result.stderr
    assert "numba" in result.stdout
    assert not {"qnm", "sklearn", "lal", "pydantic", "matplotlib", "snakemake"} & set(result.stdout.split())
