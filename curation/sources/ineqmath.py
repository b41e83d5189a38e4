"""The two columns that IneqMath adds to a problem: `choices` and `theorems`."""

from __future__ import annotations

import re
import string

from curation.sources.cells import as_texts, unpacked

_LETTERED = re.compile(r"\s*\(?([A-Z])[).:]\s*")
_NICKNAMES = re.compile(r"'Nickname': (?:array\()?(\[[^\]]*\])")


def with_choices(text: str, choices: object) -> str:
    """The problem with its options, because an answer's letter means nothing without them."""
    choices = unpacked(choices)
    if isinstance(choices, dict):
        choices = [f"({letter}) {option}" for letter, option in choices.items()]
    options = as_texts(choices, "choices")
    if not options or re.search(r"\(A\).{1,200}?\(B\)", text, re.DOTALL):
        return text
    lettered = [
        f"({found[1]}) {option[found.end() :]}"
        if (found := _LETTERED.match(option))
        else f"({string.ascii_uppercase[index % 26]}) {option}"
        for index, option in enumerate(options)
    ]
    heading = [] if text.endswith("Options:") else ["Options:"]
    return "\n\n".join([text, *heading, *lettered])


def theorem_names(cell: object) -> tuple[str, ...]:
    """From a list of names, or from IneqMath's {"Theorem 35": {"Nickname": [...]}, ...}."""
    cell = unpacked(cell)
    names: list[str] = []
    if isinstance(cell, dict):
        for key, entry in cell.items():
            if isinstance(entry, dict):
                named = entry.get("Nickname") or entry.get("Theorem_Category") or key
                names += as_texts(named, "theorems")
            elif entry is not None:
                names.append(str(key))
    elif isinstance(cell, str) and cell.lstrip().startswith("{"):
        # The same object as pandas prints it into a CSV file.
        names = [name for found in _NICKNAMES.findall(cell) for name in as_texts(found, "theorems")]
    elif isinstance(cell, str):
        names = as_texts(re.split(r"[;,]", cell), "theorems")
    else:
        names = as_texts(cell, "theorems")
    return tuple(dict.fromkeys(name.strip() for name in names))
