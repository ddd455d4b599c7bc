"""Refusals. Each message is one line that a user can act on."""


class SpreccError(Exception):
    """Anything that commands and pages show as a message instead of a traceback."""


class InputError(SpreccError, ValueError):
    """A sequence, recipe, file or setting cannot be used."""


class BankError(SpreccError):
    """A bank or a saved file is missing, damaged, busy or from a newer release."""


class ServiceError(SpreccError):
    """A web service or an external program failed."""
