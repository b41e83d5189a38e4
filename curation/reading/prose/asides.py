"""Sentences that leave the statement as it is: a hint, a remark on equality, an instruction."""

from __future__ import annotations

from curation.reading.lexing.phrases import Phrase
from curation.reading.lexing.tokens import Cursor
from curation.statement.expr import RELATIONS

_CLOSING = {"[": "]", "(": ")"}
_HINT = Phrase("['(' | '['] hint(s) :")
_SUPPOSING = frozenset({"assume", "suppose", "given", "where", "if"})
_REQUESTS = frozenset({"prove", "show", "deduce", "find", "determine", "verify", "conclude"})


def hint(cursor: Cursor) -> bool:
    """Up to its closing bracket, or else to the end, as long as nothing more is asked there."""
    start, keys = cursor.position, cursor.keys
    if not cursor.accept(_HINT):
        return False
    first = cursor.position
    bracketed = keys[start] in _CLOSING
    end = _after_bracket(keys, start) if bracketed else len(keys) - 1
    if end is None or any(
        t.kind == "part" or t.key in _SUPPOSING for t in cursor.tokens[start:end]
    ):
        return False
    breaks = [k for k in range(first + 1, end) if _starts_anew(cursor, k)]
    for k in range(breaks[0], end) if breaks and not bracketed else ():
        if keys[k] in _REQUESTS or keys[k] in RELATIONS:
            cursor.position = end
            problem = "may belong to the hint, or to the problem"
            opening = max(place for place in breaks if place <= k)
            raise cursor.refuse("ambiguous", opening, problem, "Put the hint last, in brackets.")
    cursor.assume("The closing hint is no part of the problem.")
    cursor.position = end
    return True


def _starts_anew(cursor: Cursor, place: int) -> bool:
    token, before = cursor.tokens[place], cursor.tokens[place - 1]
    stop = before.key in (".", "?", "!", ";") and (
        token.spaced or token.apart or token.kind == "word"
    )
    new_line = "\n" in cursor.text[before.end : token.start] and token.kind == "word"
    return stop or new_line or token.key in ("also", "hence", "moreover", "furthermore", "deduce")


def _after_bracket(keys: list[str], start: int) -> int | None:
    depth = 0
    for k in range(start, len(keys)):
        depth += (keys[k] in _CLOSING) - (keys[k] in _CLOSING.values())
        if not depth:
            return k + 1
    return None


_HOLDS = "(hold(s) | occur(s) | happen(s) | take(s) place | [is] (attained | achieved | reached))"
_EQUALITY_QUESTION = Phrase(
    f"""[also] [(find [out] | determine | state | discuss | describe | identify | decide | say)
        [also]] (
        (when | where | for which values | in which case(s) | under (what | which) conditions)
            ([does | do | is | can] [the] equality [sign] [{_HOLDS}]
                | ([do] we have | is there) equality)
        | [all] [the] (case(s) | condition(s) | values) (of | for | when | (under | in | for) which)
            [the] equality [to] [{_HOLDS}]
        | [all] [the] equality (case(s) | condition(s)))
        [in (the (first | second | last) | each | this) (inequality | case)]"""
)
_EQUALITY_REMARK = Phrase(
    f"""(['('] [and] [(show | prove) that] [the] equality [{_HOLDS}]
        | ['('] with equality [holding | {_HOLDS}])
        (if and only if | iff | [only | exactly | precisely] (if | when | for | at))"""
)
# Chinese gives the case first.
_EXACTLY_WHEN, _EQUALITY_HOLDS = Phrase("iff"), Phrase("equality holds")
_EQUALITY_UNCHECKED = (
    "The remark on when equality holds is no part of the claim, and is not checked."
)
_EQUALITY_WORDS = frozenset({"or", "and", "permutations", "permutation", "its", "their", "cyclic"})


_FOR_WHICH = Phrase("for (which | what) [values of] | find at this point")
_IS_EQUALITY = Phrase(f"(does | is) [the] equality {_HOLDS} | do we have equality | their values")


def _asks_for_which(cursor: Cursor) -> bool:
    """As in "for which a, b does equality hold"."""
    start = cursor.position
    if cursor.accept(_FOR_WHICH):
        while cursor.token.kind == "letter" or (
            cursor.token.key in (",", "and") and cursor.peek().kind == "letter"
        ):
            cursor.advance()
        if cursor.accept(_IS_EQUALITY):
            return True
    cursor.position = start
    return False


def equality_rider(cursor: Cursor) -> bool:
    start = cursor.position
    if _asks_for_which(cursor):
        return True
    case_first = cursor.accept(_EXACTLY_WHEN)
    if not (case_first or cursor.accept(_EQUALITY_REMARK)):
        # Where words go on, it is no question but a remark, as in "where equality holds if".
        asked = cursor.accept(_EQUALITY_QUESTION)
        return asked and (cursor.token.kind != "word" or cursor.token.key in ("and", "the"))
    end = _after_bracket(cursor.keys, start) if cursor.keys[start] == "(" else None
    while (token := cursor.token).kind not in ("end", "part") and token.key not in (".", "?"):
        if cursor.position == end:
            break
        other_word = token.kind == "word" and token.text not in _EQUALITY_WORDS
        if other_word or token.key in ("<", "<=", ">", ">=", "∈"):
            break
        cursor.advance()
    ended = not case_first or cursor.accept(_EQUALITY_HOLDS)
    ended &= cursor.token.kind in ("end", "part") or cursor.at(".", "?") or case_first
    ended = cursor.position == end if cursor.keys[start] == "(" else ended
    if not ended or "=" not in cursor.keys[start : cursor.position]:
        cursor.position = start
        return False
    cursor.assume(_EQUALITY_UNCHECKED)
    return True


_FINAL_ANSWER = Phrase("the [final] answer is")


def equality_case(cursor: Cursor) -> bool:
    """The answer to "when does equality hold?", which closes the text."""
    if not cursor.accept(_FINAL_ANSWER):
        return False
    while cursor.token.kind != "word" or cursor.token.text in (*_EQUALITY_WORDS, "simultaneously"):
        if cursor.advance().kind == "end":
            cursor.assume(_EQUALITY_UNCHECKED)
            return True
    return False


_OPTIONS = Phrase(
    "[(options | choices) [:]] '(a)' <= [, | ;] '(b)' >= [, | ;] '(c)' = [, | ;] '(d)' < [, | ;]"
    " '(e)' > [, | ;] '(f)' none of the above"
)
_RELATION_REQUEST = Phrase(
    """(determine | find | choose | select) the (correct | strongest) [inequality] relation(s)
        [that holds (for all [admissible] values | on the whole domain)]
        [to fill in the blank(s)] [for the following expression(s)]
    | (choose | select | give) the strongest relation that holds
        [for all [admissible] values [of the variables]]
    | if (several | more than one) [option(s) | relation(s)] hold(s) [for all [admissible] values] ,
        choose the strongest [one]"""
)


# Our items say this where it matters. Every question is judged so, with or without the words.
_WHERE_DEFINED = Phrase("the sides are compared only where both are defined")


def instruction(cursor: Cursor) -> bool:
    return cursor.accept(_WHERE_DEFINED) or cursor.accept(_RELATION_REQUEST)


def relation_options(cursor: Cursor) -> bool:
    return cursor.accept(_OPTIONS)
