"""The headings, run-in labels and numbered lists of a Markdown text, as an outline.

markdown-it finds the code blocks. The rest goes by lines, because CommonMark takes a formula's
`*`, `_`, `>` and `-` for markup, and we must hand on the author's text untouched.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from curation.sources.handout.labels import (
    Kind,
    Label,
    asks,
    compares,
    heading_label,
    is_premise,
    leading_label,
)
from curation.sources.handout.outline import Block, Outline

if TYPE_CHECKING:
    from markdown_it.token import Token

_HEADING = re.compile(r" {0,3}(#{1,6})(?!#)\s*(\S.*)")
_SUMMARY = re.compile(r"\s*(?:<details[^>]*>\s*)?<summary>(.{1,200}?)</summary>(.*)")
_DETAILS = re.compile(r"</?details[^<>]*>")
_EMPHASIS = re.compile(r"(\*{1,3}|_{1,3}|<b>|<strong>|【)(.{1,250}?)(?:\1|</b>|</strong>|】)")
_AFTER_EMPHASIS = re.compile(r"(?:\s*\(([^()$]{1,100})\)(?=\s*[.:]))?\s*[.:：]?\s*")
_ITEM = re.compile(r"(?:\*\*)?(\d{1,6})(?:[.)](?:\*\*)?\s+|[、．])")
_RULE = re.compile(r" {0,3}(?:-{3,}|\*{3,}|_{3,}|={3,})\s*")


def outline(text: str, first_line: int) -> list[Block]:
    return _Scanner(list(_lines(text)), first_line).run()


def _lines(text: str) -> Iterator[tuple[str, bool]]:
    """Each line without its quote marks, and whether it is inside a formula or code."""
    lines = text.split("\n")
    fences = _fences(lines) if "```" in text or "~~~" in text else {}
    display = False
    may_quote = True
    for index, line in enumerate(lines):
        fence = fences.get(index)
        # After a line of text, `> 0` is the rest of a formula.
        quoted = may_quote and (not fence or fence.level) and re.match(r" {0,3}>(?: |$)", line)
        line = line[quoted.end() :] if quoted else line
        bare = line.strip()
        if fence and bare.startswith(fence.markup):
            yield ("$$" if fence.info.strip() == "math" else line), True
            continue
        yield line, bool(fence) or display
        display = bool(bare) and display != (line.count("$$") % 2 == 1)
        may_quote = bool(quoted) or not bare or bare.startswith("#")


def _fences(lines: list[str]) -> dict[int, Token]:
    """Each line of a fenced block, with that block."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("zero").enable(["blockquote", "fence"]).disable("inline")
    # A fence shows in the start of a line, and the parser is slow on a line of megabytes.
    blocks = parser.parse("\n".join(line[:200] for line in lines))
    fences = (block for block in blocks if block.type == "fence")
    return {index: fence for fence in fences for index in range(*fence.map or [0])}


