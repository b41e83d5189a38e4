"""Turn inequality proofs into a verified benchmark. docs/reference/api.md describes the API."""

from importlib import import_module
from typing import TYPE_CHECKING

# Every stage and command runs this file, so the API is loaded only when it is used. The import is
# relative so that `code_version` does not count it.
if TYPE_CHECKING:
    from .api import (
        Checked,
        CheckedSolution,
        CheckedStep,
        MadeItem,
        NotConfirmed,
        Repair,
        Scored,
        Unreadable,
        make_items,
        question_text,
        read,
        score,
        standard_prompt,
        verify,
        verify_many,
    )
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'curation' has no attribute '{name}'")
        return getattr(import_module("curation.api"), name)


__all__ = [
    "Checked",
    "CheckedSolution",
    "CheckedStep",
    "MadeItem",
    "NotConfirmed",
    "Repair",
    "Scored",
    "Unreadable",
    "make_items",
    "question_text",
    "read",
    "score",
    "standard_prompt",
    "verify",
    "verify_many",
]
