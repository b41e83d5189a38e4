"""Judged responses, and a random sample of them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from curation.scoring.records import JUDGES, JudgeName
from curation.statement.fingerprint import digest
from curation.support.errors import CannotRun
from curation.support.jsonl import read_lines


@dataclass(frozen=True, slots=True)
class Judged:
    problem: str
    response: str
    outcomes: Mapping[JudgeName, str]

    @property
    def key(self) -> str:
        """What a label is tied to. An id would not do: every model answers the same ids."""
        return digest(self.problem, self.response)


def read_judged(path: Path) -> list[Judged]:
    """Each distinct response once."""
    if not path.is_file():
        raise CannotRun(f"{path} is not a file. `curate score --judgements FILE` writes one.")
    found: dict[str, Judged] = {}
    for line in read_lines(path, "calibration_input"):
        where = f"{path}: the response to {line['data_id']}"
        outcomes = {each["judge"]: each["outcome"] for each in line["judgements"]}
        if len(outcomes) != len(line["judgements"]):
            raise CannotRun(f"{where} has two verdicts of one judge.")
        complete = {judge: outcomes.get(judge, "not_judged") for judge in JUDGES}
        judged = Judged(line["problem"], line["response"], complete)
        if found.setdefault(judged.key, judged) != judged:
            raise CannotRun(f"{where} is there twice, with different verdicts. Keep one.")
    if not found:
        raise CannotRun(f"{path} holds no responses.")
    return list(found.values())


def draw(responses: Iterable[Judged], size: int, seed: int) -> list[Judged]:
    """Whatever the verdicts and the file's order. A larger sample contains the smaller."""
    return sorted(responses, key=lambda judged: digest(seed, judged.key))[:size]
