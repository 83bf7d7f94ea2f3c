"""The ringdown model through PyCBC, sxs and the command line."""

import numpy as np
import pytest

import hybsur
from hybsur.cli import main

SOURCE = {"mass1": 30.0, "mass2": 45.0, "spin1z": 0.1, "spin2z": 0.15, "distance": 100.0, "inclination": 1.1}


@pytest.fixture(scope="module")
def path(smoke_build):
    return smoke_build / "results" / "smoke" / "ringdown.h5"


def test_pycbc(path, model_path, monkeypatch):
    waveform = pytest.importorskip("pycbc.waveform")
    call = {"approximant": "HybSurRingdown", "delta_t": 1 / 8192, "coa_phase": 0.7, **SOURCE}
    monkeypatch.setenv("HYBSUR_MODEL", str(model_path))
    with pytest.raises(hybsur.InputError, match="not a ringdown model"):
        waveform.get_td_waveform(**call)
    monkeypatch.setenv("HYBSUR_RINGDOWN_MODEL", str(path))
    qnms = [(2, 2, 0, 1), (3, 3, 0, 1)]
    found = waveform.get_td_waveform(**call, ringdown_start=25, qnms=qnms)
    times, *expected = hybsur.load(path).time_domain(
        **SOURCE, phase=0.7, delta_t=1 / 8192, start_time=25, qnms=qnms
    )
    np.testing.assert_array_equal([h.numpy() for h in found], expected)
    np.testing.assert_allclose(found[0].sample_times.numpy(), times, atol=1e-9)
    with pytest.raises(hybsur.InputError, match="not a waveform model"):
        waveform.get_td_waveform(**call | {"approximant": "HybSur"}, f_lower=20, hybsur_model=path)


def test_sxs(path):
    pytest.importorskip("sxs")
    from hybsur.adapters.sxs import waveform_modes

    w, (times, h) = waveform_modes(path, 1.5, 0.1, 0.1), hybsur.load(path).modes(1.5, 0.1, 0.1)
    np.testing.assert_array_equal(w.t, times)
    np.testing.assert_array_equal(w.data[:, w.index(3, -3)], h[3, -3])


def test_command_line(path, capsys, tmp_path):
    command = ["waveform", str(path), *(f"--{name}={value}" for name, value in SOURCE.items())]
    assert main([*command, "--start-time=30"]) == 0
    expected = hybsur.load(path).time_domain(**SOURCE, delta_t=1 / 4096, start_time=30)
    np.testing.assert_array_equal(np.loadtxt(capsys.readouterr().out.splitlines()).T, expected)
    assert main(["info", str(path)]) == 0
    assert "quasinormal modes" in capsys.readouterr().out
    assert main([*command, "--f-low=20"]) == 1
    assert "does not apply to a ringdown model" in capsys.readouterr().err
    assert main(["export", str(path), "--format=lal", f"--output={tmp_path}"]) == 1
