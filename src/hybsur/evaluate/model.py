"""The waveform model that :func:`hybsur.load` returns."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hybsur.core.binary import fit_inputs
from hybsur.core.errors import InputError, SamplingWarning
from hybsur.core.modes import mode_label
from hybsur.core.storage import Artifact, Provenance
from hybsur.core.surrogate import Surrogate
from hybsur.core.types import Array, Mode
from hybsur.core.units import SOLAR_MASS_SECONDS
from hybsur.evaluate.arguments import require_memory, samples
from hybsur.evaluate.description import describe
from hybsur.evaluate.engine import Engine, in_chunks
from hybsur.evaluate.inertial_modes import Modes, sample_modes
from hybsur.evaluate.polarizations import sample_polarizations, view
from hybsur.evaluate.request import Request, rising, unsorted
from hybsur.evaluate.timeline import timeline


class WaveformModel:
    """An aligned-spin inspiral-merger-ringdown model. docs/conventions.md fixes every sign and origin.

    The parameters of a binary may be arrays, which are broadcast together and evaluated across
    ``threads`` (by default, all cores); results then have that shape in front. ``modes`` lists (l, m),
    and either sign of m brings both. ``f_low`` and ``f_ref`` are frequencies of the (2,2) mode: ``f_ref``
    defaults to ``f_low``, and one above the frequency at the peak means the peak. ``extrapolate`` lifts
    the limits on q and the spins.
    """

    def __init__(self, surrogate: Surrogate, provenance: Provenance | None = None) -> None:
        self.surrogate, self.provenance = surrogate, provenance or Provenance()
        self._engine = Engine(surrogate)
        #: The modes with m >= 0. Each comes with its m < 0 partner.
        self.available_modes = surrogate.modes

    @classmethod
    def from_artifact(cls, artifact: Artifact) -> WaveformModel:
        return cls(Surrogate.from_artifact(artifact), artifact.provenance)

    @property
    def stand_in(self) -> bool:
        """Whether the model was trained on stand-in waveforms and not on numerical relativity."""
        return self.provenance.stand_in

    def modes(
        self,
        q: ArrayLike,
        chi1z: ArrayLike,
        chi2z: ArrayLike,
        *,
        f_low: float | None = None,
        f_ref: float | None = None,
        dt: float | None = None,
        times: ArrayLike | None = None,
        modes: Iterable[Mode] | None = None,
        coorbital: bool = False,
        extrapolate: bool = False,
        threads: int | None = None,
    ) -> tuple[Array, Modes]:
        """Times and ``h[l, m]``, in geometric units: M, cycles per M, and r h / M. ``q`` is m1 / m2.

        The samples are ``times``, or the multiples of ``dt`` from ``f_low`` on, or else the model's own
        grid. With ``coorbital``, each mode is multiplied by exp(+i m phi22 / 2).
        """
        request = Request.geometric(self._engine, q, chi1z, chi2z, f_low, f_ref, modes, extrapolate, threads)
        wanted, orbits = np.flatnonzero(request.wanted), request.orbits()
        line = timeline(request, orbits, "dt", dt, times, bytes_per_sample=16 * len(wanted))
        strain = np.zeros((len(request), len(wanted), len(line.times)), complex)

        def task(chunk: slice) -> None:
            for k in range(*chunk.indices(len(request))):
                arguments = (wanted, line.times, line.skips[k], not coorbital, strain[k].view(float))
                sample_modes(self._engine.splines, orbits.values[k], orbits.phases[k], *arguments)
                if coorbital and request.binaries[k, 0] < 1:  # the phase carries the exchange of the bodies
                    strain[k, self._engine.splines.modes[wanted, 1] % 2 == 1] *= -1

        in_chunks(task, len(request), threads)
        labels = [self.available_modes[index] for index in wanted]
        return line.given, Modes(
            {mode: request.shaped(line.restore(strain[:, k])) for k, mode in enumerate(labels)}
        )

    def time_domain(
        self,
        *,
        mass1: ArrayLike,
        mass2: ArrayLike,
        spin1z: ArrayLike = 0.0,
        spin2z: ArrayLike = 0.0,
        distance: ArrayLike,
        inclination: ArrayLike = 0.0,
        phase: ArrayLike = 0.0,
        f_low: float | None = None,
        f_ref: float | None = None,
        delta_t: float | None = None,
        times: ArrayLike | None = None,
        modes: Iterable[Mode] | None = None,
        extrapolate: bool = False,
        threads: int | None = None,
    ) -> tuple[Array, Array, Array]:
        """Times (s, zero at the peak), h+ and hx, for detector-frame solar masses, Mpc, Hz and radians.

        The samples are ``times``, or the multiples of ``delta_t`` from ``f_low`` on, or else the model's
        own grid. The start is not tapered.
        """
        source = (mass1, mass2, spin1z, spin2z, distance, inclination, phase)
        request = Request.physical(self._engine, source, f_low, f_ref, modes, extrapolate, threads)
        orbits = request.orbits()
        line = timeline(request, orbits, "delta_t", delta_t, times, bytes_per_sample=16)
        if delta_t is not None and len(request):
            fastest = (orbits.ringdown_frequencies / request.units).max() * request.highest_m / 2
            if 1.07 * fastest * delta_t > 0.5:  # quasinormal frequencies grow a little faster than m
                message = f"delta_t is too long for the ringdown of the m = {request.highest_m} modes"
                warnings.warn(
                    f"{message}: the samples are exact, but their spectrum is aliased", SamplingWarning, 2
                )
        plus, cross = np.zeros((len(request), len(line.times))), np.zeros((len(request), len(line.times)))
        factors = view(self._engine.splines.modes, request.wanted, request.scales, *request.angles)

        def task(chunk: slice) -> None:
            binaries = (orbits.values[chunk], orbits.phases[chunk], factors[chunk])
            sampling = (line.times, 1 / request.units[chunk], line.skips[chunk])
            sample_polarizations(self._engine.splines, *binaries, *sampling, plus[chunk], cross[chunk])

        in_chunks(task, len(request), threads)
        return line.given, request.shaped(line.restore(plus)), request.shaped(line.restore(cross))

    def frequency_domain(
        self,
        frequencies: ArrayLike,
        *,
        mass1: ArrayLike,
        mass2: ArrayLike,
        spin1z: ArrayLike = 0.0,
        spin2z: ArrayLike = 0.0,
        distance: ArrayLike,
        inclination: ArrayLike = 0.0,
        phase: ArrayLike = 0.0,
        f_low: float | None = None,
        f_ref: float | None = None,
        modes: Iterable[Mode] | None = None,
        extrapolate: bool = False,
        threads: int | None = None,
    ) -> tuple[Array, Array]:
        """The Fourier transforms of h+ and hx (in 1 / Hz) at any ``frequencies`` (Hz), with the peak at time zero.

        Both are zero below ``f_low``, and every mode is complete from there. If a mode would have to
        start before the model does, the call is refused.
        """
        source = (mass1, mass2, spin1z, spin2z, distance, inclination, phase)
        request = Request.physical(self._engine, source, f_low, f_ref, modes, extrapolate, threads)
        require_memory(32.0 * len(request) * np.size(frequencies), "ask for fewer frequencies or binaries")
        asked, order = rising(samples("frequencies", frequencies))
        skip = int(asked.searchsorted(request.f_low, "left" if request.f_low else "right"))
        plus, cross = (
            np.zeros((len(request), len(asked)), complex),
            np.zeros((len(request), len(asked)), complex),
        )
        factors = view(
            self._engine.splines.modes, request.wanted, request.scales * request.units, *request.angles
        )

        def task(chunk: slice) -> None:
            orbits = request.orbits(chunk)
            request.require_complete(orbits, chunk, asked[skip])
            self._engine.add_spectra(
                orbits, factors[chunk], asked, request.units[chunk], plus[chunk], cross[chunk], skip
            )

        if skip < len(asked):
            in_chunks(task, len(request), threads)
        return request.shaped(unsorted(plus, order)), request.shaped(unsorted(cross, order))

    def duration(
        self,
        *,
        mass1: ArrayLike,
        mass2: ArrayLike,
        spin1z: ArrayLike = 0.0,
        spin2z: ArrayLike = 0.0,
        f_low: float,
        extrapolate: bool = False,
    ) -> Any:
        """The seconds from when the (2,2) mode is at ``f_low`` (Hz) until the strain has faded to zero."""
        source = (mass1, mass2, spin1z, spin2z, 1.0, 0.0, 0.0)
        request = Request.physical(self._engine, source, f_low, None, None, extrapolate, None)
        return request.shaped((self._engine.splines.knots[-1] - request.orbits().start_times) * request.units)

    def highest_frequency(self, total_mass: float) -> float:
        """The frequency (Hz) above which :meth:`frequency_domain` is zero, for a total mass in solar masses."""
        return float(self._engine.segments.nyquist[0] / (total_mass * SOLAR_MASS_SECONDS))

    def error_estimate(self, q: ArrayLike, chi1z: ArrayLike, chi2z: ArrayLike) -> Any:
        """The flat-noise mismatch to expect over the late inspiral and merger, from the regressions' variances.

        It is scaled so that half of the held-out runs do better. Outside the training range it only shows
        that errors grow.
        """
        if self.surrogate.error_weights is None:
            raise InputError("this model file has no error estimate: only a build's own model.h5 does")
        request = Request.geometric(self._engine, q, chi1z, chi2z, None, None, None, True, None)
        binaries = request.binaries.copy()
        exchanged = binaries[:, 0] < 1
        binaries[exchanged] = np.column_stack([1 / binaries[exchanged, 0], binaries[exchanged, :0:-1]])
        return request.shaped(
            self.surrogate.regressions.variance(fit_inputs(binaries)) @ self.surrogate.error_weights
        )

    def info(self) -> dict[str, str]:
        """What ``hybsur info`` prints: origin, range, modes and measured accuracy."""
        return describe(self._engine, self.provenance)

    def __repr__(self) -> str:
        label = ", stand-in" if self.stand_in else ""
        return f"<WaveformModel: {self.surrogate.coverage}; modes {mode_label(*self.available_modes)}{label}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.surrogate, self.provenance)
