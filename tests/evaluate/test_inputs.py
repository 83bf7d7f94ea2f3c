"""What callers may pass, and what they are told when they may not."""

import tracemalloc
import warnings

import numpy as np
import pytest

import hybsur
from hybsur.core.coverage import Coverage

SOURCE = {
    "mass1": 40,
    "mass2": 20,
    "spin1z": 0.25,
    "spin2z": -0.5,
    "distance": 400,
    "inclination": 1,
    "phase": 2,
    "f_low": 20,
}
PAPER_RANGE = Coverage.of(np.array([[1, -0.8, 0.8], [8, 0.8, -0.8]]))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("spin1z", np.nan), ("spin2z", [0.1, np.inf]), ("distance", -1), ("mass1", 0), ("mass2", [10, -10]),
        ("inclination", "1.0"), ("phase", 1j), ("mass1", None), ("mass2", [[1], [1, 2]]), ("f_low", -20),
        ("f_ref", np.nan), ("f_low", [20, 30]), ("threads", 0), ("threads", 1.5), ("modes", []), ("modes", (2, 2)),
    ],
)  # fmt: skip
def test_a_bad_argument_is_named(model, name, value):
    with pytest.raises(hybsur.InputError, match=f"^{name} "):
        model.time_domain(**SOURCE | {name: value}, delta_t=1 / 4096)
    with pytest.raises(hybsur.InputError, match=f"^{name} "):
        model.frequency_domain([30.0], **SOURCE | {name: value})


@pytest.mark.parametrize("value", [[20, np.nan, 30], [np.nan], [np.inf, 20], [[20, 30]], 20, ["20"]])
def test_bad_samples_are_named(model, value):
    with pytest.raises(hybsur.InputError, match=r"^frequencies "):
        model.frequency_domain(value, **SOURCE)
    with pytest.raises(hybsur.InputError, match=r"^times "):
        model.modes(2, 0, 0, times=value)


def test_other_mistakes_are_named(model):
    for words, call in {
        "frequencies must be zero or positive": lambda: model.frequency_domain([-1.0, 20], **SOURCE),
        "dt must be positive": lambda: model.modes(2, 0, 0, dt=0),
        "q must be positive": lambda: model.modes(-2, 0, 0),
        "give dt or times, not both": lambda: model.modes(2, 0, 0, dt=1, times=[0]),
        r"no mode \(4,-1\), \(6,6\); it has \(2,2\)": lambda: model.modes(
            2, 0, 0, modes=[(2, 2), (4, -1), (6, 6)]
        ),
        r"do not match: q \(2,\), chi1z \(3,\)": lambda: model.modes([1, 2], [0, 0, 0], 0),
        "share no grid": lambda: model.time_domain(**SOURCE | {"mass1": [30, 40]}),
        "total_mass must be positive": lambda: model.highest_frequency(0),
    }.items():
        with pytest.raises(hybsur.InputError, match=words):
            call()
    with pytest.raises(TypeError, match="inclinaton"):
        model.time_domain(**SOURCE, inclinaton=1)


@pytest.mark.parametrize("kind", [np.float32, np.float64, np.array, lambda value: np.array(value, ">f8")])
def test_any_kind_of_number_is_computed_in_double_precision(model, kind):
    frequencies = np.arange(20.0, 300)
    converted = {name: kind(value) for name, value in SOURCE.items()}
    floats = {name: float(value) for name, value in SOURCE.items()}
    np.testing.assert_array_equal(
        model.time_domain(**converted, delta_t=kind(1 / 4096)), model.time_domain(**floats, delta_t=1 / 4096)
    )
    np.testing.assert_array_equal(
        model.frequency_domain(kind(frequencies), **converted), model.frequency_domain(frequencies, **floats)
    )


