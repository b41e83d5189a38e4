"""A question that stays undecided, with its author's answer. Only reviewers can let it in."""

from __future__ import annotations

from curation.deriving.placement import marked
from curation.records.items import Finding, Part, Reading
from curation.records.verdicts import Verdict
from curation.statement.model import OPTION_RELATIONS, Option

_OPTIONS: dict[str | None, Option] = {
    relation: option for option, relation in OPTION_RELATIONS.items()
}


def as_claimed(reading: Reading, part: Part) -> Part | None:
    """The one item that the author's own words give, if they give one."""
    question, found = part.claim.question, part.claim.verdict
    # After a mismatch, the author's answer is the very thing in doubt.
    if found.verdict != "undecided" or found.reason == "answer_mismatch":
        return None
    option = reading.option
    if question.kind == "proof":
        option = option or _OPTIONS.get(question.relation)
    constant = reading.constant if question.constant else None
    if not (constant if question.constant else option):
        return None
    verdict = Verdict(
        "undecided",
        None,
        found.reason,
        found.message,
        relation=None if constant else option,
        constant=constant,
        assumptions=found.assumptions or question.assumptions,
    )
    claim = Finding(question, verdict)
    if constant:
        return Part(claim, bound=Finding(marked(question).question, verdict), placement="marked")
    return Part(claim, relation=claim)
