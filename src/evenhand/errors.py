"""The errors that a user can act on. Each message names the cause and the next step."""


class EvenhandError(Exception):
    """The base of every error that Evenhand raises on purpose."""


class InputError(EvenhandError):
    """A file, a row or a text cannot be read."""


class SettingsError(EvenhandError):
    """An option or a settings file is wrong."""


class ModelError(EvenhandError):
    """A model cannot be fetched, built or loaded."""


class OutputError(EvenhandError):
    """A result cannot be written."""
