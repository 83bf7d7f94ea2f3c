"""The errors and warnings that users meet."""


class HybsurError(Exception):
    """A fault that the message explains in full, so that no traceback is needed."""


class InputError(HybsurError, ValueError):
    """An argument, setting, table or run that cannot be used."""


class OutOfRangeError(InputError):
    """A well-formed request that lies outside what the model covers."""


class FileError(HybsurError, OSError):
    """A file that is missing, damaged, of the wrong kind, or cannot be written."""


class StandInWarning(UserWarning):
    """The model was trained on stand-in waveforms."""


class ExtrapolationWarning(UserWarning):
    """The binary lies outside the training range."""


class SamplingWarning(UserWarning):
    """The time step is too long for the ringdown of the modes asked for."""
