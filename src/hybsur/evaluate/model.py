"""The waveform model that :func:`hybsur.load` returns."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hybsur.core.binary import heavier_first
from hybsur.core.errors import SamplingWarning
from hybsur.core.modes import mode_label
from hybsur.core.storage import Artifact, Provenance
from hybsur.core.surrogate import Surrogate
from hybsur.core.types import Array, Mode
from hybsur.core.units import SOLAR_MASS_SECONDS
from hybsur.evaluate.arguments import number, parameter_rows, require_memory, sorted_samples
from hybsur.evaluate.description import describe
from hybsur.evaluate.engine import Engine
from hybsur.evaluate.inertial_modes import Modes, sample_modes
from hybsur.evaluate.memory import new_result
from hybsur.evaluate.orbits import sample_phases
from hybsur.evaluate.polarizations import sample_polarizations
from hybsur.evaluate.request import Request, largest_ratio
from hybsur.evaluate.threads import in_chunks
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
        binaries = parameter_rows(q=q, chi1z=chi1z, chi2z=chi2z)
        request = Request(self._engine, binaries, f_low, f_ref, modes, extrapolate, threads)
        samples, skips, orbits = timeline(request, "dt", dt, times, bytes_per_sample=16 * len(request.wanted))
        strain = new_result((len(request), len(request.wanted), len(samples.rising)), complex)

        def task(chunk: slice) -> None:
            phases = orbits.phases[chunk]
            if coorbital:  # all that is left of the rotation is the half orbit that exchanges the bodies
                phases = np.zeros_like(phases) + 0.5 * (request.binaries[chunk, :1] < 1)
            sampling = (samples.rising, skips[chunk], strain[chunk].view(float))
            sample_modes(self._engine.splines, orbits.values[chunk], phases, request.wanted, *sampling)

        in_chunks(task, len(request), threads)
        shaped = request.shaped(samples.restore(strain))
        by_mode = np.moveaxis(shaped, -2, 0) if request.shape else shaped
        labels = [self.available_modes[index] for index in request.wanted.tolist()]
        return samples.given, Modes(dict(zip(labels, by_mode, strict=True)))

    def orbital_phase(
        self,
        q: ArrayLike,
        chi1z: ArrayLike,
        chi2z: ArrayLike,
        *,
        f_low: float | None = None,
        f_ref: float | None = None,
        dt: float | None = None,
        times: ArrayLike | None = None,
        extrapolate: bool = False,
    ) -> tuple[Array, Array]:
        """The times of :meth:`modes`, and phi22 / 2 in radians, unwrapped. It stops with the model."""
        binaries = parameter_rows(q=q, chi1z=chi1z, chi2z=chi2z)
        request = Request(self._engine, binaries, f_low, f_ref, None, extrapolate, None)
        samples, _, orbits = timeline(request, "dt", dt, times, bytes_per_sample=24)
        turns = sample_phases(self._engine.splines, orbits.phases, samples.given)
        return samples.given, request.shaped(2 * np.pi * (turns + 0.5 * (request.binaries[:, :1] < 1)))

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
        sources = _sources(mass1, mass2, spin1z, spin2z, distance, inclination, phase)
        request = Request(self._engine, sources, f_low, f_ref, modes, extrapolate, threads)
        samples, skips, orbits = timeline(request, "delta_t", delta_t, times, bytes_per_sample=16)
        # Quasinormal frequencies grow a little faster than m.
        fastest = 1.07 * largest_ratio(orbits.ringdown_frequencies, request.units) * request.highest_m / 2
        if delta_t is not None and fastest * delta_t > 0.5:
            message = f"delta_t is too long for the ringdown of the m = {request.highest_m} modes"
            warnings.warn(
                f"{message}: the samples are exact, but their spectrum is aliased", SamplingWarning, 2
            )
        strain = new_result((2, len(request), len(samples.rising)), float)

        def task(chunk: slice) -> None:
            binaries = (orbits.values[chunk], orbits.phases[chunk], request.factors(chunk, per_hertz=False))
            sampling = (samples.rising, request.units[chunk], skips[chunk])
            sample_polarizations(
                self._engine.splines, *binaries, *sampling, strain[0, chunk], strain[1, chunk]
            )

        in_chunks(task, len(request), threads)
        restored = samples.restore(strain)
        return samples.given, request.shaped(restored[0]), request.shaped(restored[1])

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
        sources = _sources(mass1, mass2, spin1z, spin2z, distance, inclination, phase)
        request = Request(self._engine, sources, f_low, f_ref, modes, extrapolate, threads)
        samples = sorted_samples("frequencies", frequencies)
        asked, copies = samples.rising, 1 if samples.order is None else 2
        require_memory(32.0 * copies * len(request) * len(asked), "ask for fewer frequencies or binaries")
        skip = int(asked.searchsorted(request.f_low, "left" if request.f_low else "right"))
        spectra = new_result((2, len(request), len(asked)), complex)

        def task(chunk: slice) -> None:
            spectra[:, chunk] = 0
            if skip == len(asked):
                return
            orbits, factors = request.orbits(chunk), request.factors(chunk, per_hertz=True)
            request.require_complete(orbits, chunk, asked[skip])
            plus, cross = spectra[0, chunk], spectra[1, chunk]
            self._engine.add_spectra(orbits, factors, asked, request.units[chunk], plus, cross, skip)

        in_chunks(task, len(request), threads, most=8)  # the segments of more would not stay in the cache
        restored = samples.restore(spectra)
        return request.shaped(restored[0]), request.shaped(restored[1])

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
        sources = _sources(mass1, mass2, spin1z, spin2z, 1.0, 0.0, 0.0)
        request = Request(self._engine, sources, f_low, None, None, extrapolate, None)
        return request.shaped(
            (self._engine.splines.knots[-1] - request.all_orbits().start_times) * request.units
        )

    def highest_frequency(self, total_mass: float) -> float:
        """The frequency (Hz) above which :meth:`frequency_domain` is zero, for a total mass in solar masses."""
        return float(
            self._engine.segments.nyquist[0] / (number("total_mass", total_mass) * SOLAR_MASS_SECONDS)
        )

    def error_estimate(self, q: ArrayLike, chi1z: ArrayLike, chi2z: ArrayLike) -> Any:
        """The flat-noise mismatch to expect over the late inspiral and merger, from the regressions' variances.

        It is scaled so that half of the held-out runs do better. Outside the training range it only shows
        that errors grow.
        """
        binaries, shape = parameter_rows(q=q, chi1z=chi1z, chi2z=chi2z)
        return self.surrogate.expected_mismatch(heavier_first(binaries)).reshape(shape)[()]

    def info(self) -> dict[str, str]:
        """What ``hybsur info`` prints: origin, range, modes and measured accuracy."""
        return describe(self._engine, self.provenance)

    def __repr__(self) -> str:
        label = ", stand-in" if self.stand_in else ""
        return f"<WaveformModel: {self.surrogate.coverage}; modes {mode_label(*self.available_modes)}{label}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.surrogate, self.provenance)


def _sources(*values: Any) -> tuple[Array, tuple[int, ...]]:
    names = ("mass1", "mass2", "spin1z", "spin2z", "distance", "inclination", "phase")
    return parameter_rows(**dict(zip(names, values, strict=True)))
