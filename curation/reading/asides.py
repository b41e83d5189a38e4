"""Words that leave the statement as it is: labels, remarks on equality, a list of options.

Skipping is where a hypothesis could be lost, so each rule checks all that it skips.
"""

from __future__ import annotations

from curation.reading.phrases import VOCABULARY, Phrase
from curation.reading.tokens import Cursor, Token
from curation.statement.expr import RELATIONS

_HEADING = Phrase(
    "problem | example | exercise | question | claim | lemma | theorem | corollary | proposition"
    "| task | inequality | prob | ex"
)
_NAMED = Phrase("inequality | lemma | theorem")
# Words that can stand in a label although the grammar knows them too.
_LABEL_WORDS = frozenset(
    {"problem", "example", "exercise", "question", "inequality", "theorem", "lemma", "of", "the"}
    | {"from", "by", "and", "s", "a", "day", "round", "no", "points", "point", "marks", "pts"}
    | {
        "final",
        "test",
        "shortlist",
        "proposed",
        "adapted",
        "modified",
        "grade",
        "version",
        "classic",
    }
)
_LABEL_SYMBOLS = frozenset(",.-/'#:;\\&()·—") | {'\\"', "\\'", "\\#", "\\&", "*", "{", "}"}
_CLOSING = {"[": "]", "(": ")"}
_LONGEST_LABEL = 60


def _is_label(cursor: Cursor, tokens: list[Token]) -> bool:
    """A source, a name or a number: capitalised or listed words, and no formula."""
    for token in tokens:
        written = cursor.text[token.start : token.end]
        if token.kind == "word":
            foreign = not written.isascii() and (
                token.text not in VOCABULARY or written in "中的上内"
            )
            proper = written[:1].isupper() and token.text not in VOCABULARY
            if not (token.text in _LABEL_WORDS or proper or foreign):
                return False
        elif token.kind == "letter":
            if not token.bare:
                return False
        elif token.kind != "digit" and token.text not in _LABEL_SYMBOLS and token.kind != "part":
            return False
    shouts = sum(token.kind == "letter" and token.text.isupper() for token in tokens) >= 2
    if any(token.kind == "word" for token in tokens) or shouts:
        return True
    return bool(tokens) and all(token.kind == "digit" or token.key == "." for token in tokens)


def label(cursor: Cursor) -> bool:
    """At the start of a sentence: "[IMO 2001]", "Problem 3.", "12.", "Schur's inequality:"."""
    start = cursor.position
    ahead = cursor.tokens[start : start + _LONGEST_LABEL]
    keys = [token.key for token in ahead]
    if (closing := _CLOSING.get(keys[0])) and closing in keys:
        end = keys.index(closing)
        continues = ahead[end + 1 : end + 2] and ahead[end + 1].key in (
            "^",
            "*",
            "+",
            "/",
            *RELATIONS,
        )
        if _is_label(cursor, ahead[1:end]) and not continues and ahead[0].bare:
            cursor.position += end + 1
            return True
    if cursor.accept(_HEADING) | (start == 0 and cursor.token.kind == "digit"):
        headed = cursor.position > start
        numbered = _number(cursor)
        closed = cursor.token.bare and cursor.take(".", ":", ")", ",")
        opens_sentence = cursor.token.kind == "word" or cursor.token.key in ("(", "[")
        if (closed and (headed or cursor.token.spaced or opens_sentence)) or (
            headed and (numbered or cursor.token.key in ("(", "["))
        ):
            return True
        cursor.position = start
    for end, key in enumerate(keys):
        if key in (":", "."):
            if end and ahead[0].kind != "digit" and _is_title(cursor, ahead[:end], key):
                cursor.position += end + 1
                return True
            break
    return False


def _is_title(cursor: Cursor, tokens: list[Token], closing: str) -> bool:
    dated = sum(token.kind == "digit" for token in tokens) >= 4
    named = len(tokens) > 1 and _NAMED.match([tokens[-1].key, ""], 0) is not None
    first = cursor.text[tokens[0].start : tokens[0].end]
    credited = closing == ":" and tokens[0].text not in VOCABULARY
    plausible = first[:1].isupper() and (dated or named or credited)
    return plausible and tokens[0].text != "the" and _is_label(cursor, tokens)


def _number(cursor: Cursor) -> bool:
    start = cursor.position
    while cursor.token.kind == "digit" or (
        cursor.at(".", "-") and cursor.peek().kind == "digit" and not cursor.peek().spaced
    ):
        if cursor.position > start and (cursor.token.spaced or cursor.token.apart):
            break
        cursor.advance()
    return cursor.position > start


_HOLDS = "(hold(s) | occur(s) | happen(s) | [is] (attained | achieved | reached))"
_EQUALITY_QUESTION = Phrase(
    f"""[also] [(find [out] | determine | state | discuss | describe | identify | decide | say)
        [also]] (
        (when | where | for which values | in which case(s) | under (what | which) conditions)
            ([does | do | is | can] [the] equality [sign] [{_HOLDS}] | [do] we have equality)
        | [all] [the] (case(s) | condition(s) | values) (of | for | when | (under | in | for) which)
            [the] equality [to] [{_HOLDS}]
        | [all] [the] equality (case(s) | condition(s)))"""
)
_EQUALITY_REMARK = Phrase(
    f"""([and] [(show | prove) that] [the] equality {_HOLDS} | with equality [holding | {_HOLDS}])
        (if and only if | iff | [only | exactly | precisely] (if | when | for | at))"""
)
_EQUALITY_WORDS = frozenset({"or", "and", "permutations", "permutation", "its", "their", "cyclic"})


def equality_rider(cursor: Cursor) -> bool:
    start = cursor.position
    if not cursor.accept(_EQUALITY_REMARK):
        return cursor.accept(_EQUALITY_QUESTION)
    while (token := cursor.token).kind not in ("end", "part") and token.key not in (".", "?"):
        other_word = token.kind == "word" and token.text not in _EQUALITY_WORDS
        if other_word or token.key in ("<", "<=", ">", ">=", "∈"):
            break
        cursor.advance()
    ended = cursor.token.kind in ("end", "part") or cursor.at(".", "?")
    if not ended or "=" not in cursor.keys[start : cursor.position]:
        cursor.position = start
        return False
    cursor.assume("The remark on when equality holds is no part of the claim, and is not checked.")
    return True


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


def relation_rider(cursor: Cursor) -> bool:
    return cursor.accept(_OPTIONS) or cursor.accept(_RELATION_REQUEST)
