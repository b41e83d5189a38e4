"""The judges' calls: made through Inspect, bounded, and cached."""

from __future__ import annotations

import asyncio
import json
import re
from collections.abc import Sequence
from dataclasses import asdict, replace

from inspect_ai.model import (
    ChatMessageSystem,
    ChatMessageUser,
    GenerateConfig,
    Model,
    ModelOutput,
    get_model,
)

from curation.runtime.cache import Cache
from curation.scoring.models.rubrics import RUBRICS
from curation.scoring.models.settings import JudgeSettings
from curation.scoring.models.verdicts import JudgePrompt
from curation.scoring.records import Judgement, Response
from curation.sources.source import brief
from curation.support.errors import CannotRun
from curation.support.terminal import printable, progress

# Raise it when replies are read differently. The wording of a prompt is part of its key.
_CACHE_VERSION = "1"
# Without this, an endpoint that is down would cost every call its retries.
MOST_ERRORS_IN_A_ROW = 12
# Tokenizers average about four. Some servers cut a long input and say so only by this count.
_MOST_CHARACTERS_A_TOKEN = 8
_WRAPPERS = ("RuntimeError", "RetryError", "ModelGenerateError")


async def judge_all(
    responses: Sequence[Response], name: str, settings: JudgeSettings
) -> list[tuple[Judgement, ...]]:
    model = _open(name, settings)
    with Cache("judges", _CACHE_VERSION, settings.cache) as cache:
        caller = _Caller(model, cache, settings.connections)
        calls: dict[bytes, asyncio.Task[Judgement]] = {}
        rows = []
        for response in responses:
            row = []
            for judge in RUBRICS:
                prompt = JudgePrompt(judge, response)
                key = _key(model, settings, prompt)
                if key not in calls:
                    calls[key] = asyncio.create_task(caller.judge(prompt, key))
                row.append(calls[key])
            rows.append(row)
        try:
            return [
                tuple(await asyncio.gather(*row)) for row in progress(rows, len(rows), "Judging")
            ]
        finally:
            for call in calls.values():
                call.cancel()
            await model.api.aclose()


def _open(name: str, settings: JudgeSettings) -> Model:
    config = GenerateConfig(
        max_retries=settings.retries,
        attempt_timeout=settings.attempt_seconds,
        max_tokens=settings.max_tokens,
        max_connections=settings.connections,
    )
    try:
        return get_model(
            name, config=config, base_url=settings.base_url, memoize=False, **settings.model_args
        )
    except Exception as error:  # The providers' errors share no base class.
        cause = re.sub(r"\[/?(?:bold|blue)\]|ERROR: ", "", str(getattr(error, "message", error)))
        raise CannotRun(f"The judge `{name}` cannot be used: {printable(cause)}") from None


def _key(model: Model, settings: JudgeSettings, prompt: JudgePrompt) -> bytes:
    plain = replace(prompt, frame="", seal="")
    # Some providers leave it to their client to find the address.
    endpoint = getattr(getattr(model.api, "client", None), "base_url", model.api.base_url)
    parts = [str(model), endpoint, dict(settings.model_args), plain.instructions, plain.data]
    return json.dumps(parts, sort_keys=True, default=str).encode()


class _Caller:
    def __init__(self, model: Model, cache: Cache, connections: int) -> None:
        self._model = model
        self._cache = cache
        self._turn = asyncio.Semaphore(connections)
        self._errors: list[str] = []

    async def judge(self, prompt: JudgePrompt, key: bytes) -> Judgement:
        if not prompt.about.response.strip():
            return prompt.not_judged("The response is empty.")
        if kept := self._cache.get(key):
            return Judgement(**json.loads(kept))
        async with self._turn:
            judgement = await self._ask(prompt)
        if judgement.outcome != "not_judged":
            self._cache.put(key, json.dumps(asdict(judgement)).encode())
        return judgement

    async def _ask(self, prompt: JudgePrompt) -> Judgement:
        if len(self._errors) >= MOST_ERRORS_IN_A_ROW:
            cause = f"{MOST_ERRORS_IN_A_ROW} calls in a row failed: {self._errors[-1]}"
            return prompt.not_judged(f"Not asked, since {cause}")
        try:
            output = await self._model.generate(
                [
                    ChatMessageSystem(content=prompt.instructions),
                    ChatMessageUser(content=prompt.data),
                ]
            )
        except Exception as error:  # As above.
            self._errors.append(_explained(error))
            return prompt.not_judged(f"The call failed: {self._errors[-1]}")
        self._errors.clear()
        if fault := _incomplete(prompt, output):
            return prompt.not_judged(fault)
        return prompt.read(output.completion)


def _incomplete(prompt: JudgePrompt, output: ModelOutput) -> str | None:
    if not output.choices:
        return "The judge gave no reply."
    if output.stop_reason == "model_length":
        return "The response is too long for the judge."
    if output.error or output.stop_reason not in ("stop", "unknown"):
        return f"The judge's reply was cut short: {brief(output.error or output.stop_reason, 200)}."
    if usage := output.usage:
        cached = (usage.input_tokens_cache_read or 0) + (usage.input_tokens_cache_write or 0)
        sent = len("".join((prompt.instructions + prompt.data).split()))
        if 0 < (usage.input_tokens + cached) * _MOST_CHARACTERS_A_TOKEN < sent:
            return "The endpoint counted too few tokens to have read the whole response."
    return None


def _explained(error: BaseException) -> str:
    # Inspect wraps the provider's error, in a message that repeats the whole request.
    for _ in range(2):
        if type(error).__name__ in _WRAPPERS:
            error = error.__cause__ or error
    return brief(printable(f"{type(error).__name__}: {error}"), 200)
