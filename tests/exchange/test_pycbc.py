import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from incumbents import SOURCES, mismatch, with_snapping
from scipy.interpolate import CubicSpline

import hybsur
from hybsur.core import storage

SOURCE = SOURCES["heavier first"]


@pytest.fixture(scope="module")
def waveform():
    return pytest.importorskip("pycbc.waveform")


@pytest.fixture(autouse=True)
def chosen_model(model_path, monkeypatch):
    monkeypatch.setenv("HYBSUR_MODEL", str(model_path))


def named(source=SOURCE, **others):
    """A source under PyCBC's names."""
    renamed = {"coa_phase" if name == "phase" else name: value for name, value in source.items()}
    return {"approximant": "HybSur", "f_lower": 20.0, "delta_t": 1 / 4096, "delta_f": 0.25} | renamed | others


@pytest.mark.parametrize(("source", "nodes"), [(SOURCE, 0.0), (SOURCES["lighter first"], 0.4)])
def test_time_domain_agrees_with_lal(waveform, model, exports, lal, source, nodes):
    times, *theirs = lal(exports, source, 20.0, 30.0, 1 / 4096, nodes)
    # LAL's samples lie between ours, so ours are made fine enough to interpolate.
    options = {"f_lower": 19.0, "f_ref": 30.0, "delta_t": 1 / 65536, "long_asc_nodes": nodes}
    ours = waveform.get_td_waveform(**named(with_snapping(model, source, 30.0, times), **options))
    error = mismatch([CubicSpline(h.sample_times.numpy(), h.numpy())(times) for h in ours], theirs)
    print(f"\nget_td_waveform against LAL: {error:.1e}")
    assert error < 1e-8


def test_frequency_domain_agrees_with_lal(waveform, lal_spectra):
    source, frequencies, *theirs = lal_spectra
    uniform = waveform.get_fd_waveform(**named(source, f_ref=30.0, delta_f=frequencies[1], f_final=4096))
    uneven = np.unique(np.geomspace(20 / frequencies[1], 1000 / frequencies[1], 900).astype(int))
    sequence = waveform.get_fd_waveform_sequence(
        **named(source, f_ref=30.0), sample_points=frequencies[uneven]
    )
    errors = (
        mismatch([h.numpy() for h in uniform], [h * (frequencies >= 20) for h in theirs]),
        mismatch([h.numpy() for h in sequence], [h[uneven] for h in theirs]),
    )
    print("\nget_fd_waveform and its sequence against LAL: {:.1e}, {:.1e}".format(*errors))
    assert max(errors) < 1e-8


