"""Measuring a model's errors (NRHybSur3dq8, section VII)."""
