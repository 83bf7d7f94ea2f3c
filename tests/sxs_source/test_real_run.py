"""The real SXS:BBH:2325, from an sxs cache and with no network, through the steps of a build."""

import numpy as np
import pytest

from hybsur import FileError
from hybsur.core.runs import Run, read_table
from hybsur.sources.files import load_rpdmb, sxs_modes
from hybsur.sources.sxs.conversion import read_catalog_run
from hybsur.sources.sxs.memory import with_memory, without_memory
from hybsur.steps.convert_run import convert_run
from hybsur.steps.download_catalog import download_catalog
from hybsur.steps.download_run import download_run
from hybsur.steps.select_runs import select_runs
from hybsur.workflow.job import call_step

NAME = "SXS:BBH:2325"


@pytest.fixture(scope="module")
def folder(real_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("real")
    download = {"cache": str(real_data / "sxs-cache"), "offline": True}
    config = {"source": "sxs", "sxs": {"selection": [NAME], "download": download}}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("socket.getaddrinfo", None)
        patch.setattr("socket.socket.connect", None)
        call_step(download_catalog, config, output=folder / "catalog.json")
        call_step(select_runs, config, catalog=folder / "catalog.json", output=folder / "selection.json")
        for resolution in ("fine", "coarse"):
            run = {"spec": read_table(folder / "selection.json")[0], "resolution": resolution}
            strain, sidecar = folder / f"{resolution}.h5", folder / f"{resolution}.json"
            call_step(download_run, config, **run, output_strain=strain, output_sidecar=sidecar)
            output = folder / f"run.{resolution}.h5"
            call_step(convert_run, config, **run, strain=strain, sidecar=sidecar, output=output)
    return folder


@pytest.mark.parametrize(("resolution", "lev"), [("fine", "Lev3"), ("coarse", "Lev2")])
def test_the_run_records_its_origin_and_has_our_conventions(folder, resolution, lev):
    run = Run.read(folder / f"run.{resolution}.h5")
    origin = run.origin
    assert (origin["id"], origin["version"], origin["resolution"]) == (NAME, "v3.0", lev)
    assert origin["md5"] in (folder / f"{resolution}.json").read_text()
    assert run.spec.binary == pytest.approx((1, 0, 0), abs=1e-3) and not run.spec.stand_in
    assert run.spec.reference_time - 30 < run.times[0] < run.spec.reference_time
    # The published model's co-orbital (4,4) is real and negative in the inspiral; the catalog's is positive.
    inspiral = run.waveform().between(2000, 8000).coorbital[4, 4]
    assert np.abs(np.angle(-inspiral)).max() < 0.2


def test_the_memory_is_removed_unless_it_is_asked_for(folder):
    removed = Run.read(folder / "run.fine.h5")
    kept = read_catalog_run(removed.spec, "fine", folder / "fine.h5", keep_memory=True)
    print(
        f"final (2,0): {kept.modes[2, 0][-1].real:.1e} with memory, {removed.modes[2, 0][-1].real:.1e} without"
    )
    assert abs(kept.modes[2, 0][-1]) > 0.05 > 50 * abs(removed.modes[2, 0][-1])


def test_sxs_restores_the_file_by_adding_memory_again(folder):
    import sxs

    strain = load_rpdmb(folder / "fine.h5")[-4000:]  # the merger, where the memory is largest
    times, modes = sxs_modes(strain)
    bare = strain.copy()
    removed = without_memory(times, modes, times[0])
    bare.ndarray[:] = np.column_stack(list(removed.values()))
    restored = sxs_modes(sxs.waveforms.memory.add_memory(bare, integration_start_time=times[0]))[1]
    error = max(np.abs(restored[mode] - h).max() for mode, h in modes.items())
    print(f"largest error after the round trip: {error:.1e}")
    assert error < 1e-9
    assert max(np.abs(h - modes[mode]).max() for mode, h in with_memory(times, removed).items()) < 1e-9


def test_another_resolutions_file_is_refused(folder):
    spec = read_table(folder / "selection.json")[0]
    with pytest.raises(FileError, match=f"not the catalog's {NAME} at Lev3"):
        read_catalog_run(spec, "fine", folder / "coarse.h5", keep_memory=True)
