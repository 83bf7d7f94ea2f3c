"""Random and corner points of a parameter range, as rows of (q, chi1z, chi2z)."""

from itertools import product

import numpy as np

from hybsur.core.types import Array
from hybsur.settings.sources import RangeSettings


def limits(covered: RangeSettings) -> Array:
    """Lower and upper limits, shape (3, 2)."""
    return np.array([covered.mass_ratio, covered.spin, covered.spin])


def corners(covered: RangeSettings) -> Array:
    return np.unique(list(product(*limits(covered))), axis=0)


def random_points(
    covered: RangeSettings, count: int, generator: np.random.Generator, face_fraction: float = 0.0
) -> Array:
    """Uniform points, of which ``face_fraction`` are moved onto a random face."""
    bounds = limits(covered)
    points = generator.uniform(bounds[:, 0], bounds[:, 1], size=(count, 3))
    on_face = np.arange(round(face_fraction * count))
    axes = generator.integers(3, size=len(on_face))
    points[on_face, axes] = bounds[axes, generator.integers(2, size=len(on_face))]
    return points
