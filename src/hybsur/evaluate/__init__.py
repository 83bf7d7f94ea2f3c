"""The evaluator. It needs only NumPy, SciPy, h5py and Numba."""
