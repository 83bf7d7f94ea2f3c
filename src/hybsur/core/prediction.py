"""The kernels that evaluate :class:`hybsur.core.regression.Regressions`."""

from math import log

import numpy as np

from hybsur.core.jit import kernel
from hybsur.core.lanes import lane, lanes, load, store
from hybsur.core.types import Array
from hybsur.core.vector_math import exp2, split_exponent

_GROUP = 8  # training inputs a pass


def pack(
    inputs: Array, weights: Array, lengths: Array, slopes: Array, intercepts: Array
) -> tuple[Array, Array, Array]:
    """The leading arguments of :func:`predict_into`. Inputs without weight fill the last group."""
    padding = ((0, 0), (0, -len(inputs) % _GROUP))
    rows = np.column_stack([-0.5 / log(2) / lengths**2, slopes, intercepts])
    return (
        np.array(np.pad(inputs.T, padding), float, order="C"),
        np.array(np.pad(weights, padding), float, order="C"),
        np.array(rows, float, order="C"),
    )


@kernel
def predict_into(
    inputs: Array, weights: Array, rows: Array, point: tuple[float, float, float], values: Array
) -> None:
    """Evaluate every fit at one point."""
    x, y, z = point
    squares, size = np.empty_like(inputs), inputs.shape[1]
    wholes, fractions = np.empty(size), np.empty(size)
    for axis in range(3):
        for i in range(size):
            squares[axis, i] = (point[axis] - inputs[axis, i]) ** 2
    for j in range(len(values)):
        rate_x, rate_y, rate_z = rows[j, 0], rows[j, 1], rows[j, 2]
        # Two loops, because the processor overlaps the passes of a short loop better than those of a long one.
        for i in range(0, size, _GROUP):
            exponent = rate_x * load(squares, i, _GROUP) + rate_y * load(squares, size + i, _GROUP)
            whole, fraction = split_exponent(exponent + rate_z * load(squares, 2 * size + i, _GROUP))
            store(wholes, i, whole)
            store(fractions, i, fraction)
        sums = lanes((0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0))
        for i in range(0, size, _GROUP):
            sums += load(weights, j * size + i, _GROUP) * exp2(
                load(wholes, i, _GROUP), load(fractions, i, _GROUP)
            )
        total = 0.0
        for k in range(0, _GROUP, 2):
            total += lane(sums, k) + lane(sums, k + 1)
        values[j] = total + rows[j, 3] * x + rows[j, 4] * y + rows[j, 5] * z + rows[j, 6]


@kernel
def predict_rows(inputs: Array, weights: Array, rows: Array, points: Array, values: Array) -> None:
    for k in range(len(points)):
        predict_into(inputs, weights, rows, (points[k, 0], points[k, 1], points[k, 2]), values[k])
