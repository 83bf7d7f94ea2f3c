"""Arrays of parameters, threads and worker processes."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

import hybsur
from hybsur.benchmark.harness import binary_of, random_sources
from hybsur.evaluate import memory

FREQUENCIES = np.arange(15, 700, 0.5)


@pytest.fixture(scope="module")
def sources(model):
    drawn = [
        random_sources(model.surrogate.coverage, mass, 1, seed)[0]
        for seed, mass in enumerate(range(45, 185, 2))
    ]
    for source in drawn[::3]:
        source.update(
            mass1=source["mass2"], mass2=source["mass1"], spin1z=source["spin2z"], spin2z=source["spin1z"]
        )
    return drawn


def stacked(sources):
    return {name: np.array([source[name] for source in sources]) for name in sources[0]}


@pytest.mark.parametrize("threads", [1, 3, None])
def test_each_row_is_the_single_waveform(model, sources, threads):
    batch, sampling = stacked(sources), {"f_low": 20, "delta_t": 1 / 4096}
    times, *strains = model.time_domain(**batch, **sampling, threads=threads)
    spectra = model.frequency_domain(FREQUENCIES, **batch, f_low=20, threads=threads)
    mode_times, modes = model.modes(*binary_of(batch), f_low=0.007, dt=3.0, threads=threads)
    for k, source in enumerate(sources):
        own_times, *own = model.time_domain(**source, **sampling)
        expected = np.zeros((2, len(times)))
        expected[:, np.isin(times, own_times)] = own
        np.testing.assert_array_equal([h[k] for h in strains], expected)
        np.testing.assert_array_equal(
            [h[k] for h in spectra], model.frequency_domain(FREQUENCIES, **source, f_low=20)
        )
        own_times, h = model.modes(*binary_of(source), f_low=0.007, dt=3.0)
        for mode in ((2, 2), (3, -1), (5, 5)):
            np.testing.assert_array_equal(
                modes[mode][k], np.pad(h[mode], (len(mode_times) - len(own_times), 0))
            )


def test_parameters_are_broadcast(model):
    q, spin = np.array([[1.5], [2.5], [0.5]]), [0.1, -0.2]
    _, h = model.modes(q, spin, 0.3, times=[5, -10, 0, 1], coorbital=True)
    assert h[2, 1].shape == (3, 2, 4)
    np.testing.assert_array_equal(
        h[2, 1][2, 1], model.modes(0.5, -0.2, 0.3, times=[5, -10, 0, 1], coorbital=True)[1][2, 1]
    )
    bodies = {"mass1": 30 * q, "mass2": 30, "spin1z": spin, "f_low": 20}
    assert model.duration(**bodies).shape == (3, 2)
    assert model.frequency_domain([40, 30], **bodies, distance=1)[1].shape == (3, 2, 2)
    assert model.time_domain(**bodies, distance=1, times=[0])[2].shape == (3, 2, 1)


@pytest.mark.parametrize("count", [0, 1])
def test_batches_of_none_or_one_keep_their_axis(model, count):
    bodies = {"mass1": [40.0] * count, "mass2": 30, "distance": 1, "f_low": 20}
    assert model.frequency_domain(FREQUENCIES, **bodies)[0].shape == (count, len(FREQUENCIES))
    times, plus, _ = model.time_domain(**bodies, delta_t=1 / 4096)
    assert plus.shape == (count, len(times))
    assert model.modes([2.0] * count, 0, 0, times=[0, 1])[1][3, -3].shape == (count, 2)


def test_an_error_in_one_thread_reaches_the_caller(model):
    masses = np.r_[np.full(40, 30.0), 0.1, np.full(40, 30.0)]
    with pytest.raises(hybsur.OutOfRangeError, match="the model starts at"):
        model.frequency_domain(FREQUENCIES, mass1=masses, mass2=masses, distance=1, f_low=20, threads=2)


def test_threads_may_share_a_new_model(model, model_path, sources):
    shared = hybsur.load(model_path)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda source: shared.frequency_domain(FREQUENCIES, **source), sources))
    np.testing.assert_array_equal(
        results, [model.frequency_domain(FREQUENCIES, **source) for source in sources]
    )


def test_a_worker_process_gives_the_same_waveform(model, sources):
    call = partial(model.frequency_domain, FREQUENCIES, **sources[0])
    expected = call()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        np.testing.assert_array_equal(pool.submit(call).result(), expected)
        _, h = pool.submit(model.modes, 2, 0, 0, times=[0]).result()
    assert h[3, -3] == model.modes(2, 0, 0, times=[0])[1][3, -3]


def test_memory_is_reused_only_once_no_view_of_it_is_left(model):
    def strain(phase):
        return model.time_domain(mass1=4, mass2=3, distance=1, phase=phase, f_low=20, delta_t=1 / 16384)[1]

    kept = memoryview(strain(0.0)[1000:2000:2])
    expected = np.array(kept)
    addresses = {strain(phase).ctypes.data for phase in np.linspace(1, 2, 12)}
    np.testing.assert_array_equal(kept, expected)
    assert sum(block.ctypes.data in addresses for block in memory.spares) > 0
    assert len(addresses) <= 4


def test_reused_memory_leaves_no_trace(model):
    bodies = {"mass1": [30.0, 60.0], "mass2": 30, "distance": 1, "f_low": 20}
    for call in (
        lambda: model.time_domain(**bodies, delta_t=1e-5)[1],
        lambda: model.frequency_domain(np.arange(0, 3000, 0.05), **bodies)[1],
        lambda: model.frequency_domain(np.linspace(0, 19, 60000), **bodies)[1],
        lambda: model.modes([1.5, 4], 0, 0, f_low=0.01, dt=0.1)[1][2, 0],
    ):
        expected = call().copy()
        for block in memory.spares:
            block[:] = 255  # NaN
        np.testing.assert_array_equal(call(), expected)
