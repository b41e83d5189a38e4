"""What the form offers for one case: the decisions that mean something, and their targets."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

from curation.records.reviews import Case

# A task's own `Choice`s.
Choices = list[dict[str, str]]
REPAIR = "repair_"
# Label Studio binds a key whether or not its choice is in sight, so no two share one.
_TARGET_KEYS = {
    "answer_target": "qwertyuiop",
    "statement_target": "asdfghjkl",
    "solution_target": "zxcvbnm",
}


def form_fields(case: Case) -> dict[str, Any]:
    """The task's fields for the form. A box is filled in where only one text can go there."""
    stated = [target.stated for target in case.ticket.targets if not target.item]
    solutions = [text for problem in case.problems for text in problem.solutions]
    choices = {
        f"{control}s": _keyed(({"value": label} for label in labels), _TARGET_KEYS[control])
        for control, labels in targets(case).items()
    }
    return choices | {
        "decisions": _decisions(case),
        "statement_draft": (stated[0] or "") if len(stated) == 1 else "",
        "solution_draft": solutions[0] if len(solutions) == 1 else "",
    }


def targets(case: Case) -> dict[str, list[str]]:
    """By control, the labels of what each kind of fix can be about."""
    sources = [target.label for target in case.ticket.targets if not target.item]
    items = [target.label for target in case.ticket.targets if target.item]
    return {
        "answer_target": items or sources,
        "statement_target": sources,
        "solution_target": [target.label for target in case.ticket.solutions],
    }


def _decisions(case: Case) -> Choices:
    """Each has the same key on every screen."""
    solved = any(target.text for target in case.ticket.solutions)
    # A problem that was not read may ask for an answer.
    answerable = case.items or any(p.answer for p in case.problems) or not _asks_proof(case)
    offered = (
        ("Accept", "accept", case.items),
        ("Fix an answer", "fix_answer", answerable),
        ("Fix the statement", "fix_statement", True),
        ("Reject", "reject", True),
        ("Fix a solution" if solved else "Add a solution", "fix_solution", case.ticket.solutions),
        ("Drop a solution", "drop_solution", solved),
    )
    repairs = (
        {"value": f"Take repair {number}", "alias": f"{REPAIR}{number}"}
        for number, _ in enumerate(case.ticket.repairs, 1)
    )
    return _keyed(repairs, "7890") + [
        {"value": label, "alias": alias, "hotkey": str(key)}
        for key, (label, alias, meaningful) in enumerate(offered, 1)
        if meaningful
    ]


def _asks_proof(case: Case) -> bool:
    return any("Prove that" in text for texts in case.readings for text in texts)


def _keyed(choices: Iterable[dict[str, str]], keys: str) -> Choices:
    return [
        choice | ({"hotkey": key} if key else {})
        for choice, key in zip_longest(choices, keys)
        if choice
    ]