@pytest.mark.parametrize("source", SOURCES.values())
def test_matched_filter_recovers_an_injection_by_lal(waveform, model, exports, lal, source):
    from pycbc.filter import matched_filter, sigma
    from pycbc.psd import aLIGOZeroDetHighPower
    from pycbc.types import TimeSeries

    rate, duration, band = 4096, 32, {"low_frequency_cutoff": 20.0}
    times, plus, cross = lal(exports, source, 7.5, 30.0, 1 / rate)
    response = 0.6 * plus - 0.5 * cross
    response[: 2 * rate] *= np.sin(np.linspace(0, np.pi / 2, 2 * rate)) ** 2
    data = TimeSeries(np.pad(response, (rate, (duration - 1) * rate - len(times))), 1 / rate, epoch=1e9)
    arrival = 1 - times[0]
    psd = aLIGOZeroDetHighPower(duration * rate // 2 + 1, 1 / duration, 15.0)
    options = {"f_ref": 30.0, "delta_f": 1 / duration, "f_final": rate / 2}
    plus, cross = waveform.get_fd_waveform(**named(source, **options))  # with no allowance for the snapping
    snr = matched_filter(0.6 * plus - 0.5 * cross, data, psd=psd, **band)
    peak, index = snr.abs_max_loc()
    recovered, late = peak / sigma(data, psd=psd, **band), index / rate - arrival
    print(
        f"\n{100 * recovered:.3f}% of the signal-to-noise ratio, {1e3 * late:+.3f} ms from the injected time"
    )
    assert 0.999 < recovered <= 1
    assert abs(late) < 1 / rate
    assert abs(np.angle(snr[index])) < 0.2


def test_the_cross_polarization_has_the_sign_of_imrphenomthm(waveform):
    for approximant in ("HybSur", "IMRPhenomTHM"):
        plus, cross = waveform.get_td_waveform(**named(approximant=approximant, inclination=0.0))
        h = (plus.numpy() - 1j * cross.numpy())[len(plus) // 3 : len(plus) // 2]
        assert (np.angle(h[1:] / h[:-1]) < 0).all()


def test_pycbc_has_not_replaced_our_time_domain(waveform, model):
    options = {"f_ref": 35.0, "mode_array": "22 33"}
    plus, _ = waveform.get_td_waveform(**named(**options))
    times, expected, _ = model.time_domain(
        **SOURCE, f_low=20, f_ref=35, delta_t=1 / 4096, modes=[(2, 2), (3, 3)]
    )
    np.testing.assert_array_equal(plus.numpy(), expected)
    np.testing.assert_allclose(plus.sample_times.numpy(), times, atol=1e-9)
    assert (
        waveform.get_td_waveform(**named(**options, inclination=0.1, coa_phase=2))[0].start_time
        == plus.start_time
    )
    assert waveform.cpu_td["NRHybSur3dq8"].__module__.startswith("pycbc")


@pytest.mark.parametrize("f_final", [0, 300, 512])
def test_series_are_laid_out_as_lals_are(waveform, f_final):
    ours, theirs = (
        waveform.get_fd_waveform(**named(approximant=name, f_final=f_final))[0]
        for name in ("HybSur", "IMRPhenomXHM")
    )
    assert (ours.delta_f, ours.epoch) == (theirs.delta_f, theirs.epoch)
    assert len(ours) == (len(theirs) if f_final else 2048 * 4 + 1)
    filled = ours.sample_frequencies.numpy()[ours.numpy() != 0]
    assert filled[0] == 20
    assert filled[-1] == pytest.approx(f_final or waveform.get_waveform_end_frequency(**named()), rel=2e-3)


def test_a_sequence_takes_its_lowest_frequency_as_reference(waveform):
    uniform, _ = waveform.get_fd_waveform(**named())
    sequence, _ = waveform.get_fd_waveform_sequence(**named(), sample_points=[90.0, 0.0, 20.0])
    np.testing.assert_allclose(sequence.numpy(), uniform.numpy()[[360, 0, 80]], rtol=1e-9)


def test_the_length_holds_every_mode(waveform):
    length = waveform.get_waveform_filter_length_in_time
    assert length(**named()) == pytest.approx(
        waveform.get_td_waveform(**named(f_lower=8))[0].duration, abs=1e-3
    )
    assert length(**named(mode_array="22")) == pytest.approx(
        waveform.get_td_waveform(**named())[0].duration, abs=1e-3
    )


def test_a_template_for_a_search(waveform):
    from pycbc.types import zeros

    template = waveform.get_waveform_filter(zeros(4097, np.complex64), **named(delta_f=1 / 16))
    expected = waveform.get_fd_waveform(**named(delta_f=1 / 16))[0].numpy()[:4097]
    np.testing.assert_allclose(template.numpy(), expected, rtol=1e-6)
    assert template.length_in_time == waveform.get_waveform_filter_length_in_time(**named())


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"lambda1": 300.0}, "lambda1"),
        ({"eccentricity": 0.1}, "eccentricity"),
        ({"dchi3": 0.1}, "dchi3"),
        ({"mode_array": [(4, 1)]}, r"no mode \(4,1\)"),
        ({"mass1": -3.0}, "mass1"),
        ({"delta_f": 0.0}, "delta_f"),
        ({"delta_f": 1e-12}, "GB"),
        ({"hybsur_model": "absent.h5"}, "absent.h5"),
    ],
)
def test_bad_input_is_named(waveform, change, complaint):
    with pytest.raises(hybsur.HybsurError, match=complaint):
        waveform.get_fd_waveform(**named(**change))


def test_refused_binaries_fail_as_samplers_expect(waveform):
    for change, complaint in (({"spin2y": 0.01}, "spin2y"), ({"mass2": 4.0}, "mass ratio")):
        with pytest.raises(waveform.FailedWaveformError, match=complaint):
            waveform.get_fd_waveform(**named(**change))
    assert abs(waveform.get_fd_waveform(**named(mass2=4.0, spin1x=1e-16, extrapolate="True"))[0]).max() > 0


def test_choosing_the_model(waveform, model, model_path, short_model, tmp_path, monkeypatch):
    def plus(**choice):
        return waveform.get_td_waveform(**named(**choice))[0].numpy()

    whole, short = plus(), plus(hybsur_model=short_model)
    assert not np.array_equal(whole, short)
    monkeypatch.chdir(tmp_path)
    shutil.copy(model_path, "model.h5")
    np.testing.assert_array_equal(plus(hybsur_model="model.h5"), whole)
    storage.write(tmp_path / "model.h5", short_model.surrogate.to_artifact())  # a rebuild
    np.testing.assert_array_equal(plus(hybsur_model="model.h5"), short)
    monkeypatch.delenv("HYBSUR_MODEL")
    with pytest.raises(hybsur.InputError, match="HYBSUR_MODEL"):
        plus()


def test_importing_pycbc_costs_next_to_nothing_and_needs_no_model(waveform):
    script = """
import sys, pycbc.types
before = set(sys.modules)
import hybsur.adapters.pycbc
added = set(sys.modules) - before
assert all(name.startswith("hybsur") for name in added) and "hybsur.loading" not in added, added
import hybsur.adapters.pycbc_last, pycbc.waveform
assert pycbc.waveform.cpu_td["HybSur"] is hybsur.adapters.pycbc.time_domain
"""
    subprocess.run([sys.executable, "-c", script], env=os.environ | {"HYBSUR_MODEL": "absent.h5"}, check=True)
