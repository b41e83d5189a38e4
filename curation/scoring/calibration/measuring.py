"""Each judge against the reviewers. A positive is a response that has the fault."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from curation.scoring.calibration.labels import Label
from curation.scoring.calibration.sample import Judged
from curation.scoring.records import JUDGES, JudgeName
from curation.support.terminal import counted

# By the judge's outcome, and whether the reviewers see the fault.
_CELLS = {
    ("fail", True): "true_positives",
    ("fail", False): "false_positives",
    ("pass", True): "false_negatives",
    ("pass", False): "true_negatives",
}
_ROW = "{:<14}{:>10}{:>8}{:>7}{:>6}{:>6}{:>6}{:>6}{:>10}{:>12}"


@dataclass(frozen=True, slots=True)
class Tally:
    """Each labelled response is in exactly one count."""

    true_positives: int = 0
    false_positives: int = 0
    false_negatives: int = 0
    true_negatives: int = 0
    disputed: int = 0
    not_judged: int = 0

    def rates(self) -> dict[str, float | None]:
        hits, alarms, misses = self.true_positives, self.false_positives, self.false_negatives
        return {
            "precision": _share(hits, hits + alarms),
            "recall": _share(hits, hits + misses),
            "f1": _share(2 * hits, 2 * hits + alarms + misses),
        }


@dataclass(frozen=True, slots=True)
class Measured:
    responses: int
    labelled: int
    labelled_by_several: int
    reviewers: int
    # Labelled responses that are not in the file.
    labelled_elsewhere: int
    # Empty when nothing is labelled.
    judges: Mapping[JudgeName, Tally]

    def as_json(self) -> dict[str, Any]:
        judges = {judge: tally.rates() | asdict(tally) for judge, tally in self.judges.items()}
        return asdict(self) | {"judges": judges}

    def lines(self) -> list[str]:
        others = counted(self.labelled_elsewhere, "response")
        unused = [f"Not used: the labels of {others} that this file does not hold."]
        return [*self._table(), *(unused if self.labelled_elsewhere else ())]

    def _table(self) -> list[str]:
        responses = counted(self.responses, "response")
        if not self.labelled:
            return [
                f"Nothing is measured: no reviewer has labelled any of this file's {responses}.",
                "Run `curate calibrate push`, have the sample labelled, then pull.",
            ]
        headings = ("precision", "recall", "F1", "TP", "FP", "FN", "TN", "disputed", "not judged")
        rows = (
            _ROW.format(judge, *map(_shown, tally.rates().values()), *asdict(tally).values())
            for judge, tally in self.judges.items()
        )
        return [
            f"{counted(self.reviewers, 'reviewer')} labelled {self.labelled:,} of {responses}; "
            f"{self.labelled_by_several:,} had more than one reviewer.",
            "",
            _ROW.format("judge", *headings),
            *rows,
            "",
            "A positive is a response with the fault. A dash is a rate with nothing to divide by.",
            "No rate includes those disputed between reviewers, or those not judged.",
        ]


def measure(responses: Sequence[Judged], labels: Iterable[Label]) -> Measured:
    """`labels` stand oldest first: a reviewer's last word on a response counts."""
    said: dict[str, dict[str, Label]] = defaultdict(dict)
    for label in labels:
        said[label.response][label.reviewer.casefold()] = label
    labelled = [(judged, said[judged.key]) for judged in responses if judged.key in said]
    judges = {
        judge: Tally(**Counter(_cell(judge, judged, by.values()) for judged, by in labelled))
        for judge in JUDGES
    }
    return Measured(
        responses=len(responses),
        labelled=len(labelled),
        labelled_by_several=sum(len(by) > 1 for _, by in labelled),
        reviewers=len({reviewer for _, by in labelled for reviewer in by}),
        labelled_elsewhere=len(said) - len(labelled),
        judges=judges if labelled else {},
    )


def _cell(judge: JudgeName, judged: Judged, labels: Iterable[Label]) -> str:
    views = {label.faults[judge] for label in labels}
    if len(views) > 1:
        return "disputed"
    return _CELLS.get((judged.outcomes[judge], views.pop()), "not_judged")


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _shown(rate: float | None) -> str:
    return "-" if rate is None else f"{rate:.2f}"
