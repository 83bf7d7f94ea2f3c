"""A waveform model in words."""

import numpy as np

from hybsur.core.binary import binaries_from_inputs
from hybsur.core.modes import mode_label
from hybsur.core.storage import STAND_IN_NOTICE, Provenance
from hybsur.core.units import SOLAR_MASS_SECONDS
from hybsur.evaluate.engine import Engine


def describe(engine: Engine, provenance: Provenance) -> dict[str, str]:
    surrogate, about = engine.surrogate, engine.surrogate.about
    origin = about.get("origin", "unknown")
    binaries = binaries_from_inputs(surrogate.regressions.inputs)
    none = np.zeros(len(binaries))
    start = (
        engine.orbits(binaries, none, none).lowest_frequencies.max() * max(m for _, m in surrogate.modes) / 2
    )
    lines = {
        "kind": "inspiral-merger-ringdown waveform model",
        "origin": f"{origin} ({STAND_IN_NOTICE})" if provenance.stand_in else origin,
        "training range": str(surrogate.coverage),
        "modes": mode_label(*surrogate.modes),
        "times": f"{surrogate.times[0]:.3g}M to {surrogate.times[-1]:.0f}M, on {len(surrogate.times)} samples",
        "lowest total mass": f"{start / (20 * SOLAR_MASS_SECONDS):.3g} solar masses, with every mode complete from 20 Hz",
        "regressions": str(len(surrogate.basis)),
    }
    if accuracy := about.get("leave_one_out"):
        against = "stand-in hybrids" if provenance.stand_in else "the training hybrids"
        lines["accuracy"] = (
            f"leave-one-out flat-noise mismatch against {against}: median {accuracy['median']:.1e}, "
            f"95th percentile {accuracy['95th percentile']:.1e}"
        )
    else:
        lines["accuracy"] = "not recorded in this file"
    if "import_error" in about:
        lines["error of the compact grid"] = f"{about['import_error']:.1e} (equation 18)"
    return lines | {"written by": f"hybsur {provenance.hybsur_version}"}
