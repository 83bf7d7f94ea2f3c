"""The entry point that PyCBC loads last, which puts our time-domain function back.

On learning the length of an approximant that has a frequency-domain form, PyCBC replaces its time-domain
function with an inverse transform, which is slower and moves the default reference frequency.
"""

from hybsur.adapters.pycbc import end_frequency, time_domain

# Only now, in case this module is imported first: PyCBC then comes back here for end_frequency.
from pycbc.waveform.plugin import add_custom_waveform  # isort: skip

__all__ = ["end_frequency"]

add_custom_waveform("HybSur", time_domain, "time", force=True)
