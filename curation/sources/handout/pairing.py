"""Give each problem of an outline its own solutions.

A solution under the wrong problem is worse than none, so a doubtful one is set aside.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby

from curation.sources.handout.labels import Label, announces_solutions, asks, compares
from curation.sources.handout.outline import INLINE, Block
from curation.sources.source import Fault, Row, brief


def paired(blocks: list[Block], tidy: Callable[[str], str] = str.strip) -> Iterator[Row | Fault]:
    """The problems in order, and a fault for each solution that has none."""
    blocks = [b for b in blocks if b.kind != "prose" or b.label.word == "heading" or b.text]
    _promote_prose(blocks)
    _demote_repeats(blocks)
    unpaired = _Pairing(blocks).run()
    for block in blocks:
        if block.fault:
            yield block.fault
        elif block in unpaired:
            yield Fault(
                "unpaired_solution",
                f"It is not clear which problem this {block.kind} belongs to "
                f"(`{brief(block.text, 40)}`). Put it right after its problem, or name the "
                "problem, as in `Solution to Problem 3`.",
                block.line,
            )
        elif block.kind == "problem":
            try:
                # A title such as [a, b > 0] is a hypothesis.
                title = block.label.title or ""
                premise = f"{title}\n" if compares(title) or "=" in title else ""
                cells = {
                    "problem": tidy(premise + block.text),
                    "solution": [tidy(solution) for solution in block.solutions],
                    "answer": tidy(block.answer or "").removesuffix("."),
                    "title": tidy(title),
                }
            except Fault as fault:
                yield Fault(fault.reason, fault.message, block.line)
            else:
                filled = {name: cell for name, cell in cells.items() if cell}
                yield Row(block.line, filled, solved_at=tuple(block.solved_at))


def _promote_prose(blocks: list[Block]) -> None:
    """Find the problems that have no label: under a title of their own, or alone in a file."""
    labelled = any(block.kind == "problem" for block in blocks)
    prose = [block for block in blocks if block.kind == "prose" and block.text]
    waiting = False
    for block, after in zip(blocks, [*blocks[1:], None], strict=False):
        if block.kind == "prose" and block.text and not block.apart:
            titled = block.label.word == "heading"
            solved = after is not None and after.kind == "solution" and not after.label.refers_to
            if labelled:
                posed = asks(block.text) and compares(block.text)
                promote = posed and solved and (titled or not waiting)
            else:
                only = len(prose) == 1 and all(b.kind != "theorem" for b in blocks)
                promote = solved or only or (compares(block.text) and (titled or asks(block.text)))
            if promote:
                block.label = replace(block.label, kind="problem", word="")
        if block.kind in ("problem", "solution"):
            waiting = block.kind == "problem"


def _demote_repeats(blocks: list[Block]) -> None:
    """Under "Solutions", a second "Problem 2" heads that problem's solution."""
    posed = {b.label.number for b in blocks if b.kind == "problem" and not b.apart} - {None}
    for block, after in zip(blocks, [*blocks[1:], None], strict=False):
        restated = after is not None and after.kind == "solution"
        if block.kind == "problem" and block.apart and block.label.number in posed:
            pointer = replace(block.label, kind="solution", refers_to=block.label.word)
            if after and restated and not after.label.refers_to:
                after.label, after.parent, block.label = pointer, None, Label("aside")
            else:
                block.label = pointer


