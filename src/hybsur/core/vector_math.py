"""Branch-free elementary functions. A call to the C library would stop a loop from vectorising."""

from math import factorial, log, pi

import numpy as np

from hybsur.core.jit import inlined

_SINE = tuple((-1) ** k * pi ** (2 * k + 1) / factorial(2 * k + 1) for k in reversed(range(9)))
_COSINE = tuple((-1) ** k * pi ** (2 * k) / factorial(2 * k) for k in reversed(range(9)))
_POWER_OF_TWO = tuple(log(2) ** k / factorial(k) for k in reversed(range(13)))
# Adding this leaves an integer's value, plus the exponent bias, in the low bits of the float.
_EXPONENT_BITS = 2.0**52 + 1023


@inlined
def _horner(coefficients: tuple[float, ...], x: float) -> float:
    total = coefficients[0]
    for k in range(1, len(coefficients)):
        total = total * x + coefficients[k]
    return total


@inlined
def cos_sin(turns: float) -> tuple[float, float]:
    """The cosine and sine of 2 pi ``turns``, to 1e-12."""
    reduced = turns - np.rint(turns)
    square = reduced * reduced
    half_sine = reduced * _horner(_SINE, square)
    return 1 - 2 * half_sine * half_sine, 2 * half_sine * _horner(_COSINE, square)


@inlined
def exp2(x: float) -> float:
    """2 to the power ``x`` <= 0, to rounding error. Results below 2^-500 are returned as that."""
    x = x if x > -500.0 else -500.0
    whole = np.rint(x)
    scale = np.int64(np.float64(whole + _EXPONENT_BITS).view(np.int64) << 52).view(np.float64)
    return _horner(_POWER_OF_TWO, x - whole) * scale
