"""A release's row as each trainer wants it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import pyarrow as pa

from curation.items.prompts import standard_prompt
from curation.release.rows import ABOUT_A_SOLUTION, COLUMNS, Row

_TEXT = pa.string()
_CHAT = pa.list_(pa.struct({"role": _TEXT, "content": _TEXT}))
# Every layout ends with these, unchanged: a licence's terms follow the row.
_KEPT = (
    *("data_id", "problem", "type", "answer", "evidence", "review_status"),
    *("source", "license", "credits"),
)
_ABOUT = {f"solution_{name}": COLUMNS.field(f"solution_{name}").type for name in ABOUT_A_SOLUTION}


@dataclass(frozen=True, slots=True)
class Layout:
    columns: dict[str, pa.DataType]
    # From the row, its position in the export, and the release's name.
    fill: Callable[[Row, int, str], Row]

    @property
    def schema(self) -> pa.Schema:
        return pa.schema(self.columns | {name: COLUMNS.field(name).type for name in _KEPT})

    def row(self, row: Row, index: int, release: str) -> Row:
        return self.fill(row, index, release) | {name: row[name] for name in _KEPT}


def _question(row: Row) -> list[dict[str, str]]:
    return [{"role": "user", "content": standard_prompt(row["problem"], row["type"])}]


def _trl(row: Row, index: int, release: str) -> Row:
    # TRL's own rewards take `solution` for the gold answer, so it must not hold the proof.
    return {"prompt": _question(row), "solution": row["answer"]}


def _verl(row: Row, index: int, release: str) -> Row:
    return {
        "data_source": release,
        "prompt": _question(row),
        "ability": "math",
        "reward_model": {"style": "rule", "ground_truth": row["answer"]},
        # The only column of ours that verl hands to a reward.
        "extra_info": {"split": row["data_split"], "index": index}
        | {name: row[name] for name in ("data_id", "problem", "type")},
    }


def _sft(row: Row, index: int, release: str) -> Row:
    messages = [*_question(row), {"role": "assistant", "content": row["solution"]}]
    return {"messages": messages} | {name: row[name] for name in _ABOUT}


LAYOUTS = {
    "trl": Layout({"prompt": _CHAT, "solution": _TEXT}, _trl),
    "verl": Layout(
        {
            "data_source": _TEXT,
            "prompt": _CHAT,
            "ability": _TEXT,
            "reward_model": pa.struct({"style": _TEXT, "ground_truth": _TEXT}),
            "extra_info": pa.struct(
                {"split": _TEXT, "index": pa.int64()}
                | dict.fromkeys(("data_id", "problem", "type"), _TEXT)
            ),
        },
        _verl,
    ),
    "sft": Layout({"messages": _CHAT} | _ABOUT, _sft),
}
