"""The records that enter the pipeline, and the record of anything that leaves it early."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

from curation.statement.fingerprint import digest

Split = Literal["train", "dev", "test"]
Domain = Literal["real", "positive", "nonnegative"]

# The author of a problem that `curate compose` wrote.
COMPOSER = "Composed by the program"

# Reasons for setting aside that call for no mending.
FILTERED, NOT_AN_INEQUALITY = "filtered", "not_an_inequality"

# What collections put in the answer column of a proof problem, or of an unsolved one.
_PLACEHOLDER = re.compile(
    r"(?:see )?(?:the )?(?:proof|solution)s?(?: above| below| omitted| required| only)?"
    r"|prove[dn]?|q\.?e\.?d|none|#?n/a|not ?(?:found|given|available|applicable)|no answer"
    r"|unknown|missing|omitted|tb[ad]|todo|[-–—?]+|[证證]明|略|[见見]解析|[无無]"
)


def is_placeholder(answer: str) -> bool:
    words = re.sub(r"\\(?:text|mathrm|boxed)|[\s_${}()\[\]<>*]", " ", answer[:200].casefold())
    return bool(_PLACEHOLDER.fullmatch(" ".join(words.split()).strip(" .。")))


@dataclass(frozen=True, slots=True)
class Place:
    """Where a person finds it: a path relative to the sources' folder, and a line or row."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"

    @property
    def path(self) -> str:
        """The file without the sheet or label that may follow its name in brackets."""
        return re.sub(r"(?i)(\.(?:xlsx|docx))\[.*\]$", r"\1", self.file)


@dataclass(frozen=True, slots=True)
class Problem:
    """One problem as its author wrote it."""

    id: str
    place: Place
    text: str
    solutions: tuple[str, ...] = ()
    # The answer that the source gives, as typed.
    answer: str | None = None
    # A restatement in the reader's notation, read in place of the text.
    formal: str | None = None
    title: str | None = None
    author: str | None = None
    source: str | None = None
    license: str | None = None
    # For variables to which the text gives no domain.
    default_domain: Domain | None = None
    split: Split | None = None
    theorems: tuple[str, ...] = ()
    # Names the reviewer's fix that `formal` and `answer` come from.
    fix: str | None = None
    # What its author should know of how its file was read.
    notes: tuple[str, ...] = ()
    # The id of the problem that this one varies. The two are relatives.
    varies: str | None = None
    # The statement as it stood before a reviewer or the curator restated it.
    former: str | None = None
    # Those of `solutions` that a reviewer or the curator wrote, for the statement as it stands.
    by_reviewers: tuple[str, ...] = ()
    # In a book, where those of its solutions start that stand in other files.
    elsewhere: tuple[Place, ...] = ()

    # Stored decisions depend on these two recipes. Spacing and line ends are no part of them.
    @property
    def statement_hash(self) -> str:
        texts = (self.text, self.formal, self.answer, self.default_domain)
        return digest([(text or "").split() for text in texts])

    @property
    def written_hash(self) -> str:
        return digest(self.statement_hash, sorted(text.split() for text in self.solutions))


@dataclass(frozen=True, slots=True)
class SetAside:
    """Something that goes no further, and why."""

    id: str
    place: Place
    stage: str
    reason: str
    message: str
    # For a false claim: the counterexample, as plain text for each variable.
    witness: dict[str, str] | None = None
