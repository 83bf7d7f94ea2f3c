"""The demo source: which stand-in runs to make."""

from zlib import crc32

import numpy as np

from hybsur.core.binary import Binary
from hybsur.core.runs import Role, RunSpec
from hybsur.core.types import Array
from hybsur.inspiral.library import remnant_fit
from hybsur.settings.sources import DemoSettings, RangeSettings
from hybsur.sources.points import random_points

_LENGTHS = (4270.0, 4730.0)  # M before the peak
_LONG = 30000.0
_RANDOM_COUNT = 100


def demo_runs(points: Array | None, demo: DemoSettings, covered: RangeSettings, seed: int) -> list[RunSpec]:
    """Training runs at ``points`` (random ones if there are none), and the validation runs."""

    def draw(label: str, count: int, within: RangeSettings = covered) -> Array:
        return random_points(within, count, np.random.default_rng([seed, crc32(label.encode())]))

    if points is None:
        points = draw("train", demo.count or _RANDOM_COUNT)
    outside = draw("extrapolation", demo.extrapolation_runs)
    outside[::2, 0] = covered.mass_ratio[1] * np.linspace(1.25, 1.1, len(outside[::2]))
    outside[1::2, 1] = [0.95 * (-1) ** k for k in range(len(outside[1::2]))]
    groups: dict[Role, Array] = {
        "train": points[: demo.count],
        "test": draw("test", demo.test_runs),
        "long": draw("long", demo.long_runs),
        "extrapolation": outside,
    }
    return [
        stand_in_spec(f"stand-in-{role}-{index:03d}", Binary(*point.tolist()), role, seed)
        for role, group in groups.items()
        for index, point in enumerate(group)
    ]


def stand_in_spec(name: str, binary: Binary, role: Role = "train", seed: int = 0) -> RunSpec:
    length = (
        _LONG
        if role == "long"
        else np.random.default_rng([seed, crc32(name.encode()), 0, 1]).uniform(*_LENGTHS)
    )
    shape = {"length": round(length)}
    mass, spin = remnant_fit(binary)
    resolutions = {"fine": shape} | ({} if role == "test" else {"coarse": shape})
    return RunSpec(
        name, *binary, "stand_in", role, resolutions, remnant_mass=mass, remnant_spin=spin, stand_in=True
    )
