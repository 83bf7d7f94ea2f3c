"""Post-Newtonian mode amplitudes through 3.5PN, with spins, for black holes on circular orbits.

The series are those of Henry, Marsat and Khalil, arXiv:2209.00374, as tabulated in PNpedia
(github.com/davidtrestini/PNpedia). Each function below gives one mode as a prefactor, the power of v
at which it starts, and its coefficients from there on. In them ``n`` is the symmetric mass ratio,
``d`` = (m1 - m2)/M, ``s`` = (m1^2 chi1 + m2^2 chi2)/M^2, ``z`` = (m2 chi2 - m1 chi1)/M and
``log_v`` = ln v. Body 1 lies on +x.
"""

from collections.abc import Callable
from math import log, pi, sqrt
from typing import Any

import numpy as np
from numpy import euler_gamma

from hybsur.core.binary import symmetric_mass_ratio
from hybsur.core.types import Array, Mode

_Series = tuple[complex, int, list[Any]]
_LN2, _LN3_2, _LN5_2 = log(2), log(3 / 2), log(5 / 2)


def pn_parameters(q: Any, chi1z: Any, chi2z: Any) -> tuple[Any, Any, Any, Any]:
    """The combinations (n, d, s, z) of the module's docstring."""
    m1, m2 = q / (1 + q), 1 / (1 + q)
    return symmetric_mass_ratio(q), m1 - m2, m1**2 * chi1z + m2**2 * chi2z, m2 * chi2z - m1 * chi1z


def pn_mode(mode: Mode, binary: Any, v: Array, order: int = 7) -> Array:
    """h_lm exp(+i m phi_orb) in r h / M (equation 4), through v^``order`` beyond the leading (2,2) term.

    ``binary`` is (q, chi1z, chi2z); its entries may be arrays that broadcast against ``v``.
    """
    n, d, s, z = pn_parameters(*binary)
    prefactor, first, coefficients = _SERIES[mode](n, d, s, z, np.log(v))
    series: Any = 0j
    for coefficient in reversed(coefficients[: max(order - first, 0) + 1]):
        series = series * v + coefficient
    return prefactor * n * v ** (2 + first) * series


# fmt: off
def _h22(n: Any, d: Any, s: Any, z: Any, log_v: Any) -> _Series:
    quadratic = 4 * s**2 + 4 * s * d * z + (1 - 4 * n) * z**2
    return 8 * sqrt(pi / 5), 0, [
        1,
        0,
        (-107 + 55 * n) / 42,
        2 * pi - 2 * s - 2 / 3 * d * z,
        -2173 / 1512 - 1069 / 216 * n + 2047 / 1512 * n**2 + quadratic,
        pi * (-107 + 34 * n) / 21 - 24j * n - (163 + 92 * n) / 63 * s + (-3 + 20 * n) / 63 * d * z,
        27027409 / 646800 - 856 / 105 * (euler_gamma + 2 * _LN2 + log_v) + 428j / 105 * pi + 2 / 3 * pi**2
        + (-278185 / 33264 + 41 / 96 * pi**2) * n - 20261 / 2772 * n**2 + 114635 / 99792 * n**3
        - (4j / 3 + 4 * pi) * s - 4 / 3 * pi * d * z + (-71 / 9 + 136 / 21 * n) * s**2
        + (-739 / 63 + 136 / 21 * n) * s * d * z + (-26 / 7 + 347 / 21 * n - 136 / 21 * n**2) * z**2,
        -2173 / 756 * pi + (14333j / 162 - 2495 / 378 * pi) * n + (-4066j / 945 + 40 / 27 * pi) * n**2
        + (1061 + 4043 * n + 499 * n**2) / 84 * s + (3931 / 756 + 7813 / 378 * n + 1025 / 252 * n**2) * d * z
        + 2 * pi * quadratic + 16 / 3 * s**3 + 32 / 3 * s**2 * d * z
        + (1 - 4 * n) * (20 / 3 * s + 4 / 3 * d * z) * z**2,
    ]


def _h21(n: Any, d: Any, s: Any, z: Any, log_v: Any) -> _Series:
    tail = pi - 0.5j - 2j * _LN2
    return 8j / 3 * sqrt(pi / 5), 1, [
        d,
        3 / 2 * z,
        d * (-17 / 28 + 5 / 7 * n),
        d * tail - 43 / 7 * s * d + (-79 + 139 * n) / 14 * z,
        d * (-43 / 126 - 509 / 126 * n + 79 / 168 * n**2) + 3 / 2 * tail * z
        + 6 * s**2 * d + (4 - 24 * n) * s * z + (1 - 6 * n) * d * z**2,
        d * (-17 / 28 * tail + n * (3 / 14 * pi - 353j / 28 - 3j / 7 * _LN2))
        + (-331 / 252 + 386 / 63 * n) * s * d + (293 / 252 - 2615 / 504 * n - 1723 / 126 * n**2) * z
        + 3 * s**2 * z + 3 * s * d * z**2 + (3 / 4 - 3 * n) * z**3,
        d * (15223771 / 1455300 - 214 / 105 * (euler_gamma + log_v) + 109j / 210 * pi + pi**2 / 6
             - (319 / 105 + 2j * pi + 2 * _LN2) * _LN2 + (-102119 / 2376 + 205 / 128 * pi**2) * n
             - 4211 / 8316 * n**2 + 2263 / 8316 * n**3)
        + (181j / 70 - 43 / 7 * (pi - 2j * _LN2)) * s * d
        + (-79 / 14 * tail + n * (257 / 28 * (pi - 2j * _LN2) - 5853j / 280)) * z
        + (211 / 56 - 6 / 7 * n) * s**2 * d + (-173 / 28 + 317 / 12 * n + 24 / 7 * n**2) * s * z
        + (-201 / 56 + 46 / 3 * n + 6 / 7 * n**2) * d * z**2,
    ]


