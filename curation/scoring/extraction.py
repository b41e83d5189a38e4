"""Finds the last answer that a response states, and strips the wrapping from it."""

from __future__ import annotations

import re
from collections import deque
from dataclasses import dataclass, replace

from curation.scoring.reasoning import reply
from curation.support.delimiters import formulas_in

# No answer is longer. Past it the text is refused, and never cut short.
MOST_CHARACTERS = 2000
_LONGEST_BARE_RESPONSE = 200
# Pairing emphasis marks costs more than all the rest, so it is done near the end only.
_EMPHASIS_REACH = 10 * MOST_CHARACTERS

_LEAD = re.compile(
    r"(?im)\b(?:answer|(?:correct|final) (?:option|choice))[*_]{0,2}"
    r"(?: (?:is|should be|must be)\b| ?[:：])"
    # Praise of an answer states none.
    r"(?! (?:indeed )?(?:correct|right|clear|valid|consistent|verified|confirmed|tight|sharp"
    r"|optimal|attained|achieved|helpful|independent|unique)\b(?! ?:))"
    r"|(?:\bfinal |# |\*\*|^)answer[*_]{0,2} ?(?=\r?\n)|<answer>|答案[是为為:：]"
)
_BOX = re.compile(
    r"\\(?:A?boxed|fbox|(?:framebox|bbox)(?:\[[^\[\]]{0,40}\]){0,2}|fcolorbox(?:\{\w+\}){2})"
    r"(?![A-Za-z])"
)
_FONT = (
    r"\\(?:text(?:bf|it|rm|normal)?|math(?:bf|rm|it)|boldsymbol|bm|mbox|emph|underline"
    r"|(?:textcolor|colorbox)\{\w+\})"
)
_WRAPPER = re.compile(rf"(?:{_BOX.pattern}|{_FONT})\s*\{{|\\.|[{{}}]", re.DOTALL)
_SPACE = r"[\s~$.…?_]|\\[,;:!_ ]|\\(?:q?quad|[lc]?dots)\b"
_EMPTY_BOX = re.compile(
    rf"{_BOX.pattern}\s?\{{(?:{_SPACE}|(?:{_FONT})?\{{(?:{_SPACE}){{0,20}}\}}"
    r"|\\(?:[hv]?phantom|hspace)\{[^{}]{0,40}\}){0,20}\}"
    r"|\\boxed(?=[$`]| [a-z]{2})"
)
_EMPTY_ANSWER = re.compile(
    rf"(?im:{_LEAD.pattern.removeprefix('(?im)')})[\s:$\\(\[]{{0,10}}(?:\w ?= ?)?"
    rf"(?:{_EMPTY_BOX.pattern})(?=[ $\\)\]]{{0,10}}(?:[.\r\n]|\Z))"
)
# "My answer is in \boxed{}" and ", placed in \boxed{} as asked" speak of the format.
_ABOUT_THE_BOX = re.compile(
    rf"(?:[,;(]|(?<=[.\n])) ?(?:(?:I|[A-Za-z]{{2,20}}) ){{1,12}}[$`]?(?:{_EMPTY_BOX.pattern})[$`]?"
    r"(?: [a-z]{2,20}){0,8}\)?(?=[.\r\n]|\Z)"
)
# Markdown's marks hug their text and stand apart from all else, unlike those of 2*3*4 and x_1.
_EMPHASIS = re.compile(
    r"(?<![\w){}*^\\])(\*{1,3}+|_{1,3}+)(?!\s)(.{1,300}?)(?<![\s^])\1(?![\w({\\*])"
    r"|<(b|i|em|strong)>(.{1,300}?)</\3>"
)
_STRUCK_OUT = re.compile(r"(?<!\S)~~(?![\s~])[^~\n]{1,300}(?<!\s)~~(?!\w)")
# Dollars before an empty line close the display that the lead stood in.
_OPENING_DISPLAY = re.compile(r"[\s:*}]*(?=\\\[|\$\$(?!\s*\n\s*\n))")
_DECORATION = re.compile(
    r"\\\\|\\[][()]|[$`]|\\[,;:! ]|\\q?quad\b|\\displaystyle\b|\\(?:begin|end)\{[a-z]+\*?\}|&"
    r"|\\color\{\w+\}|\\(?:[lL]arge|LARGE|[hH]uge)\b"
    r"|\\(?:blacksquare|square|qed)\b|[∎□■✅✔✓]|(?<![\w)}])\*\*|\*\*(?! ?[\w(-])|__"
)
_BROKEN_LINE = re.compile(
    r"(?<=[+/^,-])[ \t]*\n|(?<=\w =)[ \t]*\n|\n(?=[ \t]*(?:[+/^=]|\\(?:cdot|times)\b))"
)
_SENTENCE_END = re.compile(r"\n|(?<!\.)(?<!\\right)(?<!i\.e)\.(?=\s|$)|。|</\w+>|<\|")
_INTRODUCTION = re.compile(
    r"(?i)^(?:(?:therefore|thus|hence|indeed|exactly|simply|then|that|option|choice)\b[\s,:]*)*"
    r"(?:the (?:largest|smallest|best|greatest|least|optimal|correct|m(?:ax|in)im(?:um|al))"
    r"\b.*?\bis\b[\s:]*)?"
)
# Only these words may follow a value: "3 squared" and "3 at most" are not 3.
_REMARK = re.compile(
    r"(?i)[\s,;(—–]+(?:which|where|when|since|because|as|with|attained|achieved|equality|is|for"
    r"|and (?:equality|this|it|the)|i\.e|that is|meaning|approx(?:imately)?|about"
    r"|works|holds|satisf\w+|gives|makes|ensures|suffices|such that|so that|being)\b"
    r"|[\s,(]*(?:\\approx|≈)"
)
_DOUBT = r"(?:or|maybe|perhaps|possibly|alternatively|otherwise|could be|might be)"
_VALUE = (
    r"(?:\(?(?-i:[A-F])\b|-?[\d./]+\s*(?:[,;)]|\.?\s*$|(?:for|if|when|otherwise)\b)"
    r"|\\(?:d?frac|sqrt|[lg]eq?))"
)
_OTHER_VALUE = re.compile(
    rf"(?im)\b{_DOUBT}\b[\s,]*{_VALUE}|\b(?:and|but) \S+ (?:for|if) .*\b(?:even|odd)\b"
)
_AFTERTHOUGHT = re.compile(rf"(?im)[\s.(]*{_DOUBT}\b[\s,]*(?:(?:maybe|perhaps|it is)\s+)*{_VALUE}")
_HEDGE_BEFORE = re.compile(r"(?i)(?:\b(?:or|not)|\\neq?)[\s,]*(?:\w\s*=\s*)?$")
_ALTERNATIVE = re.compile(r"(?i)[^.\s][ ,]+or (?:else )?the $")
# A box around part of a formula is not the formula. A list's bullet or number is no part of one.
_PART_OF_FORMULA = re.compile(
    r"(?:[=$(\[]\s*(?:-|\d+)|[+/^]|\\cdot|\\times|\\sqrt\{|\\d?frac\{|\}\{) ?\Z"
)
_THIN_THOUSANDS = re.compile(r"(?<=\d)\\,(?=\d{3}\b)")
_BOX_JOINER = re.compile(r"(?i)(?:[\s,;/]|\band\b|\b\w\s*=)*")


