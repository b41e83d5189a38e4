r"""What `\newcommand`, `\newtheorem` and their relatives define."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from curation.sources.latex.syntax import argument, group, optional


@dataclass(frozen=True, slots=True)
class Macro:
    body: str
    # One entry for each parameter: its default if it is optional, else None.
    parameters: tuple[str | None, ...] = ()
    # Its parameters are of a kind that we cannot follow, so a use must be refused.
    opaque: bool = False
    # The body is a built-in command that `\let` copied, whatever that name means later.
    built_in: bool = False


@dataclass(frozen=True, slots=True)
class Alias:
    target: str


@dataclass(frozen=True, slots=True)
class Environment:
    opening: Macro
    closing: str


@dataclass(frozen=True, slots=True)
class Numbered:
    """A theorem-like environment: what it prints, and how it counts."""

    printed: str
    counter: str
    within: str | None = None
    # Its title and label are two arguments in braces, as with tcolorbox.
    braced_title: bool = False


Definition = Macro | Alias | Environment | Numbered
# The name, what it now means, and where the definition ends.
Parsed = tuple[str, Definition, int] | None

_DEF = re.compile(r"\s*\\([a-zA-Z@]+|.)\s*([^{}\n]{0,80})(?=\{)")
_LET = re.compile(r"\s*\\([a-zA-Z@]+)\s*=?\s*\\([a-zA-Z@]+)")


def _arguments(text: str, position: int, count: int) -> tuple[list[str], int] | None:
    found = []
    for _ in range(count):
        if not (one := argument(text, position)):
            return None
        found.append(one[0])
        position = one[1]
    return found, position


def _name(text: str) -> str:
    return text.strip().removeprefix("\\")


def _newcommand(text: str, position: int) -> Parsed:
    if not (name := argument(text, position)):
        return None
    count, position = optional(text, name[1])
    default, position = optional(text, position)
    body = argument(text, position)
    if not body or not re.fullmatch(r"\s*[0-9]\s*", count or "0"):
        return None
    parameters = (default, *[None] * 8)[: int(count or 0)]
    return _name(name[0]), Macro(body[0], parameters), body[1]


def _def(text: str, position: int) -> Parsed:
    head = _DEF.match(text, position)
    if not head or not (body := group(text, head.end())):
        return None
    plain = re.fullmatch(r"(?:#[1-9])*", head[2])
    return head[1], Macro(body[0], (None,) * head[2].count("#"), opaque=not plain), body[1]


def _let(text: str, position: int) -> Parsed:
    found = _LET.match(text, position)
    return (found[1], Alias(found[2]), found.end()) if found else None


def _document_command(text: str, position: int) -> Parsed:
    if not (found := _arguments(text, position, 3)):
        return None
    (name, signature, body), end = found
    kinds = re.findall(r"O\{[^{}]*\}|[^\s+]", signature)
    parameters = tuple(kind[2:-1] if kind.startswith("O{") else None for kind in kinds)
    opaque = any(kind != "m" and not kind.startswith("O{") for kind in kinds)
    return _name(name), Macro(body, parameters, opaque), end


def _operator(text: str, position: int) -> Parsed:
    if not (found := _arguments(text, position, 2)):
        return None
    (name, printed), end = found
    return _name(name), Macro(f"\\operatorname{{{printed}}}"), end


def _paired_delimiter(text: str, position: int) -> Parsed:
    if not (found := _arguments(text, position, 3)):
        return None
    (name, left, right), end = found
    return _name(name), Macro(f"\\left{left} #2 \\right{right}", ("", None)), end


def _newenvironment(text: str, position: int) -> Parsed:
    head = _newcommand(text, position)
    if not head or not isinstance(head[1], Macro) or not (closing := argument(text, head[2])):
        return None
    return head[0], Environment(head[1], closing[0]), closing[1]


def _newtheorem(text: str, position: int) -> Parsed:
    if not (name := group(text, position)):
        return None
    shared, position = optional(text, name[1])
    if not (printed := group(text, position)):
        return None
    within, end = optional(text, printed[1])
    return name[0], Numbered(printed[0], shared or name[0], within), end


def _declaretheorem(text: str, position: int) -> Parsed:
    before, position = optional(text, position)
    if not (name := group(text, position)):
        return None
    after, end = optional(text, name[1])
    keys = dict(re.findall(r"(\w+)\s*=\s*([^,]*[^,\s])", f"{before},{after or ''}"))
    counter = keys.get("sibling") or keys.get("numberlike") or name[0]
    within = keys.get("numberwithin") or keys.get("within") or keys.get("parent")
    return name[0], Numbered(keys.get("name") or keys.get("title") or name[0], counter, within), end


def _newtcbtheorem(text: str, position: int) -> Parsed:
    options, position = optional(text, position)
    if not (found := _arguments(text, position, 4)):
        return None
    (name, printed, _, _), end = found
    within = re.search(r"number within\s*=\s*(\w+)", options or "")
    return name, Numbered(printed, name, within[1] if within else None, braced_title=True), end


DEFINERS: dict[str, Callable[[str, int], Parsed]] = {
    "newcommand": _newcommand,
    "renewcommand": _newcommand,
    "providecommand": _newcommand,
    "DeclareRobustCommand": _newcommand,
    "def": _def,
    "gdef": _def,
    "let": _let,
    "NewDocumentCommand": _document_command,
    "RenewDocumentCommand": _document_command,
    "DeclareMathOperator": _operator,
    "DeclarePairedDelimiter": _paired_delimiter,
    "newenvironment": _newenvironment,
    "renewenvironment": _newenvironment,
    "newtheorem": _newtheorem,
    "declaretheorem": _declaretheorem,
    "newtcbtheorem": _newtcbtheorem,
}
