"""The kernels of one model, joined up. Callers have checked their arguments."""

from functools import cached_property

import numpy as np

from hybsur.core.binary import symmetric_mass_ratio
from hybsur.core.errors import OutOfRangeError
from hybsur.core.surrogate import Surrogate
from hybsur.core.types import Array
from hybsur.evaluate.orbits import Orbits, solve_orbits
from hybsur.evaluate.segments import TRANSFORM_SIZE, Segments, make_segments
from hybsur.evaluate.spectrum import finish_spectra, start_spectra
from hybsur.evaluate.splines import make_splines


class Engine:
    def __init__(self, surrogate: Surrogate) -> None:
        self.surrogate = surrogate
        self.splines = make_splines(surrogate)

    @cached_property
    def segments(self) -> Segments:
        knots, highest_q = self.splines.knots, max(self.surrogate.coverage.allowed[0][1], 10.0)
        return make_segments(
            knots[0], knots[-1], self.surrogate.smooth_before, symmetric_mass_ratio(highest_q)
        )

    def orbits(self, binaries: Array, f_low: Array, f_ref: Array) -> Orbits:
        """``binaries`` (n, 3 or more) starts with q, chi1z and chi2z. Frequencies are in cycles per M."""
        return Orbits(*solve_orbits(self.splines, *self.surrogate.regressions.packed, binaries, f_low, f_ref))

    def add_spectra(
        self,
        orbits: Orbits,
        factors: Array,
        frequencies: Array,
        units: Array,
        plus: Array,
        cross: Array,
        skip: int,
    ) -> None:
        """Add to complex ``plus`` and ``cross`` (n, F), from sample ``skip`` on. See :mod:`.spectrum`."""
        outputs = (plus.view(float), cross.view(float), skip)
        windowed, reaches, steady = start_spectra(
            self.splines, self.segments, orbits.values, orbits.phases, factors, frequencies, units, *outputs
        )
        if not steady:
            raise OutOfRangeError(
                "this far outside its training range, the model's inspiral does not chirp steadily"
            )
        transforms = np.empty((*windowed.shape[:2], TRANSFORM_SIZE // 2 + 2, 2), complex)
        # NumPy's transform spares the half second that importing SciPy's costs.
        np.fft.rfft(windowed, axis=2, out=transforms[:, :, 1:])
        finish_spectra(self.segments, transforms.view(float), reaches, frequencies, units, *outputs)