class _Pairing:
    def __init__(self, blocks: list[Block]) -> None:
        self._blocks = blocks
        self._anchored = {name: block for block in blocks for name in block.anchors}
        self._numbered: dict[str, list[Block]] = defaultdict(list)
        self._titled: dict[str, list[Block]] = defaultdict(list)
        # Problems and theorems since the last heading, and problems since the last solution.
        self._recent: list[Block] = []
        self._waiting: list[Block] = []
        self._last_owner: Block | None = None
        self._digressed = False

    def run(self) -> set[Block]:
        unpaired = set()
        relevant = (block for block in self._blocks if block.kind != "aside")
        for solving, group in groupby(relevant, lambda b: b.kind in ("solution", "answer")):
            if not solving:
                for block in group:
                    self._note(block)
                continue
            run = list(group)
            for block, owner in self._owners(run):
                if owner is None and block.text:
                    unpaired.add(block)
                elif owner and block.kind == "answer" and _is_short(block.text):
                    owner.answer = block.text
                elif owner and block.text:
                    owner.solutions.append(block.text)
                    owner.solved_at.append(block.line)
                self._last_owner, self._digressed = owner, False
            if self._last_owner is None or self._last_owner.kind == "problem":
                self._waiting = []
        return unpaired

    def _note(self, block: Block) -> None:
        label = block.label
        if block.kind == "prose":
            self._digressed = compares(block.text)
            if block.level < INLINE and not announces_solutions(label.title or ""):
                self._recent = []
            return
        self._recent.append(block)
        self._digressed = False
        if block.kind == "problem":
            self._waiting.append(block)
            self._numbered[label.number or ""].append(block)
            self._titled[(label.title or "").casefold()].append(block)

    def _owners(self, run: list[Block]) -> Iterator[tuple[Block, Block | None]]:
        """Lazily, since who owns a solution depends on who got the one before."""
        loose = [
            block
            for block in run
            if block.kind == "solution"
            and not (block.parent or block.points_at or block.label.alternative)
            and block.label.refers_to is None
        ]
        plan = self._plan(loose)
        for block in run:
            label = block.label
            if block.points_at:
                yield block, self._anchored.get(block.points_at)
            elif block.parent:
                yield block, block.parent
            elif label.refers_to == "theorem":
                # Exposition, like the theorem itself.
                yield block, replace(block, solutions=[], solved_at=[])
            elif label.refers_to is not None and (label.number or label.title):
                yield block, self._named(block)
            elif block in plan:
                yield block, plan[block]
            elif block.apart and label.number and not label.alternative:
                yield block, self._named(block)
            elif block.apart and block is not run[0]:
                yield block, self._last_owner
            else:
                yield block, self._nearest(block)

    def _plan(self, loose: list[Block]) -> dict[Block, Block | None]:
        """Owners for solutions that come in a row after several problems."""
        waiting = self._waiting
        numbers = [block.label.number for block in loose]
        if not loose or (len(waiting) == 1 and not (loose[0].apart and all(numbers))):
            return {}
        if all(numbers):
            counting = numbers == [str(n + 1) for n in range(len(loose))]
            if loose[0].apart or not counting or numbers == [p.label.number for p in waiting]:
                return {block: self._named(block) for block in loose} if waiting else {}
            # "Solution 1" and "Solution 2" may be two ways to solve the last problem.
            rivals = {problem.label.number for problem in waiting[:-1]}
            return dict.fromkeys(loose) if rivals.issuperset(numbers) else {}
        if loose[0].apart and len(loose) == len(waiting):
            return dict(zip(loose, waiting, strict=True))
        if loose[0].apart or 1 < len(loose) <= len(waiting):
            return dict.fromkeys(loose) if waiting else {}
        return {}

    def _named(self, solution: Block) -> Block | None:
        label = solution.label
        if label.number:
            found = self._numbered[label.number]
        else:
            found = self._titled[(label.title or "").casefold()]
            if not found and not solution.apart and len(self._waiting) == 1:
                return self._nearest(solution)
        # The slice keeps this linear; with that many namesakes, only an adjacent one is certain.
        found = [
            p for p in found[-100:] if not label.refers_to or p.label.word in (label.refers_to, "")
        ]
        if len(found) > 1 and not solution.apart and found[-1] in self._recent[-1:]:
            return found[-1]
        if len(found) > 1:
            # Numbers restart in each section, or examples and exercises are counted apart.
            found = [problem for problem in found if not problem.solutions]
        return found[0] if len(found) == 1 else None

    def _nearest(self, solution: Block) -> Block | None:
        """The problem before it; or, for a proof, a theorem in between that has none yet."""
        is_proof = solution.label.word == "proof"
        for index, block in enumerate(reversed(self._recent[-20:])):
            if block.kind == "theorem":
                if is_proof and index == 0 and not block.solutions:
                    return block
                continue
            if not block.solutions or solution.kind == "answer":
                return block
            if index > 0:
                break
            doubtful = is_proof and self._digressed and not solution.label.alternative
            return None if doubtful else block
        last = self._recent[-1] if self._recent else None
        return last if last and last.kind == "theorem" else None


def _is_short(text: str) -> bool:
    """An `answer` environment may hold a whole solution."""
    return len(text) <= 80 and "\n\n" not in text and ". " not in text
