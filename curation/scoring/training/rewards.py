"""1 for a right final answer and 0 for anything else, called as TRL and verl call a reward.

verl runs this file by its path, outside the package: its imports must stay absolute.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from curation.scoring.answers import score_answer
from curation.scoring.reasoning import with_opening_tag
from curation.support.errors import CannotRun

_REASONING_PARTS = ("thinking", "reasoning", "reasoning_text")


def answer_reward(completions: Sequence[object], **columns: Any) -> list[float]:
    """For TRL's `reward_funcs`. The gold is `answer`: in a release, `solution` is the proof."""
    _require(columns, ("problem", "type", "answer"), "The dataset", "trl")
    prompts = columns.get("prompts") or [""] * len(completions)
    replies = (
        with_opening_tag(_reply(prompt), _reply(said))
        for prompt, said in zip(prompts, completions, strict=True)
    )
    rows = zip(columns["problem"], columns["type"], columns["answer"], replies, strict=True)
    return [_reward(*row) for row in rows]


def compute_score(
    data_source: str,
    solution_str: object,
    ground_truth: str,
    extra_info: Mapping[str, Any] | None = None,
    **_: object,
) -> float:
    """For verl's `custom_reward_function`."""
    info = extra_info or {}
    _require(info, ("problem", "type"), f"The `extra_info` of {data_source}", "verl")
    return _reward(info["problem"], info["type"], ground_truth, _text(solution_str))


def _require(given: Mapping[str, Any], names: Sequence[str], what: str, layout: str) -> None:
    """A wrong dataset stops the run. Rewards of 0 would let it train on nothing for hours."""
    if missing := [name for name in names if given.get(name) is None]:
        raise CannotRun(
            f"{what} has no `{missing[0]}`. Make it with `curate export --format {layout}`."
        )


def _reward(problem: str, kind: Literal["bound", "relation"], gold: object, reply: str) -> float:
    if not isinstance(gold, str) or not gold.strip():
        raise CannotRun("A row has no gold answer. The test split's answers are withheld.")
    if kind not in ("bound", "relation"):
        raise CannotRun(f"A row's `type` is {kind!r}, and must be `bound` or `relation`.")
    scored = score_answer(problem, kind, gold, reply)
    if scored.status == "gold_unreadable":
        raise CannotRun(f"The gold answer {gold[:60]!r} cannot be read: no reply could earn 1.")
    return float(scored.correct)


def _reply(completion: object) -> str:
    """In a chat, the model's last message. What a tool says is not the model's answer."""
    if not isinstance(completion, list | tuple):
        return _text(completion)
    for message in reversed(completion):
        if isinstance(message, Mapping) and message.get("role", "assistant") == "assistant":
            return _text(message.get("content"))
    return ""


def _text(content: object) -> str:
    """A message's content is text, a list of typed parts, or absent."""
    if isinstance(content, list | tuple):
        parts = (part for part in content if isinstance(part, Mapping))
        texts = (part.get("text") for part in parts if part.get("type") not in _REASONING_PARTS)
        return "".join(text for text in texts if isinstance(text, str))
    return content if isinstance(content, str) else ""
