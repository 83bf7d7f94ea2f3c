"""The SXS catalog as a source of runs."""
