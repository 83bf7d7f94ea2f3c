"""Where runs come from: stand-ins, the user's files, or the SXS catalog."""
