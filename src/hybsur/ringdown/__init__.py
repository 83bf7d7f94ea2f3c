"""Building the remnant and ringdown model (NRSur3dq8_RD)."""
