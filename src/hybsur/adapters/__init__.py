"""Thin bridges to PyCBC, bilby and sxs."""
