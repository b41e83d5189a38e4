"""raw/built.jsonl: where the last build put each family, so that the next can leave it there.

Git merges it by keeping the lines of both sides, so nothing here depends on their order.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from curation.records.items import Item, ItemType
from curation.records.params import SplitParams
from curation.records.problems import Split
from curation.splitting.succession import MOST_PUBLIC_FIRST
from curation.statement.codec import from_json, to_json
from curation.statement.fingerprint import digest
from curation.support.errors import CannotRun
from curation.support.jsonl import encoded_line, read_lines, replace_file

BUILT = Path("raw/built.jsonl")
FORMAT = 1
_SHORT = 16


@dataclass(frozen=True, slots=True)
class Deal:
    """Hashes of the settings. What the curator changes there must take effect."""

    draw: str
    sizes: str
    mix: str


def deal_of(params: SplitParams) -> Deal:
    settings = (
        [params.seed, params.commonest_bound, to_json(params.least_difficulty)],
        [repr(params.dev), repr(params.test), sorted(params.retired)],
        [params.seed, [round(share, 9) for share in params.mix.shares.values()]],
    )
    return Deal(*(digest(part)[:6] for part in settings))


@dataclass(frozen=True, slots=True)
class Built:
    """One line. schemas/built.schema.json describes the fields."""

    format: int
    family: str
    split: Split
    items: tuple[str, ...]
    shown: str | None
    type: ItemType | None
    steered: tuple[str, ...]
    deal: Deal


def short(key: str) -> str:
    return key[:_SHORT]


def line_of(items: Sequence[Item], steered: Iterable[str], deal: Deal) -> Built:
    """`items` are those chosen for one family."""
    family, split = items[0].family, items[0].split
    assert family and split
    shown = next((item for item in items if split != "train" and not item.held_back), None)
    keys = tuple(sorted(short(item.key) for item in items))
    key, kind = (short(shown.key), shown.type) if shown else (None, None)
    return Built(FORMAT, family, split, keys, key, kind, tuple(sorted(steered)), deal)


class LastBuild:
    def __init__(self, lines: Iterable[Built] = ()) -> None:
        self._lines: dict[str, list[Built]] = defaultdict(list)
        for line in lines:
            for key in (line.family, *line.items):
                self._lines[key].append(line)

    def of(self, items: Sequence[Item], deal: Deal) -> list[Built]:
        """A family's lines, the one that counts first. Ids play no part, since they shift.

        It has several after a merge of branches, or when a new problem has joined two families.
        """
        keys = {short(key) for item in items for key in (item.key, *item.family_keys)}

        def rank(line: Built) -> tuple[bool, bool, int, bool, str]:
            older = line.deal.draw != deal.draw, line.deal.sizes != deal.sizes
            return *older, MOST_PUBLIC_FIRST.index(line.split), line.shown is None, repr(line)

        return sorted({line for key in keys for line in self._lines.get(key, ())}, key=rank)


def read_built(path: Path = BUILT) -> LastBuild:
    try:
        rows = read_lines(path, "built") if path.exists() else ()
        return LastBuild(from_json(Built, row) for row in rows)
    except CannotRun as error:
        raise CannotRun(f"{error}. After a merge, keep the lines of both sides.") from None


def write_built(lines: Iterable[Built], path: Path = BUILT) -> None:
    rows = (encoded_line("built", to_json(line), f"A new line of {path}") for line in lines)
    replace_file(path, b"".join(sorted(rows)))
