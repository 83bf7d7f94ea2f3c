import shutil

import numpy as np
import pytest
from incumbents import SOURCES, mismatch, with_snapping

import hybsur
from hybsur.core.units import SOLAR_MASS_MPC, SOLAR_MASS_SECONDS


@pytest.fixture(scope="module")
def waveform_modes():
    pytest.importorskip("sxs")
    from hybsur.adapters.sxs import waveform_modes

    return waveform_modes


@pytest.mark.parametrize("coorbital", [False, True])
@pytest.mark.parametrize("source", SOURCES.values())
def test_sxs_sums_our_modes_to_lals_polarizations(waveform_modes, model, exports, lal, source, coorbital):
    times, *theirs = lal(exports, source, 20.0, 30.0, 1 / 4096)
    source, total = with_snapping(model, source, 30.0, times), source["mass1"] + source["mass2"]
    binary, unit = (
        (source["mass1"] / source["mass2"], source["spin1z"], source["spin2z"]),
        total * SOLAR_MASS_SECONDS,
    )
    w = waveform_modes(model, *binary, f_ref=30 * unit, times=times / unit, coorbital=coorbital)
    assert w.frame_type == ("coorbital" if coorbital else "inertial")
    if coorbital:
        assert abs(w.data[:, w.index(2, 2)].imag).max() < 1e-12
        w = w.to_inertial_frame()
    h = (
        w.evaluate(source["inclination"], np.pi / 2 - source["phase"]).ndarray
        * total
        * SOLAR_MASS_MPC
        / source["distance"]
    )
    error = mismatch([h.real, -h.imag], theirs)
    print(f"\nsxs.WaveformModes against LAL: {error:.1e}")
    assert error < 1e-8


def test_a_subset_from_a_path(waveform_modes, model, model_path):
    w = waveform_modes(model_path, 2, 0.1, 0.3, f_low=0.01, dt=1.0, modes=[(3, 3)])
    times, h = model.modes(2, 0.1, 0.3, f_low=0.01, dt=1.0)
    np.testing.assert_array_equal(w.t, times)
    assert [tuple(mode) for mode in w.LM[w.data.any(axis=0)]] == [(3, -3), (3, 3)]
    np.testing.assert_array_equal(w.data[:, w.index(3, -3)], h[3, -3])
    assert w._metadata["stand_in"]


def test_bad_input(waveform_modes, model):
    with pytest.raises(hybsur.InputError, match="q must be one number"):
        waveform_modes(model, [2, 3], 0, 0)
    with pytest.raises(hybsur.InputError, match="times must rise"):
        waveform_modes(model, 2, 0, 0, times=[0, -10])


@pytest.mark.filterwarnings(r"ignore:\s*Could not find file named")
def test_the_catalog_sign_is_that_of_a_real_run(waveform_modes, model, real_data, tmp_path):
    import sxs

    original = max((real_data / "sxs-cache").rglob("*Lev3*Strain_N2.h5"))
    for suffix in (".h5", ".json"):
        shutil.copy(original.with_suffix(suffix), tmp_path / f"Strain_N2{suffix}")
    real = sxs.rpdmb.load(str(tmp_path / "Strain_N2.h5"))

    def sign(w, index):
        """Of h44 / h22^2, which no rotation about the orbit's axis changes."""
        return np.sign((w.data[index, w.index(4, 4)] / w.data[index, w.index(2, 2)] ** 2).real)

    expected = sign(real, real.index_closest_to(real.max_norm_time() - 2000))
    assert sign(waveform_modes(model, 1, 0, 0, times=[-2000, 0], catalog_sign=True), 0) == expected
    assert sign(waveform_modes(model, 1, 0, 0, times=[-2000, 0]), 0) == -expected
