"""The pairs of relatives.txt, as the texts of problems."""

import re
from dataclasses import dataclass
from pathlib import Path

from curation.reading import read, read_answer
from curation.statement.model import OPTION_SPELLINGS


@dataclass(frozen=True)
class Pair:
    related: bool
    kind: str
    first: str
    second: str


def pairs():
    lines = Path(__file__).with_name("relatives.txt").read_text().splitlines()
    rows = [(line[0], *line[2:].split(" | ")) for line in lines if line[0] != "#"]
    return [Pair(sign == "+", *rest) for sign, *rest in rows]


def worded(short):
    """The problem's text, and its answer if it has one."""
    hypotheses, claim, *answer = short.split(" :: ")
    first, *rest = hypotheses.split("; ")
    given = f"Let ${first}$"
    if first == "triangle":
        given = "Let $a,b,c$ be the sides of a triangle"
    elif first.startswith("real "):
        given = f"Let ${first[5:]}$ be real numbers"
    given += "".join(f" with ${condition}$" for condition in rest) + "."
    if "( )" in claim:
        blank, options = claim.replace("( )", r"\quad () \quad"), OPTION_SPELLINGS.values()
        task = "Determine the correct inequality relation to fill in the blank:"
        return f"{given} {task} ${blank}$.\n\nOptions: {' '.join(options)}", None
    if "C" in claim:
        sense = "largest" if re.search(r"\\ge.*C", claim) else "smallest"
        return f"{given} Find the {sense} constant $C$ such that ${claim}$.", next(
            iter(answer), None
        )
    return f"{given} Prove that ${claim}$.", None


def asked(short):
    text, answer = worded(short)
    (question,) = read(text)
    return question, answer and read_answer(f"$C = {answer}$", question)
