import numpy as np
import pytest

from hybsur import InputError
from hybsur.core.units import SOLAR_MASS_SECONDS
from hybsur.validation.detector import Detector, design_density, tabulated_density

BAND = np.geomspace(20, 2000, 50)


def curve(path, text_of=lambda f, a: f"{f} {a}", hertz=(10, 100, 4000), scale=1e-23, header=""):
    path.write_text(header + "\n".join(text_of(f, scale * f / 100) for f in hertz), encoding="utf-8")
    return path


def test_the_design_curve_is_lals():
    import lalsimulation

    expected = [lalsimulation.SimNoisePSDaLIGOZeroDetHighPower(frequency) for frequency in BAND]
    np.testing.assert_allclose(design_density(BAND), expected, rtol=1e-4)


@pytest.mark.parametrize(
    "saved",
    [
        {},
        {"text_of": lambda f, a: f"{f},{a}\r", "header": "\ufeff# Hz, strain\n"},
        {"text_of": lambda f, a: f"{f}\t{a}\t7", "hertz": (4000, 100, 10, 0)},
    ],
)
def test_a_users_curve_reads_as_it_is_saved(tmp_path, saved):
    density = tabulated_density(curve(tmp_path / "asd.txt", **saved), BAND)
    np.testing.assert_allclose(density, (1e-25 * BAND) ** 2)


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ({"hertz": (30, 4000)}, "does not span 20 Hz to 2000 Hz"),
        ({"scale": 1e-46}, "power spectral density"),
        ({"text_of": lambda f, a: str(f)}, "two columns"),
    ],
)
def test_an_unusable_curve_is_refused(tmp_path, saved, message):
    with pytest.raises(InputError, match=message):
        tabulated_density(curve(tmp_path / "asd.txt", **saved), BAND)


def test_the_band_scales_with_the_mass():
    weights = Detector(BAND, BAND**2, np.array([1.0, 10.0])).inverse_noise(
        np.array([40, 400, 4000]) * SOLAR_MASS_SECONDS
    )
    np.testing.assert_allclose(weights, [[1 / 4, 1 / 400, 0], [0, 1 / 4, 1 / 400]])
