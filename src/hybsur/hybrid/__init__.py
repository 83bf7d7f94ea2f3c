"""Joining an inspiral to a run (NRHybSur3dq8, section V)."""
