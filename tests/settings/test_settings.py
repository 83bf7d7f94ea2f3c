"""One validated configuration, with the paper's values as defaults."""

import runpy

import pytest
import yaml
from builds import ROOT

from hybsur.core.errors import InputError
from hybsur.settings.build import parse_settings


@pytest.mark.parametrize("path", sorted((ROOT / "config").glob("*.yaml")), ids=lambda path: path.name)
def test_every_bundled_config_is_valid(path):
    config = yaml.safe_load(path.read_text())
    assert parse_settings(config).source == config.get("source", "demo")


def test_defaults_of_the_early_stages_are_the_papers():
    settings = parse_settings({})
    assert (settings.range.mass_ratio, settings.range.spin) == ((1, 8), (-0.8, 0.8))
    greedy, hybrid = settings.greedy, settings.hybrid
    assert (greedy.points, greedy.duration, greedy.validation_factor, greedy.face_fraction) == (
        100,
        5000,
        10,
        0.3,
    )
    assert (hybrid.window_delay, hybrid.window_orbits, hybrid.frequency_range) == (1000, 3, 0.005)


def test_a_change_deep_in_a_section_keeps_that_sections_other_defaults():
    changed = parse_settings({"greedy": {"regression": {"restarts": 5}}, "hybrid": None, "seed": None})
    default = parse_settings({})
    assert changed.greedy.regression == default.greedy.regression.model_copy(update={"restarts": 5})
    assert (changed.hybrid, changed.seed) == (default.hybrid, 0)


def test_values_read_as_yaml_gives_them():
    # YAML reads 1e-2 as text, and a bare run name such as 1419 as a number.
    settings = parse_settings(yaml.safe_load("checks: {max_cost: 1e-2}\nexclude: 1419\nconjugate: yes"))
    assert (settings.checks.max_cost, settings.exclude, settings.conjugate) == (0.01, ("1419",), True)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"conjugated": True}, r"conjugated is not a setting \(did you mean conjugate\?\)"),
        (
            {"hybrid": {"Window_Orbit": 2}},
            r"hybrid\.Window_Orbit is not a setting \(did you mean window_orbits",
        ),
        ({"unknown": None}, "unknown is not a setting"),
        ({"hybrid": 3}, "hybrid = 3"),
        ({"hybrid": {"window_orbits": 0}}, r"hybrid\.window_orbits = 0"),
        ({"checks": {"max_cost": float("nan")}}, r"checks\.max_cost = nan"),
        ({"range": {"spin": [0.5, -0.5]}}, "lower limit must come first"),
        ({"range": {"spin": [-1.5, 0.5]}}, r"range\.spin"),
        ({"range": {"mass_ratio": [0.125, 1]}}, r"range\.mass_ratio"),
        ({"greedy": {"duration": 500}}, r"greedy\.duration"),
        ({"modes": [[3, 3]]}, r"must include \(2,2\)"),
        ({"name": "../elsewhere"}, "name = "),
        ({"runs": "runs.tsv"}, "needs `source: local`"),
    ],
)
def test_a_wrong_setting_is_named(config, message):
    with pytest.raises(InputError, match=message):
        parse_settings(config)


def test_the_manual_is_current():
    page = runpy.run_path(str(ROOT / "docs" / "make_settings.py"))["settings_page"]()
    assert page == (ROOT / "docs" / "settings.md").read_text("utf-8"), "run: python docs/make_settings.py"