@dataclass(frozen=True, slots=True)
class Stated:
    text: str
    # What the sentence goes on to say, such as where equality holds.
    remark: str = ""
    # Another answer is offered beside it, or it is too long to see whole.
    doubtful: bool = False
    # Nothing marks it as an answer: it is the whole of a short response.
    bare: bool = False


def last_answer(response: str) -> Stated | None:
    """Whichever comes last of "the answer is ..." and a box, after any reasoning."""
    response = _without_emphasis(reply(response))
    if _EMPTY_BOX.search(response):
        response = _ABOUT_THE_BOX.sub("", _EMPTY_ANSWER.sub("\n", response))
        response = _EMPTY_BOX.sub("", response)
    lead = next(iter(deque(_LEAD.finditer(response), 1)), None)
    boxes = deque(_BOX.finditer(response), 2)
    if boxes and (not lead or boxes[-1].start() >= lead.end()):
        box = boxes[-1].start()
        if not lead or _has_prose(response[lead.end() : box]):
            return _boxed(response, box, boxes[0].start())
    if lead:
        stated = _sentence(response, lead.end())
        if stated and _ALTERNATIVE.search(response[max(lead.start() - 20, 0) : lead.start()]):
            return replace(stated, doubtful=True)
        return stated
    if len(response) <= _LONGEST_BARE_RESPONSE and (text := unwrapped(response)):
        return Stated(text, bare=True)
    return None


