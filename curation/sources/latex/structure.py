"""The environments, headings, run-in labels and lists of an expanded handout, as an outline."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from curation.sources.handout.labels import WORDS, Kind, Label, compares, heading_label
from curation.sources.handout.outline import Block, Outline
from curation.sources.latex.counters import LEVELS, Counters
from curation.sources.latex.macros import Expander
from curation.sources.latex.syntax import COMMENT, group, optional
from curation.sources.source import Fault, brief

_LISTS = ("enumerate", "itemize", "compactenum", "description")
_PROBLEM_LISTS = ("questions", "problems", "exercises")
_EXAM_SOLUTIONS = ("solutionorbox", "solutionorlines", "solutionordottedlines")
_NEVER_A_PROBLEM = re.compile("align|eq|gather|multl|center|fig|tab|tikz|displaymath")
_DEEPEST = 30

_ENVIRONMENT = re.compile(r"\\\\|\\(begin|end)\s*\{([^{}\n]{1,60})\}")
_TOKEN = re.compile(
    r"\\begin\s*\{(?P<environment>[^{}\n]{1,60})\}"
    rf"|\\(?P<heading>{'|'.join(LEVELS)})(?![a-zA-Z])(?P<star>\*?)"
    r"|\\label\s*\{(?P<anchor>[^{}]{1,200})\}"
    r"|\\setcounter\{(?P<counter>\w+)\}\{(?P<value>\d{1,6})\}"
    r"|(?P<bold>\\(?:textbf|textit|emph|textsc|underline)\s*(?=\{)|(?=\{\s*\\(?:bf|it|em|sc)))"
    r"|^[ \t]*(?:\\noindent\s*)?(?P<plain>(?:Problem|Exercise|Example) \d[\d.]{0,9}[.:]"
    r"|(?:Solution|Proof)[.:])"
    r"|\\(?P<command>problem|exercise|solution|proof)(?![a-zA-Z])|\\\\",
    re.MULTILINE,
)
_ITEM = re.compile(r"\\\\|\\begin\s*\{|\\(item|ii|question)(?![a-zA-Z])")
_REFERENCE = re.compile(r"\\(?:[cC]|auto|eq|name)?ref\*?\{([^{}]+)\}")
_LINE_START = re.compile(
    rf"(?:^|\n|\\\\|\\par|\\(?:small|med|big)skip|\\noindent|\\item|\\vspace\*?\{{[^{{}}]*\}})"
    rf"[\s{{{COMMENT}]*$"
)


class Scanner:
    def __init__(
        self, text: str, expander: Expander, line_at: Callable[[int], int], extra: tuple[str, ...]
    ) -> None:
        self._text = text
        self._expander = expander
        self._line_at = line_at
        self._extra = extra
        self._ends = _matched_ends(text)
        self._counters = Counters(expander.numbered)
        self._last_item = 0
        self._outline = Outline()

    def run(self) -> list[Block]:
        begin = re.search(r"\\begin\s*\{document\}", self._text)
        start = begin.end() if begin else 0
        end = self._ends.get(begin.start(), (len(self._text),))[0] if begin else len(self._text)
        self._outline = Outline(self._line_at(start))
        self._scan(start, end, None, 0)
        return self._outline.blocks

    def _scan(self, position: int, end: int, inside: Block | None, depth: int) -> None:
        """Fill the outline from a stretch of text, which may be the inside of a problem."""
        text, outline = self._text, self._outline
        while depth < _DEEPEST and (token := _TOKEN.search(text, position, end)):
            outline.write(text[position : token.start()])
            after = None
            if token["environment"]:
                after = self._environment(token, inside, depth)
            elif token["heading"]:
                after = self._heading(token)
            elif token["anchor"]:
                outline.current.anchors.append(token["anchor"])
                after = token.end()
            elif token["counter"]:
                self._counters.set(token["counter"], int(token["value"]))
                after = token.end()
            elif token[0] != "\\\\":
                after = self._run_in(token, inside)
            position = after or max(token.end(), token.start() + 1)
            if after is None:
                outline.write(text[token.start() : position])
        outline.write(text[position:end])

    def _heading(self, token: re.Match[str]) -> int | None:
        title = group(self._text, optional(self._text, token.end())[1])
        if not title:
            return None
        name = token["heading"]
        if not token["star"]:
            self._counters.new_section(name)
        reference = _REFERENCE.search(title[0])
        self._outline.heading(_words(title[0]), self._line_at(token.start()), LEVELS[name])
        if reference and self._outline.current.kind == "solution":
            self._outline.current.points_at = reference[1]
        return title[1]

    def _run_in(self, token: re.Match[str], inside: Block | None) -> int | None:
        text = self._text
        before = text[max(token.start() - 60, 0) : token.start()]
        if not token["plain"] and not _LINE_START.search(before):
            return None
        found = (token["plain"] or token["command"], token.end())
        phrase, end = found if found[0] else group(text, token.end()) or ("", 0)
        label = heading_label(_words(phrase[:300]))
        if not label or (inside and label.kind == "problem") or compares(phrase):
            return None
        if re.match(r"\s+[a-z]{2}", text[end : end + 8]) and not re.search(r"[.:]\W*$", phrase):
            return None  # "\textbf{Problem 3} shows that ..."
        if label.kind == "problem" and not label.number:
            label = replace(label, number=self._counters.step(label.word))
        if not self._outline.inline(label, self._line_at(token.end())):
            return None
        reference = _REFERENCE.search(phrase)
        self._outline.current.points_at = reference[1] if reference else None
        self._outline.current.parent = inside
        trailing = re.match(r"\}?[.:]?(?:\s*\\\\)?" if token["bold"] else "", text[end : end + 8])
        return end + (trailing.end() if trailing else 0)

    def _label_of(self, name: str) -> tuple[Label, int] | None:
        """What an environment holds, and how many arguments in braces it takes."""
        bare = name.rstrip("*").lower()
        if name in self._extra:
            return Label("problem", "problem"), self._expander.labelled.get(name, (None, 0))[1]
        if name in self._expander.labelled:
            return self._expander.labelled[name]
        if bare in _EXAM_SOLUTIONS:
            return Label("solution", "solution"), 0
        return (Label(*WORDS[bare]), 0) if bare in WORDS else None

    def _environment(self, token: re.Match[str], inside: Block | None, depth: int) -> int | None:
        name, outline = token["environment"], self._outline
        span = self._ends.get(token.start())
        if name in _LISTS + _PROBLEM_LISTS:
            return self._list(token, span, depth) if span and not inside else None
        known = self._label_of(name)
        if not known and span and outline.current.kind == "prose" and self._is_solved(token, span):
            known = Label("problem", "problem"), 0
        if not known:
            return None
        label, line = known[0], self._line_at(token.start())
        if not span:
            self._unclosed(name, label, line)
            return None
        before = outline.current
        run_in_proof = before.kind == "solution" and label.word == "theorem"
        if run_in_proof or (
            inside and label.word == "remark" and self._outline.blocks[-1] is inside
        ):
            return None  # A solution's own claim, or a remark that may hold a hypothesis.
        if before.kind == "solution" and label.word == "proof" and self._after_claim(token):
            return None
        label, reference, start = self._arguments(name, label, known[1], token.end())
        block = outline.start(label, line)
        block.points_at = reference
        if inside and label.kind != "problem" and not self._after_claim(token):
            block.parent = inside
        if label.kind == "problem":
            self._scan(start, span[0], block, depth + 1)
        else:
            outline.write(self._text[start : span[0]])
            block.anchors += re.findall(r"\\label\{([^{}]+)\}", block.text)
        if inside:
            outline.current = inside
        else:
            outline.start(Label("prose"), self._line_at(span[1]))
        return span[1]

    def _unclosed(self, name: str, label: Label, line: int) -> None:
        message = f"`\\begin{{{brief(name)}}}` has no `\\end`."
        if label.kind == "problem":
            block = self._outline.start(replace(label, number=self._counters.step(name)), line)
            block.fault = Fault("broken_row", message, line)
        elif label.kind == "solution":
            block = self._outline.start(Label("aside"), line)
            block.fault = Fault("unpaired_solution", message, line)

    def _after_claim(self, token: re.Match[str]) -> bool:
        before = self._text[max(token.start() - 100, 0) : token.start()]
        ended = re.search(r"\\end\{([^{}]+)\}\W*$", before)
        known = self._label_of(ended[1]) if ended else None
        return known is not None and known[0].kind == "theorem" and token["environment"] == "proof"

    def _is_solved(self, token: re.Match[str], span: tuple[int, int]) -> bool:
        """An environment from a package that we do not have is a problem if a solution follows."""
        name = token["environment"]
        if name in self._expander.numbered or _NEVER_A_PROBLEM.match(name):
            return False
        after = re.match(r"\W*\\begin\{([^{}]+)\}", self._text[span[1] : span[1] + 200])
        known = self._label_of(after[1]) if after else None
        if known is None or known[0].word != "solution":
            return False
        inner = _ENVIRONMENT.finditer(self._text, token.end(), span[0])
        return not any(self._label_of(found[2] or "") for found in inner)

    def _arguments(
        self, name: str, label: Label, braces: int, position: int
    ) -> tuple[Label, str | None, int]:
        """The label with its title and number, the problem it points at, and where it ends."""
        text = self._text
        title, end = optional(text, position)
        if title is not None and not (compares(title) and "$" not in title):
            position = end
        if not braces and re.match(r"\{(?:[\w.]{1,8}|\\\w*ref\{[^{}]+\})\}", text[position:][:80]):
            braces = 1
        for _ in range(braces):
            given, position = group(text, position) or ("", position)
            title = title or given
        words = _words(title or "")
        number = words if re.fullmatch(r"[A-Z]?\d{1,3}(?:\.\d+)*", words) else None
        if label.kind in ("problem", "theorem"):
            counted = self._counters.step(name)
            return (
                replace(label, number=number or counted, title=None if number else title),
                None,
                position,
            )
        reference = _REFERENCE.search(title or "")
        named = heading_label(words) or heading_label(f"Solution {words}")
        if number:
            label = replace(label, number=number)
        elif named and named.kind == "problem":
            label = replace(label, number=named.number, refers_to=named.word)
        elif named and named.kind == label.kind and (heading_label(words) or named.number):
            label = named
        elif re.search(r"alternat|another|second", words, re.IGNORECASE):
            label = replace(label, alternative=True)
        # "[Using Lemma \ref{x}]" cites; only "[of \ref{x}]" and the like point at an owner.
        lead = (title or "")[: reference.start()] if reference else ""
        points = reference and not re.search(r"\b(?:using|by|via|with|from)\b", lead, re.IGNORECASE)
        return label, reference[1] if reference and points else None, position

    def _list(self, token: re.Match[str], span: tuple[int, int], depth: int) -> int | None:
        text, outline = self._text, self._outline
        options, start = optional(text, token.end())
        items = list(self._items(start, span[0]))
        kind: Kind | None = outline.list_kind([text[at:stop] for at, stop in items])
        if token["environment"] in _PROBLEM_LISTS:
            kind = "problem"
        if kind is None or not items:
            return None
        lead_in = outline.shared_hypotheses() if kind == "problem" else ""
        first = re.search(r"start=(\d{1,6})", options or "")
        skipped = re.search(r"\\setcounter\{enumi\}\{(\d{1,6})\}", text[start : items[0][0]])
        number = int(first[1]) - 1 if first else int(skipped[1]) if skipped else 0
        number = self._last_item if "resume" in (options or "") else number
        for at, stop in items:
            mark, body = optional(text, at)
            shown = re.fullmatch(r"\D{0,12}(\d{1,3}(?:\.\d+)*)\W*", _words(mark or ""))
            if text.endswith("question", 0, at):
                mark = shown = None  # The exam class gives the points here.
            number += mark is None
            label = Label(kind, "", shown[1] if shown else str(number), None if shown else mark)
            if kind == "solution":
                outline.start(replace(label, refers_to=""), self._line_at(at))
                reference = _REFERENCE.search(mark or "")
                outline.current.points_at = reference[1] if reference else None
                outline.write(re.sub(r"\\(?:begin|end)\{(?:solution|soln)\}", "", text[body:stop]))
            else:
                block = outline.start(label, self._line_at(at))
                outline.write(lead_in)
                self._scan(body, stop, block, depth + 1)
        self._last_item = number
        outline.start(Label("prose"), self._line_at(span[1]))
        return span[1]

    def _items(self, position: int, end: int) -> Iterator[tuple[int, int]]:
        """The stretch of each item of a list, passing over the lists inside it."""
        start = None
        while token := _ITEM.search(self._text, position, end):
            position = self._ends.get(token.start(), (0, token.end()))[1]
            if token[1]:
                if start is not None:
                    yield start, token.start()
                start = token.end()
        if start is not None:
            yield start, end


def _matched_ends(text: str) -> dict[int, tuple[int, int]]:
    r"""For the offset of each \begin that is closed, where its \end starts and stops."""
    opened: dict[str, list[int]] = defaultdict(list)
    ends = {}
    for found in _ENVIRONMENT.finditer(text):
        if found[1] == "begin":
            opened[found[2]].append(found.start())
        elif opened[found[2]]:
            ends[opened[found[2]].pop()] = found.span()
    return ends


def _words(title: str) -> str:
    """A title without its commands and braces."""
    title = re.sub(r"\\label\{[^{}]*\}|\\(?:arabic|color)\{[^{}]*\}", "", _REFERENCE.sub("", title))
    fonts = r"\\(?:text\w\w|emph|bf(?:series)?|it(?:shape)?|em|sc|large|Large|underline|the\w+)\b"
    return " ".join(re.sub(rf"{fonts}|[{{}}{COMMENT}]", "", title).replace("~", " ").split())
