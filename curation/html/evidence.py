"""Why an item's answer is believed, in plain words for a maths coach."""

from __future__ import annotations

from collections.abc import Iterator

from curation.html.maths import typeset_message
from curation.html.witnesses import Witnesses, witnesses_of
from curation.items.points import point_latex
from curation.records.items import Item
from curation.records.verdicts import PATH_PARAMETER
from curation.statement.latex import name_latex
from curation.verification.checker.claims import without_conditions_on
from curation.verification.checker.obligations import given_names
from curation.verification.search.instances import instances, values_tried

_HEADINGS = {
    "certificate": "Proved.",
    "solver": "Proved, with a solver.",
    "numeric": "Not proved.",
    "unverified": "Not checked.",
}


def evidence_html(item: Item, brief: bool = False) -> str:
    """A `<div class="evidence LEVEL">` of short paragraphs, each under a bold lead.

    With `brief`, it does not say what "proved" means, which is the same for every item.
    """
    parts = list(_paragraphs(item, witnesses_of(item)))
    if brief and item.is_proved:
        parts[0] = (parts[0][0], "")
    paragraphs = "".join(f"<p><b>{lead}</b> {typeset_message(words)}</p>" for lead, words in parts)
    return f'<div class="evidence {item.evidence}">{paragraphs}</div>'


def _paragraphs(item: Item, found: Witnesses) -> Iterator[tuple[str, str]]:
    yield _HEADINGS[item.evidence], _meaning(item, found)
    yield from _points(item, found)
    for assumption in item.assumptions:
        yield "Assumed.", assumption
    if item.variant_note:
        yield "Changed from the source.", item.variant_note


def _meaning(item: Item, found: Witnesses) -> str:
    if item.evidence == "unverified":
        return (
            "This is the author's answer. The verifier could neither confirm nor refute it, so "
            f"there is no certificate, and it rests on the reviewers. {item.doubt or ''}"
        )
    if item.evidence == "numeric":
        return _searched(item, found)
    if item.option == "F":
        return "Each side is the larger at one admissible point. Both were checked exactly."
    claim = "The inequality holds for all admissible values"
    if item.type == "bound":
        claim = "With this constant the inequality holds for all admissible values"
        claim += ", and every better constant fails"
    elif item.option == "C":
        claim = "The sides are equal for all admissible values"
    elif item.option in ("D", "E"):
        claim = "The strict inequality holds for all admissible values"
    if item.evidence == "solver":
        how = "A step rests on z3, an exact decision procedure, and none on sampling."
    else:
        how = "A stored proof of this was rechecked step by step in exact arithmetic."
    return f"{claim}. {how} It does not rest on the author's solution."


def _searched(item: Item, found: Witnesses) -> str:
    statement, constant = found.question.statement, found.question.constant
    if constant:
        cases = instances(without_conditions_on(statement, constant), given_names(statement))
    else:
        cases = instances(statement)
    tried = values_tried(cases)
    scope = f" for {tried} only" if tried else ""
    proofs = (item.certificate or {}).get("holds") or [None]
    if constant and None not in proofs:
        return (
            "The inequality is proved with this constant, but that no better one works rests on "
            f"a numeric search{scope}. That is not a proof."
        )
    looked = f" It tried {tried}, and no other values." if tried else ""
    return (
        f"A numeric search found no counterexample.{looked} "
        "That is not a proof: please check the argument."
    )


def _points(item: Item, found: Witnesses) -> Iterator[tuple[str, str]]:
    """The item's ending already words what its exact points show, before it gives the answer."""
    statement = found.question.statement
    steps = " ".join(item.ending[:-1])
    if found.equality and item.option not in ("C", "F"):
        yield "Equality case.", steps or f"{point_latex(found.equality, statement)}."
    elif found.limit and item.type == "bound":
        small = name_latex(PATH_PARAMETER)
        path = steps or rf"{point_latex(found.limit, statement)}, as ${small} \to 0$."
        yield "Limit path.", path
    elif steps and item.type == "bound":
        yield "Limit.", steps
    elif steps and found.above and found.below:
        yield "Witnesses.", steps
    else:
        for point, size in ((found.above, "larger"), (found.below, "smaller")):
            if point:
                where = point_latex(point, statement)
                yield "Witness.", f"At {where}, the left side is the {size}."
