"""Words that leave the statement as it is: labels, remarks on equality, a list of options.

Skipping is where a hypothesis could be lost, so each rule checks all that it skips.
"""

from __future__ import annotations

from itertools import takewhile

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
    | {"st", "nd", "rd", "th"}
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
        "mathematical",
        "unit",
    }
)
_LABEL_SYMBOLS = frozenset(",.-/'#:;\\&()·—") | {'\\"', "\\'", "\\#", "\\&", "*", "{", "}"}
_CLOSING = {"[": "]", "(": ")"}
_LONGEST_LABEL = 60


def _is_proper(cursor: Cursor, token: Token) -> bool:
    return cursor.text[token.start : token.end][:1].isupper() and token.text not in VOCABULARY


def _is_label(cursor: Cursor, tokens: list[Token]) -> bool:
    """A source, a name or a number: capitalised or listed words, and no formula."""
    for token in tokens:
        written = cursor.text[token.start : token.end]
        if token.kind == "word":
            foreign = not written.isascii() and (
                token.text not in VOCABULARY or written in "中的上内"
            )
            if not (token.text in _LABEL_WORDS or _is_proper(cursor, token) or foreign):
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
    keys = cursor.keys[start : start + _LONGEST_LABEL]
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
    if start == 0 and cursor.token.bare and cursor.token.text in "ABCGNPQT" and _is_code(ahead):
        cursor.position = keys.index(".") + 1
        return True
    if cursor.accept(_HEADING) | (start == 0 and cursor.token.kind == "digit"):
        headed = cursor.position > start
        numbered = _number(cursor)
        closed = cursor.token.bare and cursor.take(".", ":", ")", ",")
        if closed and cursor.token.bare and cursor.peek().kind == "word":
            cursor.take("*")  # The mark of a hard problem.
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


def _is_code(tokens: list[Token]) -> bool:
    """A shortlist's number, as in "A2. Let"."""
    digits = len(list(takewhile(lambda token: token.kind == "digit", tokens[1:])))
    stop, *rest = tokens[1 + digits :] or tokens[:1]
    return digits > 0 and stop.key == "." and bool(rest) and rest[0].kind != "digit"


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


_MEANS = Phrase("(use | using | by [using] | apply | applying) [the]")
_INDUCTION = Phrase("[principle of] [mathematical] induction")
_WITHOUT = Phrase("without [using] (calculus | derivatives | differentiation | induction)")
_CONSIDERING = Phrase("by (considering | expanding)")
_OR_OTHERWISE = Phrase("[,] or otherwise")
_THEN_PROVE = Phrase("[to | ,] (prove | show)")
_TO, _THAT, _THE = Phrase("to"), Phrase("[,] that"), Phrase("the")


def method(cursor: Cursor, *, after_verb: bool) -> bool:
    """Beside the verb: "use AM-GM to prove", "prove by induction", "prove Schur's inequality"."""
    start = cursor.position
    if cursor.accept(_CONSIDERING):
        found = not after_verb and _mere_term(cursor)
    elif cursor.accept(_MEANS):
        found = cursor.accept(_INDUCTION) or _theorem_name(cursor, needs_noun=False)
    elif not (found := cursor.accept(_WITHOUT)):
        cursor.accept(_THE)
        found = after_verb and _theorem_name(cursor, needs_noun=True)
    cursor.accept(_OR_OTHERWISE)
    if found and (after_verb or cursor.sees(_THEN_PROVE)):
        cursor.accept(_THAT if after_verb else _TO)
        return True
    cursor.position = start
    return False


def _mere_term(cursor: Cursor) -> bool:
    """Mathematics that states nothing."""
    start = cursor.position
    while not (token := cursor.token).bare and token.kind in ("letter", "digit", "symbol"):
        if token.key not in ("", "+", "-", "*", "/", "^", "(", ")", "{", "}", "frac", "sqrt"):
            return False
        cursor.advance()
    return cursor.position > start


