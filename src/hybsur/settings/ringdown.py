"""Settings of the ringdown model."""

from hybsur.settings.base import Section


class RingdownSettings(Section):
    start_time: float = 20.0
    """When amplitudes are fitted, in M after the peak."""
