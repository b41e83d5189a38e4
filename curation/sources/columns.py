"""Which column of a source holds which field of a problem."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

# The names that people give each field, the most specific first.
NAMES: dict[str, tuple[str, ...]] = {
    "id": ("id", "data_id", "problem_id", "unique_id"),
    "problem": (
        *("problem", "question", "statement", "problem_statement", "problem_text"),
        *("informal_statement", "exercise", "inequality", "题目", "題目", "问题", "問題"),
    ),
    "solution": (
        *("solution", "solutions", "proof", "proofs", "informal_proof"),
        *("解答", "证明", "證明"),
    ),
    "answer": ("answer", "final_answer", "答案"),
    "choices": ("choices", "options"),
    "formal": ("formal",),
    "title": ("title",),
    "author": ("author", "authors", "作者"),
    "source": ("source", "来源", "來源"),
    "license": ("license", "licence"),
    "default_domain": ("default_domain",),
    "split": ("split",),
    "theorems": ("theorems", "theorem"),
    "varies": ("varies",),
}
# A problem beside its formalisation. The first holds the problem only if no other column does.
_INFORMAL, FORMALISED = "natural_language_statement", "formal_statement"


@lru_cache(maxsize=1024)
def plain(name: str) -> str:
    """A column's name without the differences that people do not mean."""
    return re.sub(r"[\s_-]+", "_", name.strip("\ufeff\u200b\xa0 \t\n:*").casefold())


def columns_of(field: str, names: Iterable[str], mapping: Mapping[str, str]) -> list[str]:
    """Those of `names` that may hold `field`, the most specific first."""
    if field in mapping:
        return [name for name in names if name and plain(name) == plain(mapping[field])]
    taken = {plain(column) for column in mapping.values()}
    known = NAMES[field]
    names = list(names)
    if field in ("solution", "split") and _is_formalised(names, mapping):
        taken |= {"proof", "split"}
    ranked = []
    for name in names:
        key = plain(name)
        if field == "solution":
            key = key.rstrip("0123456789").rstrip("_")  # "Solution 1", "Solution 2"
        if key in known and plain(name) not in taken:
            ranked.append((known.index(key), name))
    if field == "problem" and not ranked:
        return [name for name in names if plain(name) == _INFORMAL and _INFORMAL not in taken]
    return [name for _, name in sorted(ranked, key=lambda pair: pair[0])]


def _is_formalised(names: list[str], mapping: Mapping[str, str]) -> bool:
    """As in Lean Workbook, whose `proof` is Lean code and whose `split` names a subset."""
    stated_in = [plain(name) for name in columns_of("problem", names, mapping)]
    return stated_in == [_INFORMAL] and FORMALISED in map(plain, names)


def field_of(name: str, mapping: Mapping[str, str]) -> str | None:
    return _field_of(name, tuple(mapping.items()))


@lru_cache(maxsize=1024)
def _field_of(name: str, mapping: tuple[tuple[str, str], ...]) -> str | None:
    return next((field for field in NAMES if columns_of(field, [name], dict(mapping))), None)
