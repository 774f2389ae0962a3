"""Errors that a user can act on. Each message is one line, and holds no dictated text."""


class GranitedError(Exception):
    """Shown to the user as it is, without a traceback."""


class ConfigError(GranitedError):
    """A file that the user wrote cannot be used."""


class ModelError(GranitedError):
    """The model cannot be fetched, built, loaded or run."""


class MicrophoneError(GranitedError):
    """There is no microphone to listen to."""


class AudioFileError(GranitedError):
    """A file holds no audio that can be decoded."""


class RefusedError(GranitedError):
    """The daemon will not do this now, or cannot be reached."""


class DeliveryError(GranitedError):
    """An output could not write or erase text. The user is told, and the plugin stays loaded."""
