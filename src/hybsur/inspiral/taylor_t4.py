"""The TaylorT4 orbital evolution (NRHybSur3dq8, section IV.1).

The energy and flux are those of Blanchet, Living Rev. Rel. 17, 2, with the 4PN flux of
arXiv:2304.11185, and with spins through 2.5PN (arXiv:1303.7412, arXiv:1501.01529).
"""

from math import log, pi
from typing import Any

import numpy as np
from numpy import euler_gamma
from scipy.integrate import solve_ivp

from hybsur.core.binary import symmetric_mass_ratio
from hybsur.core.types import Array
from hybsur.inspiral.amplitudes import pn_parameters

#: The orbital speed at the innermost stable circular orbit, where the orbital frequency is 6^(-3/2).
ISCO_SPEED = 6**-0.5


def acceleration_series(q: Any, chi1z: Any, chi2z: Any) -> tuple[Array, Array]:
    """(a, b), each (9, ...), in dv/dt = 32 eta v^9 / 5 times the sum of (a_k + b_k ln v) v^k."""
    n, d, s, z = pn_parameters(q, chi1z, chi2z)
    ln2, ln3 = log(2), log(3)
    quadratic = 4 * s**2 + 4 * s * d * z + (1 - 4 * n) * z**2
    # fmt: off
    energy = [
        1, 0, -3 / 4 - n / 12, 14 / 3 * s + 2 * d * z,
        -27 / 8 + 19 / 8 * n - n**2 / 24 - quadratic,
        (11 - 61 / 9 * n) * s + (3 - 10 / 3 * n) * d * z,
        -675 / 64 + (34445 / 576 - 205 / 96 * pi**2) * n - 155 / 96 * n**2 - 35 / 5184 * n**3,
        0,
        -3969 / 128 + (-123671 / 5760 + 9037 / 1536 * pi**2 + 896 / 15 * (euler_gamma + 2 * ln2)) * n
        + (-498449 / 3456 + 3157 / 576 * pi**2) * n**2 + 301 / 1728 * n**3 + 77 / 31104 * n**4,
    ]
    flux = [
        1, 0, -1247 / 336 - 35 / 12 * n, 4 * pi - 4 * s - 5 / 4 * d * z,
        -44711 / 9072 + 9271 / 504 * n + 65 / 18 * n**2 + 2 * quadratic + z**2 / 16,
        -(8191 / 672 + 583 / 24 * n) * pi + (-9 / 2 + 272 / 9 * n) * s + (-13 / 16 + 43 / 4 * n) * d * z,
        6643739519 / 69854400 + 16 / 3 * pi**2 - 1712 / 105 * (euler_gamma + 2 * ln2)
        + (-134543 / 7776 + 41 / 48 * pi**2) * n - 94403 / 3024 * n**2 - 775 / 324 * n**3,
        (-16285 / 504 + 214745 / 1728 * n + 193385 / 3024 * n**2) * pi,
        -323105549467 / 3178375200 + 232597 / 4410 * euler_gamma - 1369 / 126 * pi**2 + 39931 / 294 * ln2
        - 47385 / 1568 * ln3 + (-1452202403629 / 1466942400 + 41478 / 245 * euler_gamma - 267127 / 4608 * pi**2
                                + 479062 / 2205 * ln2 + 47385 / 392 * ln3) * n
        + (1607125 / 6804 - 3157 / 384 * pi**2) * n**2 + 6875 / 504 * n**3 + 5 / 6 * n**4,
    ]
    # fmt: on
    energy_log, flux_log = 896 / 15 * n, {6: -1712 / 105, 8: 232597 / 4410 + 41478 / 245 * n}
    slope = [(1 + k / 2) * term for k, term in enumerate(energy)]  # dE/dv, over its leading term
    slope[8] += energy_log / 2
    plain, logarithmic = np.zeros((2, 9, *np.shape(n)))
    for k in range(9):
        plain[k] = flux[k] - sum(slope[j] * plain[k - j] for j in range(1, k + 1))
        logarithmic[k] = flux_log.get(k, 0) - sum(slope[j] * logarithmic[k - j] for j in range(1, k + 1))
    logarithmic[8] -= 5 * energy_log
    return plain, logarithmic


def taylor_t4(binaries: Array, times: Array) -> tuple[Array, Array]:
    """Orbital speed and orbital phase, each (binaries, times), for rows of (q, chi1z, chi2z).

    ``times`` (M) rises to at most 0, when each binary reaches the ISCO speed and has phase zero.
    """
    plain, logarithmic = acceleration_series(*binaries.T)
    scale = 32 / 5 * symmetric_mass_ratio(binaries[:, 0])

    def rates(_: float, state: Array) -> Array:
        v = state[: len(binaries)]
        series = np.polynomial.polynomial.polyval(v, plain + logarithmic * np.log(v), tensor=False)
        return np.concatenate([scale * v**9 * series, v**3])

    final = np.repeat([ISCO_SPEED, 0.0], len(binaries))
    solution = solve_ivp(rates, (0, times[0]), final, "DOP853", times[::-1], rtol=1e-12, atol=1e-13)
    return solution.y[: len(binaries), ::-1], solution.y[len(binaries) :, ::-1]
