"""The words with which authors announce a problem or a solution: "Problem 3 (Nesbitt)."."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

# An aside (a hint, a remark) is no part of what it follows. Prose is whatever has no label.
Kind = Literal["problem", "solution", "answer", "theorem", "aside", "prose"]

_SPELLINGS: dict[tuple[Kind, str], str] = {
    ("problem", "problem"): "problem prob statement 题目 題目 问题 問題 题 題",
    ("problem", "exercise"): "exercise exer exo 练习题 練習題 练习 練習 习题 習題",
    ("problem", "example"): "example 例题 例題 例子 例",
    ("problem", "question"): "question ques task",
    ("solution", "solution"): "solution soln sol 解答 解法 解析 解",
    ("solution", "proof"): "proof pf 证明 證明 证法 證法 证 證",
    ("answer", "answer"): "answer ans 答案",
    ("theorem", "theorem"): "theorem thm lemma lem claim proposition prop corollary cor fact "
    "definition defn conjecture 定理 引理 推论 推論 命题 命題 定义 定義",
    ("aside", "hint"): "hint hints 提示",
    ("aside", "remark"): "remark remarks comment comments references source 评注 評注",
}
WORDS = {word: meaning for meaning, words in _SPELLINGS.items() for word in words.split()}


def _any_of(words: list[str]) -> str:
    return "(?:" + "|".join(sorted(words, key=len, reverse=True)) + ")(?![a-z])"


_NUMBER = (
    r"(?:(?-i:[A-Z])\.?)?\d{1,6}(?:\.\d{1,4}){0,3}|(?-i:[A-Z]|[IVX]+)(?![\w'])"
    r"|[一二三四五六七八九十]+"
)
_LABEL = re.compile(
    rf"""(?:(?P<before>\d{{1,6}}(?:\.\d{{1,4}})*)[.)]?\s+|第\s*(?P<nth>{_NUMBER})\s*(?=[题題]))?
    (?:(?P<other>first|second|third|fourth|another|alternat(?:e|ive)|另)\s*
      |(?:practice|worked|official|model|sample|bonus|challenge|problem(?=\s+statement))\s+)?
    (?P<word>{_any_of(list(WORDS))})
    (?:\s+(?:to|of|for)\s+(?:the\s+)?(?P<of>{_any_of(list(WORDS))})?)?
    \s*(?:\\?\#|no\.\s*)?(?P<number>{_NUMBER})?
    (?:\s*[(（\[](?P<title>[^()（）\[\]]{{0,200}})[)）\]])?
    \s*(?P<stop>[.:：。．、]|[-–—]+(?=\s)|$)?\s*""",
    re.IGNORECASE | re.VERBOSE,
)
_ASKS = re.compile(
    r"\b(?:prove|show that|find|determine|minimi[sz]e|maximi[sz]e)\b|[求试試][证證]|[证證]明|求",
    re.IGNORECASE,
)
_COMPARES = re.compile(
    r"\\[gl]eq?(?:slant|q)?(?![a-z])|\\[gl]t\b|[<>≤≥⩽⩾≦≧]|m(?:in|ax)imum|最[大小]"
)
_PROBLEMS = re.compile(
    r"\b(?:problems|exercises|questions|examples|practice|homework|problem set)\b"
    r"|[练練][习習]|[习習问問例试試][题題]",
    re.IGNORECASE,
)
_SOLUTIONS = re.compile(r"\b(?:solutions|proofs|answers)\b|解答|答案", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Label:
    kind: Kind
    word: str = ""
    number: str | None = None
    title: str | None = None
    # "Solution to Exercise 3" refers to "exercise"; "Solution to 3" refers to "".
    refers_to: str | None = None
    # "Second solution": it belongs with the one before.
    alternative: bool = False


def leading_label(text: str) -> tuple[Label, int, bool] | None:
    """The label that `text` starts with, where it ends, and whether punctuation closes it."""
    found = _LABEL.match(text)
    if not found:
        return None
    kind, word = WORDS[found["word"].lower()]
    number = found["number"] or found["nth"] or (found["before"] if kind == "problem" else None)
    refers = re.search(r"\s(?:to|of|for)\s", text[: found.end()].split("(")[0], re.IGNORECASE)
    of_kind, of_word = WORDS.get((found["of"] or "").lower(), ("problem", ""))
    title, refers_to = found["title"], of_word if refers and (number or of_word) else None
    if kind == "solution" and title and (named := _LABEL.fullmatch(title)) and named["number"]:
        # "Solution (Problem 3)"
        of_kind, of_word = WORDS[named["word"].lower()]
        if of_kind == "problem":
            number, refers_to = named["number"], of_word
    label = Label(kind, word, number, title, refers_to, bool(found["other"]))
    return label, found.end(), found["stop"] is not None


def heading_label(title: str) -> Label | None:
    """The label of a heading or a bold phrase. What follows the label is its title."""
    found = leading_label(title)
    if not found:
        return None
    label, end, closed = found
    rest = title[end:].strip(" .:")
    if not rest:
        return label
    if not (closed or label.number or (label.kind == "solution" and rest.isascii())):
        return None  # "Problem solving tips"
    if label.kind == "solution" and not closed and not label.number:
        # "Solution by AM-GM" and "Solution to Nesbitt", but not "Proof techniques"
        joined = re.search(r"\s(by|via|using|with|sketch|to|of|for)\b", title, re.IGNORECASE)
        if not joined:
            return None
        if joined[1].lower() in ("to", "of", "for"):
            return Label(label.kind, label.word, None, rest, label.refers_to or "")
    return Label(label.kind, label.word, label.number, rest, label.refers_to, label.alternative)


def asks(text: str) -> bool:
    return bool(_ASKS.search(text))


def compares(text: str) -> bool:
    return bool(_COMPARES.search(text))


def is_premise(title: str | None) -> bool:
    """Whether a heading stands over a part of a statement."""
    words = r"given|set-?up|conditions?|constraints?|hypothes[ei]s|assumptions?"
    return bool(re.fullmatch(rf"(?:{words}):?", title or "", re.IGNORECASE))


def names_a_part(line: str) -> bool:
    """Whether a line is a heading such as "Solutions", though nothing marks it as one."""
    part = r"(?:Problems|Exercises|Questions|Solutions|Answers|Hints)"
    rest = r"(?i:(?: and | to (?:the )?)(?:problems|exercises|solutions|hints|answers))?"
    return bool(re.fullmatch(rf"(?=[A-Z])(?i:{part}){rest}:?", line.strip()))


def announces_problems(title: str) -> bool:
    return bool(_PROBLEMS.search(title))


def announces_solutions(title: str) -> bool:
    """ "Solutions to the exercises", but not "Problems and solutions"."""
    solutions, problems = _SOLUTIONS.search(title), _PROBLEMS.search(title)
    if not solutions or re.search(r"problems (?:and|with|&)|[题題][与與及和]", title, re.I):
        return False
    return bool(problems) or len(title.split()) <= 5