def test_the_caller_s_arrays_are_neither_changed_nor_kept(model):
    times, masses = np.arange(50.0, -500, -1), np.array([30.0, 20.0])
    for array in (times, masses):
        array.flags.writeable = False
    model.time_domain(**SOURCE | {"mass1": masses}, times=times[::2] / 4096)
    rising = np.arange(-500.0, 50)
    assert not np.shares_memory(model.modes(2, 0, 0, times=rising)[0], rising)
    own, h = model.modes(2, 0, 0)
    expected = own.copy(), h[2, 2].copy()
    own[:] = h[2, 2][:] = 0
    again, h = model.modes(2, 0, 0)
    np.testing.assert_array_equal((again, h[2, 2]), expected)


def test_just_below_equal_masses_the_bodies_are_exchanged(model):
    _, h = model.modes(0.9999, 0.5, -0.25, f_low=0.006, dt=2.0)
    _, exchanged = model.modes(1 / 0.9999, -0.25, 0.5, f_low=0.006, dt=2.0)
    for ell, m in h:
        np.testing.assert_allclose(h[ell, m], (-1) ** m * exchanged[ell, m], rtol=0, atol=1e-11)


@pytest.mark.parametrize(
    ("binary", "outcome"),
    [
        ((8, 0.8, -0.8), None), ((1 / 8, -0.8, 0.8), None), ((8.2, 0, 0), "warning"), ((10 + 2e-15, 1, -1), "warning"),
        ((0.1, 0, 0.9), "warning"), ((10.01, 0, 0), "mass ratio"), ((0.09, 0, 0), "mass ratio"),
        ((2, 1.01, 0), "spin of the heavier"), ((0.5, -1.01, 0), "spin of the lighter"),
    ],
)  # fmt: skip
def test_the_limits_of_the_paper_s_range(binary, outcome):
    with warnings.catch_warnings(action="error"):
        PAPER_RANGE.check(*binary, extrapolate=True)
        if outcome is None:
            PAPER_RANGE.check(*binary, extrapolate=False)
        else:
            expected = (
                (hybsur.ExtrapolationWarning, "extrapolating")
                if outcome == "warning"
                else (hybsur.OutOfRangeError, outcome)
            )
            with pytest.raises(expected[0], match=expected[1]):
                PAPER_RANGE.check(*binary, extrapolate=False)


def test_runs_with_equal_spins_do_not_cover_unequal_ones():
    with pytest.raises(hybsur.OutOfRangeError, match="difference of the spins"):
        Coverage.of(np.array([[1, 0, 0], [4, 0.8, 0.8]])).check(2, 0.7, 0.1, extrapolate=False)


@pytest.mark.parametrize("others", [[], [2.0, 3.0, 0.4]])
def test_the_model_enforces_its_range(model, others):
    with pytest.warns(hybsur.ExtrapolationWarning) as caught:
        model.modes([*others, 1 / 9], 0, 0, times=[0])
    assert caught[0].filename == __file__
    with pytest.raises(hybsur.OutOfRangeError, match=r"mass ratio is 12.*extrapolate=True"):
        model.modes([12, *others], 0, 0, times=[0])
    with warnings.catch_warnings(action="error"):
        assert model.modes([12, *others], 0, 0, times=[0], extrapolate=True)[1][2, 2].all()


def test_a_request_too_large_for_memory_is_refused_before_any_is_used(model):
    many = np.linspace(1.5, 2, 10**5)
    calls = [
        lambda: model.time_domain(**SOURCE, delta_t=1e-13),
        lambda: model.time_domain(**SOURCE, delta_t=5e-324),
        lambda: model.modes(2, 0, 0, dt=1e-3),
        lambda: model.modes(many, 0, 0, f_low=1e-3, dt=0.1),
        lambda: model.modes(many[:, None, None], many[:, None] / 9, many / 9),
        lambda: model.modes(2, 0, 0, times=np.broadcast_to(0, 10**13)),
        lambda: model.frequency_domain(np.broadcast_to(30.0, 10**13), **SOURCE),
        lambda: model.frequency_domain(np.linspace(20, 30, 10**6), **SOURCE | {"phase": many}),
    ]
    tracemalloc.start()
    try:
        for call in calls:
            with pytest.raises(hybsur.InputError, match="GB, and this machine has"):
                call()
        assert tracemalloc.get_traced_memory()[1] < 1e8
    finally:
        tracemalloc.stop()