def _theorem_name(cursor: Cursor, *, needs_noun: bool) -> bool:
    start = cursor.position
    while (token := cursor.token).bare and cursor.position - start < _LONGEST_LABEL:
        joins = cursor.position > start and token.key in ("-", "'", "s")
        if not (_is_proper(cursor, token) or joins):
            break
        cursor.advance()
    return cursor.position > start and (cursor.accept(_NAMED) or not needs_noun)


_CREDIT = Phrase("['('] (proposed | created | posed) by")
_THANKS = Phrase("thanks [in advance] | thank you | please help [me]")
_SUPPOSING = frozenset({"assume", "suppose", "given", "where", "if"})
_HINT = Phrase("['(' | '['] hint(s) :")


def postscript(cursor: Cursor, *, after_sentence: bool) -> bool:
    """What closes a text: the proposer's name, thanks, or a hint."""
    start, end = cursor.position, len(cursor.tokens) - 1
    if cursor.accept(_THANKS):
        return True
    name = (cursor.token, cursor.peek())
    signed = after_sentence and all(t.kind == "word" and _is_proper(cursor, t) for t in name)
    if (signed or cursor.accept(_CREDIT)) and _is_label(
        cursor, cursor.tokens[cursor.position : end]
    ):
        cursor.position = end
        if signed:  # Nothing but its capitals says that it is a name.
            cursor.assume(f"{cursor.quote(cursor.span(start))} is a name, not a condition.")
        return True
    cursor.position = start
    rest = cursor.tokens[start:] if cursor.accept(_HINT) else []
    if rest and not any(token.kind == "part" or token.key in _SUPPOSING for token in rest):
        # In brackets, it must be the last thing in the text.
        closing = _CLOSING.get(cursor.keys[start])
        if not closing or closing in cursor.keys[end - 2 : end]:
            cursor.assume("The closing hint is no part of the problem.")
            cursor.position = end
            return True
    cursor.position = start
    return False


_HOLDS = "(hold(s) | occur(s) | happen(s) | take(s) place | [is] (attained | achieved | reached))"
_EQUALITY_QUESTION = Phrase(
    f"""[also] [(find [out] | determine | state | discuss | describe | identify | decide | say)
        [also]] (
        (when | where | for which values | in which case(s) | under (what | which) conditions)
            ([does | do | is | can] [the] equality [sign] [{_HOLDS}]
                | ([do] we have | is there) equality)
        | [all] [the] (case(s) | condition(s) | values) (of | for | when | (under | in | for) which)
            [the] equality [to] [{_HOLDS}]
        | [all] [the] equality (case(s) | condition(s)))"""
)
_EQUALITY_REMARK = Phrase(
    f"""([and] [(show | prove) that] [the] equality {_HOLDS} | with equality [holding | {_HOLDS}])
        (if and only if | iff | [only | exactly | precisely] (if | when | for | at))"""
)
# Chinese gives the case first.
_EXACTLY_WHEN, _EQUALITY_HOLDS = Phrase("iff"), Phrase("equality holds")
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
        return cursor.accept(_EQUALITY_QUESTION)
    while (token := cursor.token).kind not in ("end", "part") and token.key not in (".", "?"):
        other_word = token.kind == "word" and token.text not in _EQUALITY_WORDS
        if other_word or token.key in ("<", "<=", ">", ">=", "∈"):
            break
        cursor.advance()
    ended = not case_first or cursor.accept(_EQUALITY_HOLDS)
    ended &= cursor.token.kind in ("end", "part") or cursor.at(".", "?")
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


# Our items say this where it matters. Every question is judged so, with or without the words.
_WHERE_DEFINED = Phrase("the sides are compared only where both are defined")


def definedness_rider(cursor: Cursor) -> bool:
    return cursor.accept(_WHERE_DEFINED)


def relation_rider(cursor: Cursor) -> bool:
    return cursor.accept(_OPTIONS) or cursor.accept(_RELATION_REQUEST)