def _h33(n: Any, d: Any, s: Any, z: Any, log_v: Any) -> _Series:
    tail = 3 * pi + 6j * _LN3_2
    return -3j * sqrt(6 * pi / 7), 1, [
        d,
        0,
        d * (-4 + 2 * n),
        d * (tail - 21j / 5) - 7 / 2 * s * d + (-3 + 9 * n) / 2 * z,
        d * (123 / 110 - 1838 / 165 * n + 887 / 330 * n**2)
        + 6 * s**2 * d + (1 - 4 * n) * (6 * s * z + 3 / 2 * d * z**2),
        d * (84j / 5 - 4 * tail + n * (3 / 2 * tail - 48103j / 1215))
        + (139 - 83 * n) / 30 * s * d + (43 / 10 - 12 * n - 5 / 2 * n**2) * z,
        d * (19388147 / 280280 - 78 / 7 * (euler_gamma + 2 * _LN2 + log_v) - 246j / 35 * pi + 3 / 2 * pi**2
             + (492 / 35 + 18j * pi - 18 * _LN3_2) * _LN3_2 + (-7055 / 3432 + 41 / 64 * pi**2) * n
             - 318841 / 17160 * n**2 + 8237 / 2860 * n**3)
        + (213j / 20 - 7 / 2 * tail) * s * d + (63j / 10 - 3 / 2 * tail + n * (9 / 2 * tail - 8797j / 540)) * z
        + (-19 + 12 * n) * s**2 * d + (-24 + 116 * n - 48 * n**2) * s * z
        + (-7 + 69 / 2 * n - 12 * n**2) * d * z**2,
    ]


def _h32(n: Any, d: Any, s: Any, z: Any, log_v: Any) -> _Series:
    return 8 / 3 * sqrt(pi / 7), 2, [
        1 - 3 * n,
        2 * (s + d * z),
        -193 / 90 + 145 / 18 * n - 73 / 18 * n**2,
        2 * pi - 3j + (66j / 5 - 6 * pi) * n + (-13 + 73 / 3 * n) * s + (-31 / 3 + 10 * n) * d * z,
        -1451 / 3960 - 17387 / 3960 * n + 5557 / 220 * n**2 - 5341 / 1320 * n**3
        + (4 * pi - 2j) * s + (4 * pi - 6j) * d * z
        + (10 / 3 - 24 * n) * s**2 + (4 / 3 - 24 * n) * s * d * z + (-8 * n + 24 * n**2) * z**2,
        193j / 30 - 193 / 45 * pi + (136 / 9 * pi - 258929j / 5400) * n + (33751j / 450 - 46 / 9 * pi) * n**2
        + (4859 / 660 - 15413 / 396 * n - 419 / 44 * n**2) * s
        + (19241 / 1980 - 1616 / 55 * n - 16153 / 1980 * n**2) * d * z
        + 8 * s**3 + 16 * s**2 * d * z + (1 - 4 * n) * (10 * s + 2 * d * z) * z**2,
    ]


def _h31(n: Any, d: Any, s: Any, z: Any, log_v: Any) -> _Series:
    tail = pi - 2j * _LN2
    return 1j / 3 * sqrt(2 * pi / 35), 1, [
        d,
        0,
        -d * (8 + 2 * n) / 3,
        d * (tail - 7j / 5) + s * d / 2 + (5 - 15 * n) / 2 * z,
        d * (607 / 198 - 136 / 99 * n - 247 / 198 * n**2)
        + 6 * s**2 * d + (14 - 24 * n) * s * z + (11 / 2 - 6 * n) * d * z**2,
        d * (56j / 15 - 8 / 3 * tail - n * (1j / 15 + 7 / 6 * tail))
        + (-79 + 443 * n) / 18 * s * d + (-149 + 700 * n - 841 * n**2) / 18 * z,
        d * (10753397 / 1513512 - 26 / 21 * (euler_gamma + log_v) - 82j / 105 * pi + pi**2 / 6
             - (424 / 105 + 2j * pi + 2 * _LN2) * _LN2 + (-1738843 / 154440 + 41 / 64 * pi**2) * n
             + 327059 / 30888 * n**2 - 17525 / 15444 * n**3)
        + (47j / 20 + tail / 2) * s * d + (5 / 2 * tail - 7j / 2 + n * (11j / 20 - 15 / 2 * tail)) * z
        - (101 + 44 * n) / 3 * s**2 * d + (-200 + 476 * n + 176 * n**2) / 3 * s * z
        + (-83 / 3 + 263 / 6 * n + 44 / 3 * n**2) * d * z**2,
    ]


