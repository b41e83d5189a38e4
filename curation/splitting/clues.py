"""What gives an answer away without mathematics. Split avoids it, and release measures it."""

from __future__ import annotations

import json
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

        def answer(given: object, compute: Callable[[Item], object], item: Item) -> bytes:
            key = json_bytes(given)
            if (found := cache.get(key)) is None:
                cache.put(key, found := json_bytes(compute(item)))
            return found

        def features(item: Item) -> Mapping[str, str]:
            statement = item.question["statement"]
            return _features(answer([statement["left"], statement["right"]], surface, item))

        def equal_variables(item: Item) -> bool:
            if item.certificate is None:
                return False
            given = [item.question, item.certificate["constant"], to_json(item.equality)]
            return answer(given, _found_with_equal_variables, item) == b"true"

        yield Clues(features, equal_variables)


@lru_cache(maxsize=4096)
def _features(encoded: bytes) -> Mapping[str, str]:
    """There are few names and values, and a whole corpus's features are held at once."""
    return {intern(name): intern(value) for name, value in json.loads(encoded).items()}
