"""An Inspect log as files in IneqMath's leaderboard format."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from inspect_ai.log import EvalLog, EvalSample, read_eval_log

from curation.sources.source import brief
from curation.support.errors import CannotRun
from curation.support.jsonl import json_bytes, replace_file


@dataclass(frozen=True, slots=True)
class Exported:
    # Each file, and its number of rows.
    files: dict[Path, int] = field(default_factory=dict)
    # Samples without a response, and a run that did not finish.
    losses: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def export_log(path: Path, out: Path, only_epoch: int | None = None) -> Exported:
    """Each epoch gets a file, since the format has one row for an id."""
    log = _read(path)
    epochs = range(1, (log.eval.config.epochs or 1) + 1)
    if only_epoch is None and len(epochs) > 1:
        targets = {epoch: out.parent / f"{out.stem}-epoch{epoch}{out.suffix}" for epoch in epochs}
    elif (only_epoch or 1) in epochs:
        targets = {only_epoch or 1: out}
    else:
        raise CannotRun(f"{path} has no epoch {only_epoch}: its last is {epochs[-1]}.")
    if out.is_dir() or path.resolve() in map(Path.resolve, targets.values()):
        raise CannotRun(f"{out} is a folder or the log itself. Name a JSON file to write.")
    exported = Exported()
    if log.status != "success":
        exported.losses.append(f"The run did not succeed: its status is `{log.status}`.")
    for epoch, target in targets.items():
        samples = {str(s.id): s for s in log.samples or () if s.epoch == epoch}
        rows = []
        for data_id in dict.fromkeys([*map(str, log.eval.dataset.sample_ids or ()), *samples]):
            place = f"{data_id}, epoch {epoch}" if len(epochs) > 1 else data_id
            if (sample := samples.get(data_id)) is None:
                exported.losses.append(f"{place}: not in the log, so it has no row.")
                continue
            rows.append(json_bytes(row := _row(sample)))
            if "error" in row:
                exported.losses.append(f"{place}: written with an empty response: {row['error']}")
            elif sample.output.stop_reason in ("max_tokens", "model_length"):
                exported.notes.append(f"{place}: the response was cut off at the token limit.")
        replace_file(target, b"[\n" + b",\n".join(rows) + b"\n]\n")
        exported.files[target] = len(rows)
    return exported


def _read(path: Path) -> EvalLog:
    if not path.is_file():
        raise CannotRun(f"{path} is not a file. Name one log, such as logs/NAME.eval.")
    try:
        log = read_eval_log(path.resolve(), resolve_attachments=True)
    except Exception as error:  # Zip, JSON and model errors share no base class.
        raise CannotRun(f"{path} is not a log of Inspect: {brief(str(error), 160)}") from None
    if not log.samples:
        raise CannotRun(f"{path} holds no samples; the run's status is `{log.status}`.")
    if not all({"problem", "type"} <= sample.metadata.keys() for sample in log.samples):
        raise CannotRun(f"{path} is a log of `{log.eval.task}`, which is not one of our tasks.")
    return log


def _row(sample: EvalSample) -> dict[str, str]:
    """It leaves out the gold answer, so that the file can be sent on."""
    row = {
        "data_id": str(sample.id),
        "problem": sample.metadata["problem"],
        "type": sample.metadata["type"],
        "prompt": sample.input if isinstance(sample.input, str) else sample.input[-1].text,
        "response": "",
    }
    # After an error the output may be a draft, or a critique of one.
    if sample.error:
        return row | {"error": brief(sample.error.message, 200)}
    if sample.limit:
        return row | {"error": f"The sample reached its {sample.limit.type} limit."}
    if not sample.output.completion.strip():
        return row | {"error": "The model gave no text."}
    if sample.output.stop_reason == "model_length" and not sample.output.usage:
        return row | {"error": "The prompt is too long for the model."}
    return row | {"response": sample.output.completion}
