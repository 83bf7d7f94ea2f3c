"""What all sections of the settings share."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, PositiveFloat


class Section(BaseModel):
    """A group of settings that refuses unknown keys. Each field's docstring is its entry in the manual."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
        defer_build=True,
    )


def _ordered(pair: tuple[float, float]) -> tuple[float, float]:
    if pair[0] > pair[1]:
        raise ValueError("the lower limit must come first")
    return pair


ORDERED = AfterValidator(_ordered)
PositiveInterval = Annotated[tuple[PositiveFloat, PositiveFloat], ORDERED]
