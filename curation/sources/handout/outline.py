"""A handout as a flat list of blocks. A format's scanner fills it from top to bottom."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from curation.sources.handout.labels import (
    Kind,
    Label,
    announces_problems,
    announces_solutions,
    asks,
    compares,
    heading_label,
    is_premise,
)
from curation.sources.source import Fault

# The level of a block that no heading starts: any heading ends it.
INLINE = 99
STATES_DOMAIN = re.compile(r"\$|\\[(\[]|positive|negative|\breals?\b|triangle|[正实實][数數]", re.I)


@dataclass(slots=True, eq=False)
class Block:
    label: Label
    line: int
    level: int = INLINE
    parts: list[str] = field(default_factory=list)
    # The names that \label gives it, and the one that a solution points at.
    anchors: list[str] = field(default_factory=list)
    points_at: str | None = None
    # The block that this one stands inside.
    parent: Block | None = None
    # It stands under a heading such as "Solutions", away from its problem.
    apart: bool = False
    fault: Fault | None = None
    solutions: list[str] = field(default_factory=list)
    # The line of each of `solutions`.
    solved_at: list[int] = field(default_factory=list)
    answer: str | None = None

    @property
    def kind(self) -> Kind:
        return self.label.kind

    @property
    def text(self) -> str:
        return "".join(self.parts).strip()


class Outline:
    def __init__(self, line: int = 1) -> None:
        self.current = Block(Label("prose"), line)
        self.blocks = [self.current]
        self._headings: list[tuple[int, str]] = []
        # Chinese has no plural, so what follows tells whether 练习题 heads one problem or many.
        self._undecided: tuple[Block, str] | None = None

    def write(self, text: str) -> None:
        self.current.parts.append(text)

    def start(self, label: Label, line: int, level: int = INLINE) -> Block:
        if label.number:
            self._take_as_section()
        before = self.current
        if label.kind == "problem" and not label.number and self._only_a_title(before, level):
            # "# Problem 1" or "# Nesbitt", with "## Statement" right under it.
            title = label.title or before.label.title
            before.label = replace(label, number=before.label.number, title=title)
            before.level = level
            return before
        apart = any(announces_solutions(title) for _, title in self._headings)
        self.current = Block(label, line, level, apart=apart)
        if label.kind == "problem" and before.kind == "prose" and is_premise(before.label.title):
            self.write(f"{before.text}\n\n")
            before.parts = []
        if label.kind != "problem" and before.kind == "problem" and before.level < level < INLINE:
            self.current.parent = before
        elif label.kind == before.kind == "solution" and level == before.level < INLINE:
            self.current.parent = before.parent
        self.blocks.append(self.current)
        return self.current

    def _only_a_title(self, block: Block, level: int) -> bool:
        title = block.label.title or ""
        named = block.kind == "problem" or (block.kind == "prose" and title != "")
        return named and block.level < level and not block.text and not announces_problems(title)

    def _take_as_section(self) -> None:
        if self._undecided and self._undecided[0] is self.current and not self.current.text:
            title = self._undecided[1]
            self.current.label = Label("prose", "heading", title=title)
            self._headings.append((self.current.level, title))
        self._undecided = None

    def heading(self, title: str, line: int, level: int) -> None:
        label = heading_label(title)
        if label and label.number and self.current.level < level:
            self._take_as_section()
        inside = self.current.kind in ("problem", "solution") and self.current.level < level
        if label and not (inside and self.current.kind == "solution" and label.kind != "problem"):
            self._undecided = None
            self._headings = [h for h in self._headings if h[0] < level]
            waiting = [block.kind for block in self.blocks[-4:] if block.kind != "prose"][-2:]
            block = self.start(label, line, level)
            after_several = waiting == ["problem", "problem"] and announces_solutions(title)
            if not label.number and (after_several or announces_problems(title)):
                self._undecided = block, title
            return
        if inside:
            # "Case 1" in a solution, or "Conditions" in a problem, is part of it.
            self.write(f"\n\n{title.rstrip('.:')}.\n\n")
            return
        self._headings = [*(h for h in self._headings if h[0] < level), (level, title)]
        numbered = re.match(r"(\d{1,6}(?:\.\d{1,4})*)[.)]?(?:\s+|$)", title)
        number, name = (numbered[1], title[numbered.end() :]) if numbered else (None, title)
        self.start(Label("prose", "heading", number, name or None), line, level)

    def inline(self, label: Label, line: int) -> bool:
        """Start a block at a run-in label, unless the label is part of the block it stands in."""
        now = self.current
        if now.kind == "solution":
            # A solution has its own claims, their proofs, and examples of equality.
            own_proof = label.word == "proof" and not (label.alternative or label.number)
            if label.kind == "theorem" and not label.number:
                return False
            if own_proof and re.search(r"claim|lemma|引理", "".join(now.parts[-40:]), re.I):
                return False
        if label.word == "remark" and now.kind == "problem":
            return False  # It may hold a hypothesis.
        if label.word == "example" and not label.number and now.kind == "problem":
            return False
        self.start(label, line)
        return True

    def list_kind(self, items: Sequence[str]) -> Kind | None:
        """Whether a list that starts here holds problems, solutions, or is just a list."""
        self._take_as_section()
        if self.current.kind != "prose":
            return None
        title = self._headings[-1][1] if self._headings else ""
        if any(announces_solutions(heading) for _, heading in self._headings):
            return "solution"
        lead = self.lead_in()
        posed = sum(asks(item) and compares(item) for item in items)
        compared = sum(map(compares, items))
        if 2 * posed >= len(items) and posed:
            return "problem"
        announced = announces_problems(title) or announces_problems(lead)
        alone = not lead and len(self.blocks) <= 2
        following = asks(lead) and "following" in lead and "$" not in lead
        return "problem" if compared and (announced or alone or following) else None

    @property
    def takes_lists(self) -> bool:
        return self.current.kind == "prose" or bool(self._undecided and not self.current.text)

    def lead_in(self) -> str:
        """The paragraph just before this point."""
        return re.split(r"\n\s*\n", "".join(self.current.parts[-100:]).strip()[-5000:])[-1]

    def shared_hypotheses(self) -> str:
        """Take a list's lead-in for its items, if it may say something about their variables."""
        lead = self.lead_in()
        self.current.parts = [self.current.text.removesuffix(lead)]
        return f"{lead}\n" if STATES_DOMAIN.search(lead) else ""
