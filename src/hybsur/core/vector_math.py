"""Branch-free elementary functions of floats or lanes. A call to the C library would stop a loop from vectorising."""

from math import factorial, log, pi
from typing import Any

from numpy.polynomial import Chebyshev, Polynomial

from hybsur.core.jit import inlined
from hybsur.core.lanes import add_to_exponent, at_least


def _economised(taylor: list[float], low: float, high: float, terms: int) -> tuple[float, ...]:
    """A shorter series, lowest power first, whose error is spread evenly from ``low`` to ``high``."""
    series = Polynomial(taylor).convert(domain=[low, high], kind=Chebyshev).truncate(terms)
    return tuple(series.convert(kind=Polynomial).coef.astype(float).tolist())


_SINE = _economised([(-1) ** k * pi ** (2 * k + 1) / factorial(2 * k + 1) for k in range(11)], 0, 0.25, 7)
_COSINE = _economised([(-1) ** k * pi ** (2 * k) / factorial(2 * k) for k in range(11)], 0, 0.25, 7)
_POWER_OF_TWO = _economised([log(2) ** k / factorial(k) for k in range(15)], -0.5, 0.5, 11)
#: Adding this rounds a float below 2^51 to an integer, which then fills the last bits of the sum.
_ROUNDER = 1.5 * 2.0**52


@inlined
def _horner(c: tuple[float, ...], x: Any) -> Any:
    total = c[-1] * x + c[-2]
    for k in range(len(c) - 3, -1, -1):
        total = total * x + c[k]
    return total


@inlined
def cos_sin(turns: Any) -> tuple[Any, Any]:
    """The cosine and sine of 2 pi ``turns``, to 2e-12."""
    reduced = turns - ((turns + _ROUNDER) - _ROUNDER)
    square = reduced * reduced
    half_sine = reduced * _horner(_SINE, square)
    twice = half_sine + half_sine
    return 1.0 - twice * half_sine, twice * _horner(_COSINE, square)


@inlined
def split_exponent(x: Any) -> tuple[Any, Any]:
    """Lanes ``x`` <= 0 as the arguments of :func:`exp2`. Anything below -500 counts as that."""
    x = at_least(x, -500.0)
    whole = x + _ROUNDER
    return whole, x - (whole - _ROUNDER)


@inlined
def exp2(whole: Any, fraction: Any) -> Any:
    """2 to a power that :func:`split_exponent` has split, to rounding error."""
    return add_to_exponent(_horner(_POWER_OF_TWO, fraction), whole)
