"""The public calls that have no peer."""

from pathlib import Path

from hybsur import load
from hybsur.benchmark.bench import Bench
from hybsur.benchmark.harness import (
    DELTA_T,
    F_LOW,
    Call,
    Table,
    binary_of,
    geometric_sampling,
    milliseconds,
    random_sources,
)

_MASS = 60.0


def table(bench: Bench, ringdown_path: Path | None) -> Table:
    model, result = bench.model, Table(f"Other calls, at total mass {_MASS:g}")
    bodies = ("mass1", "mass2", "spin1z", "spin2z")
    calls: dict[str, Call] = {
        "`duration`": lambda s: model.duration(**{name: s[name] for name in bodies}, f_low=F_LOW),  # type: ignore[arg-type]
        "`orbital_phase`": lambda s: model.orbital_phase(*binary_of(s), **geometric_sampling(s)),
    }
    if model.surrogate.error_weights is not None:
        calls["`error_estimate`"] = lambda s: model.error_estimate(*binary_of(s))
    times = milliseconds(calls, bench.sources(_MASS, 32))
    if ringdown_path is None:
        result.left_out["The ringdown model"] = "none was given"
    else:
        ringdown = load(ringdown_path)
        calls = {
            "ringdown `remnant`": lambda s: ringdown.remnant(*binary_of(s)).spin,
            "ringdown `amplitudes`": lambda s: ringdown.amplitudes(*binary_of(s)),
            "ringdown `modes`": lambda s: ringdown.modes(*binary_of(s)),
            "ringdown `time_domain`": lambda s: ringdown.time_domain(**s, delta_t=DELTA_T),
        }
        times |= milliseconds(calls, random_sources(ringdown.coverage, _MASS, 32, bench.seed))
    result.rows = [{"Call": label, "ms": value} for label, value in times.items()]
    return result