def _h44(n: Any, d: Any, s: Any, z: Any, log_v: Any) -> _Series:
    tail = 4 * pi + 8j * _LN2
    return -64 / 9 * sqrt(pi / 7), 2, [
        1 - 3 * n,
        0,
        -593 / 110 + 1273 / 66 * n - 175 / 22 * n**2,
        (1 - 3 * n) * (tail - 76 / 15 * s) - 42j / 5 + 1193j / 40 * n - 12 / 5 * (1 - 2 * n) * d * z,
        1068671 / 200200 - 1088119 / 28600 * n + 146879 / 2340 * n**2 - 226097 / 17160 * n**3
        + (1 - 3 * n) * (8 * s**2 + 8 * s * d * z + 2 * (1 - 4 * n) * z**2),
        tail * (-593 / 110 + 620 / 33 * n - 71 / 11 * n**2)
        + 12453j / 275 - 31525499j / 140800 * n + 4096237j / 21120 * n**2
        + (874 / 55 - 10063 / 165 * n + 971 / 55 * n**2) * s + (612 / 55 - 866 / 33 * n - 67 / 55 * n**2) * d * z,
    ]


def _h43(n: Any, d: Any, s: Any, z: Any, log_v: Any) -> _Series:
    tail = 3 * pi + 6j * _LN3_2
    spin_orbit = 5 / 2 * (s * d + (1 - 3 * n) * z)
    return -9j / 5 * sqrt(2 * pi / 7), 3, [
        d * (1 - 2 * n),
        spin_orbit,
        d * (-39 / 11 + 1267 / 132 * n - 131 / 33 * n**2),
        d * ((1 - 2 * n) * tail - 32j / 5 + 16301j / 810 * n)
        + (-1303 + 1451 * n) / 66 * s * d + (-361 + 1420 * n - 815 * n**2) / 22 * z,
        d * (7206 / 5005 - 82869 / 5720 * n + 104839 / 3432 * n**2 - 2987 / 572 * n**3)
        + tail * spin_orbit - 53j / 4 * s * d + (-16j + 6007j / 108 * n) * z
        + (1 / 2 - 20 * n) * s**2 * d + (-4 - 18 * n + 80 * n**2) * s * z + (-2 - 6 * n + 20 * n**2) * d * z**2,
    ]


def _h42(n: Any, d: Any, s: Any, z: Any, log_v: Any) -> _Series:
    return 8 / 63 * sqrt(pi), 2, [
        1 - 3 * n,
        0,
        -437 / 110 + 805 / 66 * n - 19 / 22 * n**2,
        (1 - 3 * n) * (2 * pi - 4 / 15 * s) - 21j / 5 * (1 - 4 * n) + 12 / 5 * (1 - 2 * n) * d * z,
        1038039 / 200200 - 606751 / 28600 * n + 400453 / 25740 * n**2 + 25783 / 17160 * n**3
        + (14 - 24 * n) * s**2 + (20 - 24 * n) * s * d * z + (8 - 32 * n + 24 * n**2) * z**2,
        pi * (-437 / 55 + 772 / 33 * n + 14 / 11 * n**2) + 9177j / 550 - 83029j / 880 * n + 93081j / 1100 * n**2
        + (-258 / 55 + 6653 / 165 * n - 4161 / 55 * n**2) * s
        + (-626 / 55 + 6698 / 165 * n - 435 / 11 * n**2) * d * z,
    ]


def _h55(n: Any, d: Any, s: Any, z: Any, log_v: Any) -> _Series:
    return 125j / 12 * sqrt(5 * pi / 66), 3, [
        d * (1 - 2 * n),
        0,
        d * (-263 + 688 * n - 256 * n**2) / 39,
        d * ((1 - 2 * n) * (5 * pi + 10j * _LN5_2 - 20 / 3 * s) - 181j / 14 + 105834j / 3125 * n)
        - 10 / 3 * (1 - 5 * n + 5 * n**2) * z,
        d * (9185 / 819 - 188765 / 3276 * n + 54428 / 819 * n**2 - 10567 / 819 * n**3)
        + (1 - 2 * n) * (10 * s**2 * d + (1 - 4 * n) * (10 * s * z + 5 / 2 * d * z**2)),
    ]


_SERIES: dict[Mode, Callable[..., _Series]] = {
    (2, 2): _h22, (2, 1): _h21, (3, 3): _h33, (3, 2): _h32, (3, 1): _h31,
    (4, 4): _h44, (4, 3): _h43, (4, 2): _h42, (5, 5): _h55,
}
# fmt: on