class _Scanner:
    def __init__(self, lines: list[tuple[str, bool]], first_line: int) -> None:
        self._lines = lines
        self._first_line = first_line
        self._outline = Outline(first_line)
        # The numbered list of problems or solutions that we are in.
        self._list: Kind | None = None
        self._list_judged = False
        self._lead_in = ""
        self._number = 0
        self._inner_number = 0

    def run(self) -> list[Block]:
        for index, (text, literal) in enumerate(self._lines):
            line = self._first_line + index
            if not literal:
                text = self._structure(index, text, line)
            block = self._outline.current
            if block.kind == "prose" and not block.parts and not block.label.word:
                block.line = line
                if not text.strip():
                    continue
            self._outline.write(text + "\n")
        return self._outline.blocks

    def _text(self, index: int) -> str:
        return self._lines[index][0].strip() if 0 <= index < len(self._lines) else ""

    def _structure(self, index: int, text: str, line: int) -> str:
        """Act on what the line announces, and return the rest of it."""
        if _RULE.fullmatch(text):
            if not self._is_underlined(index - 1) and self._starts_problem(index + 1):
                self._outline.start(Label("prose"), line)
            return ""
        heading = _HEADING.match(text)
        if heading or self._is_underlined(index):
            level = len(heading[1]) if heading else 1 + self._text(index + 1).startswith("-")
            self._heading(heading[2].rstrip("# \t") if heading else text.strip(), line, level)
            return ""
        if summary := _SUMMARY.match(text):
            name = re.sub(r"</?\w+>|\*|^(?:show|click for) (?:the )?", "", summary[1], flags=re.I)
            self._outline.start(heading_label(name.strip()) or Label("aside"), line)
            text = summary[2]
        text = _DETAILS.sub("", text)
        if (item := _ITEM.match(text)) and self._item(index, int(item[1]), line):
            text = text[item.end() :]
        rest = self._run_in(index, text.lstrip(), line)
        return text if rest is None else rest

    def _heading(self, title: str, line: int, level: int) -> None:
        self._list, self._list_judged = None, False
        title = re.sub(r"^[*_]+|\*\*|[*_]+$|\{#[\w:-]+\}$", "", title[:2000]).strip()
        found = leading_label(title)
        if found and found[0].kind == "problem" and compares(title[found[1] :]):
            # The heading goes on with the statement itself.
            self._outline.heading(title[: found[1]], line, level)
            self._outline.write(title[found[1] :])
        elif self._outline.current.kind == "problem" and _is_part_of_statement(title):
            self._outline.write(f"{title.rstrip('.:')}:")
        else:
            self._outline.heading(title, line, level)

    def _is_underlined(self, index: int) -> bool:
        text, below = self._text(index), self._text(index + 1)
        stands_alone = not self._text(index - 1) and 0 < len(text) < 80
        return stands_alone and not compares(text) and bool(re.fullmatch(r"={3,}|-{3,}", below))

    def _starts_problem(self, index: int) -> bool:
        """Whether an unlabelled problem follows a rule, which may also just divide a proof."""
        ahead = []
        for text, _ in self._lines[index : index + 12]:
            if _RULE.fullmatch(text) or leading_label(text.strip("#*_ ")):
                break
            ahead.append(text)
        before = self._outline.current
        complete = before.kind != "prose" or compares("".join(before.parts[-50:]))
        opening = "\n".join(ahead)
        in_proof = re.search(r"\b(?:we|suffices|remains)\b", opening, re.IGNORECASE)
        return complete and asks(opening) and compares(opening) and not in_proof

    def _item(self, index: int, number: int, line: int) -> bool:
        outline = self._outline
        if self._list is None:
            if self._list_judged or not outline.takes_lists:
                return False
            self._list_judged = True
            self._list = outline.list_kind(self._items_from(index))
            if self._list is None:
                return False
            self._lead_in = outline.shared_hypotheses() if self._list == "problem" else ""
        elif self._is_inner(number, self._text(index)):
            self._inner_number = number
            return False
        # Markdown counts on by itself when every item is typed as "1."
        self._number = self._number + 1 if number == 1 and self._list_goes_on() else number
        self._inner_number = 0
        refers_to = "" if self._list == "solution" else None
        outline.start(Label(self._list, "", str(self._number), refers_to=refers_to), line)
        outline.write(self._lead_in)
        return True

    def _list_goes_on(self) -> bool:
        return self._outline.current.kind != "prose"

    def _is_inner(self, number: int, text: str) -> bool:
        """The numbered steps of a solution are not the list's next items."""
        in_solution = self._outline.current.kind == "solution"
        if not in_solution or number != self._inner_number + 1:
            return False
        if self._list == "solution" and not self._inner_number:
            return self._outline.current.text.endswith(":") or not self._outline.current.text
        return not (self._list == "problem" and asks(text) and compares(text))

    def _items_from(self, index: int) -> list[str]:
        items: list[list[str]] = []
        for text, literal in self._lines[index : index + 400]:
            if not literal and _HEADING.match(text):
                break
            if not items or (not literal and _ITEM.match(text)):
                items.append([])
            items[-1].append(text)
        texts = ["\n".join(item) for item in items]
        # Conditions come as a list too, and then only what follows the last one asks anything.
        conditions = not any(map(asks, texts[:-1])) and asks("\n".join(items[-1][1:]))
        return [] if conditions and len(items) > 1 else texts

    def _run_in(self, index: int, text: str, line: int) -> str | None:
        """Start a block at "**Problem 2.**" or "Proof:", and return what follows the label."""
        emphasis = _EMPHASIS.match(text)
        found = leading_label(emphasis[2] if emphasis else text)
        if not found:
            return None
        label, end, closed = found
        if emphasis:
            named = heading_label(emphasis[2])
            after = _AFTER_EMPHASIS.match(text, emphasis.end())
            if not named or not after:
                return None
            rest = text[after.end() :]
            if compares(emphasis[2][end:]) or "$" in emphasis[2][end:]:
                rest = emphasis[2][end:] + text[emphasis.end() :]  # The bold covers the statement.
            else:
                label = named
            closed = bool(after[0].strip()) or emphasis[2].endswith((".", ":", "：")) or not rest
            closed = closed or not rest[0].islower()
        else:
            rest = text[end:]
            # A wrapped sentence may end in "... as in\nProblem 3."
            wrapped = re.search(r"[a-z,]$", self._text(index - 1)) and ":" not in text[:end]
            closed = closed or bool(label.number and not text[:end].isascii())
            closed = (
                closed and not text[0].islower() and (not wrapped or self._follows_heading(index))
            )
        # 证明 is "proof" only once the problem has asked; before that it is "prove".
        chinese = label.word == "proof" and re.match(r"\W*[证證]明", text)
        current = self._outline.current
        if not closed or (chinese and current.kind != "solution" and not asks(current.text)):
            return None
        return rest if self._outline.inline(label, line) else None

    def _follows_heading(self, index: int) -> bool:
        return self._text(index - 1).startswith("#")


def _is_part_of_statement(title: str) -> bool:
    return is_premise(title) or bool(re.fullmatch(r"(?i:claim|(?:to )?prove|notes?):?", title))
