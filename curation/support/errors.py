"""Errors as a user sees them: one sentence, and no traceback."""


class CannotRun(Exception):
    """Settings, a ledger or a path that stops the whole run. The message names place and cause."""


def our_fault(error: Exception) -> str:
    """For a problem that is set aside because of a bug, so that the others go on."""
    return f"The program failed on this: {type(error).__name__}: {error}"
