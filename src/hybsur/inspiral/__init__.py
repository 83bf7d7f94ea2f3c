"""The early inspiral: PN amplitudes on an EOB phase (NRHybSur3dq8, section IV)."""
