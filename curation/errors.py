"""The one error that is shown to a user as a sentence, without a traceback."""


class CannotRun(Exception):
    """Settings, a ledger or a path that stops the whole run. The message names place and cause."""
