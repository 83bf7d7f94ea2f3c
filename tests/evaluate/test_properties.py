"""Properties that hold for any binary. The examples are drawn from a fixed seed."""

import pickle
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hybsur
from hybsur.core import storage

pytestmark = pytest.mark.filterwarnings(
    "ignore::hybsur.SamplingWarning", "ignore::hybsur.ExtrapolationWarning"
)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)

SPINS, ANGLES = st.floats(-0.8, 0.8), st.floats(-7, 7)
RATIOS = st.floats(1.001, 8).flatmap(lambda q: st.sampled_from([q, 1 / q]))
FREQUENCIES = np.geomspace(20, 2000, 150)


@st.composite
def sources(draw):
    q, mass = draw(RATIOS), draw(st.floats(15, 300))
    bodies = {
        "mass1": mass * q / (1 + q),
        "mass2": mass / (1 + q),
        "spin1z": draw(SPINS),
        "spin2z": draw(SPINS),
    }
    return bodies | {"distance": draw(st.floats(1, 1e4)), "inclination": draw(ANGLES), "phase": draw(ANGLES)}


def assert_same(ours, theirs, tolerance=3e-5):
    """Rounding a mass ratio moves the phase by several 1e-6 rad, since the regressions' terms cancel."""
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=tolerance * np.abs(theirs).max())


def both_domains(model, source, scale=1.0):
    times = np.linspace(-1, 0.1, 300) * scale
    strain = model.time_domain(**source, f_ref=25 / scale, times=times)[1:]
    return np.array(strain), np.array(model.frequency_domain(FREQUENCIES / scale, **source, f_ref=25 / scale))


@seeded
@given(sources())
def test_exchanging_the_bodies_is_half_an_orbit(model, source):
    exchanged = source | {"phase": source["phase"] + np.pi}
    exchanged.update(
        mass1=source["mass2"], mass2=source["mass1"], spin1z=source["spin2z"], spin2z=source["spin1z"]
    )
    for ours, theirs in zip(both_domains(model, source), both_domains(model, exchanged), strict=True):
        assert_same(ours, theirs)


@seeded
@given(sources(), st.floats(0.01, 1e5), st.floats(0.1, 10))
def test_mass_and_distance_only_scale_the_waveform(model, source, scale, farther):
    scaled = source | {name: source[name] * scale for name in ("mass1", "mass2")}
    strain, spectra = both_domains(model, scaled | {"distance": source["distance"] * farther}, scale)
    expected = both_domains(model, source)
    assert_same(strain * farther / scale, expected[0])
    assert_same(spectra * farther / scale**2, expected[1])


@seeded
@given(sources())
def test_the_view_from_below_reverses_the_cross_polarization(model, source):
    below = source | {"inclination": np.pi - source["inclination"]}
    for ours, (plus, cross) in zip(both_domains(model, source), both_domains(model, below), strict=True):
        assert_same(ours, [plus, -cross], 1e-12)


@seeded
@given(sources(), st.floats(15, 60), st.floats(12, 200), st.floats(1e-4, 0.02), st.data())
def test_samples_are_independent_of_each_other_and_of_f_low(model, source, f_low, f_ref, step, data):
    times, *strain = model.time_domain(**source, f_low=f_low, f_ref=f_ref, delta_t=step)
    chosen = data.draw(st.lists(st.integers(0, len(times) - 1), min_size=1, max_size=30))
    _, *part = model.time_domain(**source, f_ref=f_ref, times=times[chosen])
    np.testing.assert_allclose(part, np.array(strain)[:, chosen], rtol=0, atol=1e-11 * np.abs(strain).max())

    spectra = np.array(model.frequency_domain(FREQUENCIES, **source, f_ref=f_ref))
    chosen = data.draw(st.lists(st.integers(0, len(FREQUENCIES) - 1), min_size=1, max_size=30))
    part = model.frequency_domain(FREQUENCIES[chosen], **source, f_low=f_low, f_ref=f_ref)
    np.testing.assert_allclose(
        part, (spectra * (f_low <= FREQUENCIES))[:, chosen], rtol=0, atol=1e-11 * abs(spectra).max()
    )


@settings(seeded, max_examples=300)
@given(sources(), st.data())
def test_any_numbers_give_finite_strain_or_our_own_error(model, source, data):
    arguments = source | {"f_low": 20.0, "f_ref": 30.0, "extrapolate": data.draw(st.booleans())}
    wild = st.floats() | st.floats(-30, 30) | st.floats(-6, 6).map(lambda power: 10**power)
    arguments |= data.draw(
        st.dictionaries(st.sampled_from([*source, "f_low", "f_ref"]), wild, min_size=1, max_size=2)
    )
    with suppress(hybsur.InputError):
        assert np.isfinite(model.time_domain(**arguments, times=[-0.1, 0.0, 0.01])).all()
    with suppress(hybsur.InputError):
        assert np.isfinite(model.frequency_domain(FREQUENCIES, **arguments)).all()


@settings(seeded, max_examples=10)
@given(sources())
def test_files_and_pickles_return_the_same_model(model, tmp_path_factory, source):
    path = tmp_path_factory.mktemp("copy") / "model.h5"
    storage.write(path, model.surrogate.to_artifact())
    for copy in (hybsur.load(path), pickle.loads(pickle.dumps(model))):
        for ours, theirs in zip(both_domains(copy, source), both_domains(model, source), strict=True):
            np.testing.assert_array_equal(ours, theirs)


@settings(seeded, max_examples=200)
@given(st.data())
def test_a_damaged_file_is_refused_or_unharmed(model, model_path, tmp_path_factory, data):
    content = bytearray(model_path.read_bytes())
    place = data.draw(st.integers(0, 8000) | st.integers(0, len(content) - 1))  # bookkeeping comes first
    damage = data.draw(st.sampled_from(["flip", "blank", "cut"]))
    if damage == "flip":
        content[place] ^= 1 << data.draw(st.integers(0, 7))
    elif damage == "blank":
        content[place : place + 512] = bytes(len(content[place : place + 512]))
    else:
        del content[place:]
    path = tmp_path_factory.getbasetemp() / "damaged.h5"
    path.write_bytes(content)
    try:
        loaded = hybsur.load(path)
    except hybsur.FileError as error:
        assert "damaged.h5" in str(error)
    else:  # the damage fell on padding
        for mode, h in loaded.modes(3, 0.1, 0.2)[1].items():
            np.testing.assert_array_equal(h, model.modes(3, 0.1, 0.2)[1][mode])
        assert loaded.info() == model.info()
