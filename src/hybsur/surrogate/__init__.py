"""From hybrids to a fitted model (NRHybSur3dq8, sections II and VI)."""
