"""Settings of the SXS source."""

from hybsur.settings.base import Section


class SxsSettings(Section):
    tag: str = "v3.0.0"
    """The catalog release."""
