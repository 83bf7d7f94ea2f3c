"""A loopback mirror of the SXS catalog that serves stand-in waveforms (not numerical relativity)."""

import json
import threading
from collections import defaultdict
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote, unquote

import h5py
import numpy as np

from hybsur.core.modes import negative_m
from hybsur.core.runs import Run, RunSpec
from hybsur.core.storage import STAND_IN_NOTICE, file_digest
from hybsur.settings.sources import StandInSettings
from hybsur.sources.stand_in import StandInShape, stand_in_run

_EARLY = 30.0  # M of negative retarded time, which real files have too


class Mirror(ThreadingHTTPServer):
    """Serves a folder behind a redirect. ``faults[name]`` lists what goes wrong with the next requests for a file."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder, self.requests, self.faults = Path(folder), [], defaultdict(list)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def server_close(self):
        self.closing.set()
        self.shutdown()
        super().server_close()

    def url(self, name):
        return f"http://127.0.0.1:{self.server_port}/records/{quote(name)}"

    def publish(self, catalog):
        """Serve the catalog with every link pointing here, and with the checksums of the files that are here."""
        for name, entry in catalog.items():
            for file_name, file in entry.get("files", {}).items():
                file["link"] = self.url(f"{name}/{file_name}")
                if (path := self.folder / name / file_name).exists():
                    file.update(size=path.stat().st_size, checksum="md5:" + file_digest(path, "md5"))
        (self.folder / "simulations.json").write_text(json.dumps(catalog))
        return self.url("simulations.json")


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        _, area, name = self.path.split("/", 2)
        if area == "records":
            return self._answer(302, Location=f"/storage/{name}")
        name, mirror = unquote(name), self.server
        mirror.requests.append(name)
        fault = mirror.faults[name].pop(0) if mirror.faults[name] else None
        if not (mirror.folder / name).is_file():
            return self._answer(404)
        content = (mirror.folder / name).read_bytes()
        if fault == "silent":
            mirror.closing.wait()
        elif fault == "busy":
            self._answer(429, **{"Retry-After": "1"})
        elif fault == "down":
            self._answer(503)
        elif fault == "corrupt":
            self._answer(200, content[::-1])
        elif fault == "short":
            self._answer(200, content[:-9])
        elif fault in ("cut", "slow"):
            self._answer(200, content[:9], length=len(content))
            if fault == "slow":
                mirror.closing.wait()
        else:
            self._answer(200, content)

    def _answer(self, status, content=b"", length=None, **headers):
        self.send_response(status)
        for key, value in {"Content-Length": length or len(content), **headers}.items():
            self.send_header(key, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


def add_stand_in(folder, name, entry, resolution="fine"):
    """Write one of the entry's two highest resolutions as SXS would, and return the run that the pipeline should recover.

    The entry is read afresh here, and memory is added by ``sxs``, so that a fault in ours shows.
    """
    mass = entry["reference_mass1"] + entry["reference_mass2"]
    q = entry["reference_mass1"] / entry["reference_mass2"]
    spins = [entry[f"reference_dimensionless_spin{body}"][2] for body in (1, 2)]
    spec = RunSpec(name, *((q, *spins) if q >= 1 else (1 / q, *spins[::-1])), "stand_in", stand_in=True)
    eccentricity = float(str(entry["reference_eccentricity"]).lstrip("<"))
    shape = StandInShape(entry["common_horizon_time"] / mass + _EARLY, eccentricity)
    run = stand_in_run(spec, resolution, shape, StandInSettings(), seed=0)  # in SXS's sign
    times = run.times - run.times[0] - _EARLY

    labelled = {(ell, m): h * (-1) ** m if q < 1 else h for (ell, m), h in run.modes.items()}
    file_name = f"Lev{sorted(entry['lev_numbers'])[-1 if resolution == 'fine' else -2]}:Strain_N2.h5"
    path = Path(folder) / name / (file_name if file_name in entry["files"] else "Strain_N2.h5")
    write_rpdmb(path, with_memory(times, labelled, entry["relaxation_time"]))

    spec = replace(spec, reference_time=entry["reference_time"] / mass, trusted=True)
    return Run.from_file_data(spec, times[times >= 0], {k: -h[times >= 0] for k, h in run.modes.items()}, {})


def with_memory(times, modes, start):
    """``sxs.WaveformModes`` of all modes up to l = 5, from those with m >= 0."""
    import sxs

    every = modes | {(ell, -m): negative_m(ell, h) for (ell, m), h in modes.items() if m}
    columns = [every.get((ell, m), 0j * times) for ell in range(2, 6) for m in range(-ell, ell + 1)]
    description = {"ell_min": 2, "ell_max": 5, "spin_weight": -2, "data_type": "h", "frame_type": "inertial"}
    strain = sxs.WaveformModes(np.column_stack(columns), time=times, time_axis=0, modes_axis=1, **description)
    return sxs.waveforms.memory.add_memory(strain, integration_start_time=start)[:, 4:]


def write_rpdmb(path, strain):
    import sxs

    # The format holds modes in a turning frame. Giving it one spares `sxs` ten seconds of finding its own.
    angle = -np.unwrap(np.angle(strain.ndarray[:, strain.index(2, 2)])) / 2
    log_frame = np.outer(angle / 2, [0, 0, 1])
    turning = strain.copy()
    turning.ndarray[:] *= np.exp(1j * np.outer(angle, strain.LM[:, 1]))
    turning._metadata["frame_type"] = "corotating"
    sxs.rpdmb.save(turning, path, log_frame=log_frame, verbose=False)
    with h5py.File(path, "r+") as file:
        file.attrs["notice"] = np.bytes_(STAND_IN_NOTICE)
    sidecar = json.loads(path.with_suffix(".json").read_text()) | {"notice": STAND_IN_NOTICE}
    sidecar["validation"].update(h5_file_size=path.stat().st_size, md5sum=file_digest(path, "md5"))
    path.with_suffix(".json").write_text(json.dumps(sidecar))
