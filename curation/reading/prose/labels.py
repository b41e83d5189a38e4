"""Names that leave the statement as it is: of a source, a method or a proposer.

Skipping is where a hypothesis could be lost, so each rule checks all that it skips.
"""

from __future__ import annotations

import re

from curation.reading.lexing.phrases import VOCABULARY, Phrase
from curation.reading.lexing.tokens import Cursor, Token
from curation.statement.expr import RELATIONS

_HEADING = Phrase(
    "problem | example | exercise | question | claim | lemma | theorem | corollary | proposition"
    "| task | inequality | prob | ex"
)
# A shortlist's number, as in "A2. Let" and "ALG 3. Let".
_CODE = re.compile(r"\s*(?:[ABCGNPQT]|[A-Z]{3} )-?\d{1,3}\.(?!\s*\d)")
_OPENING_CHATTER = Phrase("(nice | easy | hard | nice and easy) [problem | inequality] :")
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
# With a capital these are part of a name, as in "Power Mean" and "Second Round".
_ALSO_IN_NAMES = frozenset(
    """arithmetic average base chain cubic double easy first floor geometric hard harmonic last mean
    nice part pentagon polygon quadratic rearrangement root second series time""".split()  # noqa: SIM905
)
_LABEL_SYMBOLS = frozenset(",.-/'#:;\\&()·—") | {'\\"', "\\'", "\\#", "\\&", "*", "{", "}", *"《》"}
# A bracket with one of these names a source, whatever its other words are.
_SOURCE = re.compile(
    r"\b(19|20)\d\d\b|(19|20)\d\d\s*年|[届屆《]|竞赛|競賽|联赛|奥林匹克|试题|高考|不等式|定理"
)
_CLOSING = {"[": "]", "(": ")"}
_LONGEST_LABEL = 60


def _is_proper(cursor: Cursor, token: Token) -> bool:
    known = token.text in VOCABULARY and token.text not in _ALSO_IN_NAMES
    return cursor.text[token.start : token.end][:1].isupper() and not known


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


def _names_source(cursor: Cursor, tokens: list[Token]) -> bool:
    """Chinese has no capitals, and its names are spelled with everyday words."""
    written = cursor.text[tokens[0].start : tokens[-1].end] if tokens else ""
    prose = all(t.kind in ("word", "digit") or t.text in _LABEL_SYMBOLS or t.bare for t in tokens)
    return prose and not written.isascii() and bool(_SOURCE.search(written))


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
        is_label = _is_label(cursor, ahead[1:end]) or _names_source(cursor, ahead[1:end])
        if is_label and not continues and ahead[0].bare:
            cursor.position += end + 1
            return True
    if start == 0 and (code := _CODE.match(cursor.text)):
        cursor.position = sum(token.start < code.end() for token in cursor.tokens[:-1])
        return True
    if cursor.accept(_OPENING_CHATTER):
        return True
    if cursor.accept(_HEADING) | (start == 0 and cursor.token.kind == "digit"):
        headed = cursor.position > start
        numbered = _number(cursor)
        closed = cursor.token.bare and cursor.take(".", ":", ")", ",")
        if closed and cursor.token.bare and cursor.peek().kind == "word":
            cursor.take("*")  # The mark of a hard problem.
        opens_sentence = cursor.token.kind == "word" or cursor.token.key in ("(", "[")
        unspaced = not cursor.text[cursor.token.start : cursor.token.end].isascii()
        if start == 0 and unspaced and cursor.token.key in ("let", "if", "prove"):
            return True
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
    credited = closing == ":" and _is_proper(cursor, tokens[0])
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
_THEN_PROVE = Phrase("[to | ,] (prove | show) | [,] we (have | get | obtain)")
_SQUARING = Phrase("(squaring | cubing) both sides")
_TO, _THAT, _THE = Phrase("to"), Phrase("[,] that"), Phrase("the")


def method(cursor: Cursor, *, after_verb: bool) -> bool:
    """Beside the verb: "use AM-GM to prove", "prove by induction", "prove Schur's inequality"."""
    start = cursor.position
    if start == 0 and cursor.accept(_SQUARING):
        return True
    if cursor.accept(_CONSIDERING):
        found = not after_verb and _mere_term(cursor)
    elif cursor.accept(_MEANS):
        found = cursor.accept(_INDUCTION) or _theorem_name(cursor, needs_noun=False)
    elif not (found := cursor.accept(_WITHOUT)):
        cursor.accept(_THE)
        found = after_verb and _theorem_name(cursor, needs_noun=True)
    cursor.accept(_OR_OTHERWISE)
    opens_formula = start == 0 and cursor.token.apart and not cursor.token.bare
    opens_formula &= not {"prove", "show"} & set(cursor.keys)
    if found and (after_verb or opens_formula or cursor.sees(_THEN_PROVE)):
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
        initial = (
            token.kind == "letter"
            and token.text.isupper()
            and "-" in (cursor.peek().key, cursor.peek(-1).key)
        )
        if not (_is_proper(cursor, token) or joins or initial):
            break
        cursor.advance()
    return cursor.position > start and (cursor.accept(_NAMED) or not needs_noun)


_CREDIT = Phrase("['('] (proposed | created | posed) by")
_CHATTER = Phrase(
    """thanks [in advance] | thank you | please help [me] | done | qed
    | (is it possible to improve | can one improve | can we improve) (the | this) constant
    | any help (is | would be) appreciated | prove (this | it)
    | (justify | prove | explain) your answer | give [your] reasons"""
)
_CALLED = Phrase("'(' such (a sequence is | sequences are | numbers are) called")


def remark(cursor: Cursor, *, after_sentence: bool) -> bool:
    """The proposer's name, thanks, or a word about the problem that changes nothing in it."""
    start, end = cursor.position, len(cursor.tokens) - 1
    if cursor.accept(_CHATTER):
        if cursor.peek(-1).text == "constant":
            _mere_term(cursor)
        return True
    if cursor.accept(_CALLED):
        while cursor.token.kind == "word" or cursor.at("-", "log"):
            cursor.advance()
        return cursor.advance().key == ")"
    name = (cursor.token, cursor.peek())
    signed = after_sentence and all(t.kind == "word" and _is_proper(cursor, t) for t in name)
    if (signed or cursor.accept(_CREDIT)) and _is_label(
        cursor, cursor.tokens[cursor.position : end]
    ):
        cursor.position = end
        if signed:  # Nothing but its capitals says that it is a name.
            cursor.assume(f"{cursor.quote(cursor.span(start))} is a name, not a condition.")
        return True
    return False