def unwrapped(text: str) -> str:
    """A whole answer on one line, without delimiters, boxes or a full stop."""
    return " ".join(_plain(text).split()).removesuffix(".").strip()


def _without_emphasis(text: str) -> str:
    ending = _STRUCK_OUT.sub("", text[-_EMPHASIS_REACH:])
    for _ in ("bold", "italics within it"):
        ending = _EMPHASIS.sub(lambda found: found[2] or found[4], ending)
    return text[:-_EMPHASIS_REACH] + ending


def _has_prose(between: str) -> bool:
    """Whether a box is apart from the lead before it, and so an answer of its own."""
    if len(between) > MOST_CHARACTERS:
        return True
    words = re.search(r"(?<![\\\w])(?!or\b|and\b|not\b)[A-Za-z]{3}", plain := _plain(between))
    return bool(words or _SENTENCE_END.search(plain.lstrip(" \n:")))


def _boxed(response: str, start: int, earlier: int) -> Stated | None:
    stated = _sentence(response, start)
    if stated is None:
        return None
    before = response[max(start - 60, 0) : start]
    doubtful = bool(_HEDGE_BEFORE.search(_plain(before)) or _PART_OF_FORMULA.search(before))
    if 0 < start - earlier < MOST_CHARACTERS:
        first, rest = _box_and_rest(response[earlier:start])
        listed = _BOX_JOINER.fullmatch(_plain(rest)) is not None
        doubtful |= listed and _bare_value(first) != _bare_value(stated.text)
    return replace(stated, doubtful=stated.doubtful or doubtful)


def _bare_value(text: str) -> str:
    return re.sub(r"^\w=", "", unwrapped(text).replace(" ", ""))


def _box_and_rest(text: str) -> tuple[str, str]:
    depth = 0
    for brace in re.finditer(r"[{}]", text):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return text[: brace.end()], text[brace.end() :]
    return text, "."  # A box inside a box is no list.


def _sentence(response: str, start: int) -> Stated | None:
    window = response[start : start + MOST_CHARACTERS]
    opening = _OPENING_DISPLAY.match(window)
    if opening and (first := next(formulas_in(window), None)) and first.start == opening.end():
        window = " ".join(first.body.split()) + window[first.end :]
    text = _BROKEN_LINE.sub(" ", _plain(window).lstrip(" \t\r\n:：*"))
    end = _SENTENCE_END.search(text)
    sentence, rest = (text[: end.start()], text[end.start() :]) if end else (text, "")
    sentence = _INTRODUCTION.sub("", " ".join(sentence.split())).rstrip(" *")
    if not sentence:
        return None
    cut = _REMARK.search(sentence)
    value, remark = (sentence[: cut.start()], sentence[cut.start() :]) if cut else (sentence, "")
    cut_short = not end and len(response) > start + MOST_CHARACTERS
    hedged = _OTHER_VALUE.search(remark) or _AFTERTHOUGHT.match(rest)
    return Stated(value.strip(" ,;"), remark, bool(cut_short or hedged))


def _plain(text: str) -> str:
    return _DECORATION.sub(" ", _without_wrappers(_THIN_THOUSANDS.sub("", text)))


def _without_wrappers(text: str) -> str:
    """Boxes and fonts go, and so does a brace that closes one opened before the text began."""
    kept: list[bool] = []

    def replacement(token: re.Match[str]) -> str:
        if token[0] == "}":
            return "}" if kept and kept.pop() else " "
        if token[0] == "{" or (token[0].endswith("{") and token[0] != r"\{"):
            kept.append(token[0] == "{")
            return "{" if kept[-1] else " "
        return token[0]

    plain = _WRAPPER.sub(replacement, text)
    # A box that never closes was cut off, perhaps in mid-number: leave it malformed.
    return plain + "{" * kept.count(False)
