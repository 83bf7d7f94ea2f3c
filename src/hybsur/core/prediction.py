"""The kernels that evaluate :class:`hybsur.core.regression.Regressions`."""

from math import log

import numpy as np

from hybsur.core.jit import summing_kernel
from hybsur.core.types import Array
from hybsur.core.vector_math import exp2


def pack(
    inputs: Array, weights: Array, lengths: Array, slopes: Array, intercepts: Array
) -> tuple[Array, Array, Array]:
    """The leading arguments of :func:`predict_into`."""
    rows = np.column_stack([-0.5 / log(2) / lengths**2, slopes, intercepts])
    return np.array(inputs.T, order="C"), np.array(weights, order="C"), np.array(rows, order="C")


@summing_kernel
def predict_into(
    inputs: Array, weights: Array, rows: Array, point: tuple[float, float, float], values: Array
) -> None:
    """Evaluate every fit at one point."""
    x, y, z = point
    squares = np.empty_like(inputs)
    for axis in range(3):
        for i in range(inputs.shape[1]):
            squares[axis, i] = (point[axis] - inputs[axis, i]) ** 2
    for j in range(len(values)):
        rate_x, rate_y, rate_z = rows[j, 0], rows[j, 1], rows[j, 2]
        total = 0.0
        for i in range(inputs.shape[1]):
            exponent = rate_x * squares[0, i] + rate_y * squares[1, i] + rate_z * squares[2, i]
            total += weights[j, i] * exp2(exponent)
        values[j] = total + rows[j, 3] * x + rows[j, 4] * y + rows[j, 5] * z + rows[j, 6]


@summing_kernel
def predict_rows(inputs: Array, weights: Array, rows: Array, points: Array, values: Array) -> None:
    for k in range(len(points)):
        predict_into(inputs, weights, rows, (points[k, 0], points[k, 1], points[k, 2]), values[k])
