"""The ringdown model that :func:`hybsur.load` returns."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hybsur.core.errors import SamplingWarning
from hybsur.core.qnm import Label, harmonics_of, label_text, with_mirrors
from hybsur.core.ringdown import RingdownSurrogate
from hybsur.core.storage import STAND_IN_NOTICE, Artifact, Provenance
from hybsur.core.types import Array, Mode
from hybsur.core.units import SOLAR_MASS_MPC, SOLAR_MASS_SECONDS
from hybsur.evaluate.arguments import parameter_rows
from hybsur.evaluate.inertial_modes import Modes
from hybsur.evaluate.ringdown_binaries import Binaries, Remnant
from hybsur.evaluate.ringdown_sampling import Ringing, chosen_labels, chosen_modes


class RingdownModel:
    """The remnant and quasinormal modes of an aligned-spin binary. docs/ringdown.md fixes the conventions.

    Quasinormal modes are labelled (l, m, n, p), where p is the sign of the frequency. t = 0 is the peak
    of the all-mode amplitude, and the (2,2) mode is real and positive at :attr:`start_time`. The parameters
    of a binary may be arrays, which are broadcast together; results then have that shape in front.
    ``q`` is m1 / m2, and ``extrapolate`` lifts the limits on it and on the spins.
    """

    def __init__(self, surrogate: RingdownSurrogate, provenance: Provenance | None = None) -> None:
        self.surrogate, self.provenance = surrogate, provenance or Provenance()
        #: When the model begins, in M after the peak.
        self.start_time = surrogate.start_time
        #: The quasinormal modes, each followed by its mirror image (l, -m, n, -p).
        self.available_qnms = with_mirrors(surrogate.labels)
        #: The spherical modes with m >= 0. Each comes with its m < 0 partner.
        self.available_modes = tuple(harmonics_of(surrogate.labels))
        #: The training range of the amplitudes. That of the remnant can be wider.
        self.coverage = (surrogate.amplitude_fit or surrogate.remnant).coverage
        self._signs = np.array([(-1) ** label[0] for label in surrogate.labels])

    @classmethod
    def from_artifact(cls, artifact: Artifact) -> RingdownModel:
        return cls(RingdownSurrogate.from_artifact(artifact), artifact.provenance)

    @property
    def stand_in(self) -> bool:
        """Whether the model was trained on stand-in waveforms and not on numerical relativity."""
        return self.provenance.stand_in

    def remnant(
        self, q: ArrayLike, chi1z: ArrayLike, chi2z: ArrayLike, *, extrapolate: bool = False
    ) -> Remnant:
        """The remnant's ``mass`` (in M) and signed ``spin``, with ``mass_error`` and ``spin_error``."""
        rows, shape = parameter_rows(q=q, chi1z=chi1z, chi2z=chi2z)
        return Remnant(Binaries(self.surrogate, rows, shape, self.surrogate.remnant.coverage, extrapolate))

    def amplitudes(
        self,
        q: ArrayLike,
        chi1z: ArrayLike,
        chi2z: ArrayLike,
        *,
        start_time: float | None = None,
        extrapolate: bool = False,
    ) -> dict[Label, Any]:
        """The complex amplitudes (r h / M) of equation 1, at ``start_time`` (M after the peak) or the model's own."""
        rows, shape = parameter_rows(q=q, chi1z=chi1z, chi2z=chi2z)
        binaries = Binaries(self.surrogate, rows, shape, self.coverage, extrapolate)
        values = binaries.amplitudes(start_time)
        return self._by_label(binaries, values, values.conj() * self._signs)

    def amplitude_errors(
        self,
        q: ArrayLike,
        chi1z: ArrayLike,
        chi2z: ArrayLike,
        *,
        start_time: float | None = None,
        extrapolate: bool = False,
    ) -> dict[Label, Any]:
        """The one-sigma errors of :meth:`amplitudes`: ``.real`` for the real part, ``.imag`` for the imaginary."""
        rows, shape = parameter_rows(q=q, chi1z=chi1z, chi2z=chi2z)
        binaries = Binaries(self.surrogate, rows, shape, self.coverage, extrapolate)
        errors = binaries.amplitude_errors(start_time)
        return self._by_label(binaries, errors, errors)

    def frequencies(
        self,
        q: ArrayLike,
        chi1z: ArrayLike,
        chi2z: ArrayLike,
        *,
        total_mass: ArrayLike | None = None,
        extrapolate: bool = False,
    ) -> dict[Label, Any]:
        """Frequencies, with the sign p: in cycles per M, or in Hz for the binary's ``total_mass`` in solar masses."""
        binaries, omega = self._omega(q, chi1z, chi2z, total_mass, extrapolate)
        return self._by_label(binaries, omega.real / (2 * np.pi), omega.real / (-2 * np.pi))

    def damping_times(
        self,
        q: ArrayLike,
        chi1z: ArrayLike,
        chi2z: ArrayLike,
        *,
        total_mass: ArrayLike | None = None,
        extrapolate: bool = False,
    ) -> dict[Label, Any]:
        """The time in which each amplitude falls by e: in M, or in seconds for a ``total_mass`` in solar masses."""
        binaries, omega = self._omega(q, chi1z, chi2z, total_mass, extrapolate)
        return self._by_label(binaries, -1 / omega.imag, -1 / omega.imag)

    def modes(
        self,
        q: ArrayLike,
        chi1z: ArrayLike,
        chi2z: ArrayLike,
        *,
        start_time: float | None = None,
        dt: float | None = None,
        times: ArrayLike | None = None,
        modes: Iterable[Mode] | None = None,
        qnms: Iterable[Label] | None = None,
        extrapolate: bool = False,
    ) -> tuple[Array, Modes]:
        """Times (M after the peak) and the spherical modes ``h[l, m]`` (r h / M): equation 1.

        The samples are ``times``, or the multiples of ``dt`` (0.5 by default) from the start until the
        ringing has died away. Given a ``start_time``, the strain is zero before it. ``modes`` chooses
        spherical modes and ``qnms`` the quasinormal modes that ring in them; each brings its mirror image.
        """
        rows, shape = parameter_rows(q=q, chi1z=chi1z, chi2z=chi2z)
        binaries = Binaries(self.surrogate, rows, shape, self.coverage, extrapolate)
        wanted = chosen_modes(self.available_modes, modes)
        ringing = Ringing(
            binaries, wanted, chosen_labels(self.surrogate.labels, qnms), np.ones(len(rows)), start_time
        )
        times = ringing.times("dt", dt, times, bytes_per_sample=48 * len(wanted))
        strain = ringing.modes(times)
        return times, Modes({mode: binaries.shaped(strain[:, k]) for k, mode in enumerate(wanted)})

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
        start_time: float | None = None,
        delta_t: float | None = None,
        times: ArrayLike | None = None,
        modes: Iterable[Mode] | None = None,
        qnms: Iterable[Label] | None = None,
        extrapolate: bool = False,
    ) -> tuple[Array, Array, Array]:
        """Times (s, zero at the peak), h+ and hx, for detector-frame solar masses, Mpc and radians.

        The samples are chosen as in :meth:`modes`, and ``start_time`` stays in M. The start is not tapered.
        """
        rows, shape = parameter_rows(
            mass1=mass1, mass2=mass2, spin1z=spin1z, spin2z=spin2z,
            distance=distance, inclination=inclination, phase=phase,
        )  # fmt: skip
        total, intrinsic = rows[:, 0] + rows[:, 1], np.column_stack([rows[:, 0] / rows[:, 1], rows[:, 2:4]])
        binaries = Binaries(self.surrogate, intrinsic, shape, self.coverage, extrapolate)
        wanted, labels = chosen_modes(self.available_modes, modes), chosen_labels(self.surrogate.labels, qnms)
        ringing = Ringing(binaries, wanted, labels, total * SOLAR_MASS_SECONDS, start_time)
        times = ringing.times("delta_t", delta_t, times, bytes_per_sample=16)
        if delta_t is not None and ringing.highest_frequency * delta_t > 0.5:
            message = f"delta_t is too long for the ringdown at {ringing.highest_frequency:.0f} Hz"
            warnings.warn(
                f"{message}: the samples are exact, but their spectrum is aliased", SamplingWarning, 2
            )
        strain = ringing.polarizations(times, total * SOLAR_MASS_MPC / rows[:, 4], rows[:, 5], rows[:, 6])
        return times, binaries.shaped(strain[:, 0]), binaries.shaped(strain[:, 1])

    def info(self) -> dict[str, str]:
        """What ``hybsur info`` prints: origin, range, modes, frame and measured accuracy."""
        about = dict(self.surrogate.about)
        origin = about.pop("origin")
        return {
            "kind": "remnant and ringdown model" if self.surrogate.amplitude_fit else "remnant model",
            "origin": f"{origin} ({STAND_IN_NOTICE})" if self.stand_in else origin,
            "training range": str(self.coverage),
            "quasinormal modes": f"{label_text(*self.surrogate.labels)}, and their mirror images",
            **about,
            "written by": f"hybsur {self.provenance.hybsur_version}",
        }

    def _omega(
        self, q: Any, chi1z: Any, chi2z: Any, total_mass: Any, extrapolate: bool
    ) -> tuple[Binaries, Array]:
        """The complex angular frequencies (n, K), in the caller's units."""
        mass = {} if total_mass is None else {"total_mass": total_mass}
        rows, shape = parameter_rows(q=q, chi1z=chi1z, chi2z=chi2z, **mass)
        coverage = self.surrogate.remnant.coverage
        binaries = Binaries(self.surrogate, rows[:, :3], shape, coverage, extrapolate, depth=1)
        omega = binaries.spectrum().frequencies
        return binaries, omega / (rows[:, 3:] * SOLAR_MASS_SECONDS) if mass else omega

    def _by_label(self, binaries: Binaries, own: Array, mirrored: Array) -> dict[Label, Any]:
        """Columns (n, K) for the labels with m >= 0 and for their mirror images, as one mapping."""
        if not binaries.shape:
            values = [
                value for pair in zip(own[0].tolist(), mirrored[0].tolist(), strict=True) for value in pair
            ]
        else:
            values = list(np.stack([own.T, mirrored.T], axis=1).reshape(2 * own.shape[1], *binaries.shape))
        return dict(zip(self.available_qnms, values, strict=True))

    def __repr__(self) -> str:
        label = ", stand-in" if self.stand_in else ""
        return f"<RingdownModel: {self.coverage}; {label_text(*self.surrogate.labels)}{label}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.surrogate, self.provenance)
