"""The figures of NRHybSur3dq8."""
