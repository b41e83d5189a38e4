"""What gives an answer away without mathematics. Split avoids it, and release measures it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from sys import intern

from curation.cache import Cache
from curation.code_version import code_version
from curation.items.records import Item
from curation.items.surface import surface
from curation.jsonl import json_bytes
from curation.statement.codec import to_json


def _found_with_equal_variables(item: Item) -> bool:
    # It loads SymPy, which takes longer than to look up thousands of cached answers.
    from curation.items.equal_variables import found_with_equal_variables

    return found_with_equal_variables(item)


@dataclass(frozen=True, slots=True)
class Clues:
    # Of a relation item.
    surface: Callable[[Item], Mapping[str, str]] = surface
    # Of a bound item.
    equal_variables: Callable[[Item], bool] = _found_with_equal_variables


COMPUTED = Clues()


@contextmanager
def cached_clues() -> Iterator[Clues]:
    """The same answers as `COMPUTED`, kept from stage to stage and from run to run."""
    version = code_version(["curation.splitting.clues"], ["numpy", "sympy", "python-flint"])
    with Cache("clues", version) as cache:

        def equal_variables(item: Item) -> bool:
            if item.certificate is None:
                return False
            key = json_bytes([item.question, item.certificate["constant"], to_json(item.equality)])
            if (found := cache.get(key)) is None:
                cache.put(key, found := json_bytes(_found_with_equal_variables(item)))
            return found == b"true"

        # The surface is as quick to work out as to look up.
        yield Clues(lambda item: _shared(tuple(surface(item).items())), equal_variables)


@lru_cache(maxsize=4096)
def _shared(features: tuple[tuple[str, str], ...]) -> Mapping[str, str]:
    """There are few names and values, and a whole corpus's features are held at once."""
    return {name: intern(value) for name, value in features}
