"""Two lists that "respectively" pairs: "a and b are positive and at most 1, respectively"."""

from __future__ import annotations

from curation.reading.formulas.terms import Terms
from curation.reading.lexing.phrases import Phrase
from curation.reading.prose.facts import Fact, is_name, related
from curation.reading.prose.nouns import describe, description
from curation.reading.prose.predicates import predicate
from curation.reading.prose.sets import number_set, starts_set

_RESPECTIVELY = Phrase("[,] respectively")
_AFTER_ONE = Phrase(", | [,] and")
_NESTING = {"(": 1, "[": 1, "{": 1, "\\{": 1, ")": -1, "]": -1, "}": -1, "\\}": -1}


def respectively(terms: Terms, fact: Fact) -> list[Fact]:
    """A fact for each subject. Where the lists do not pair up, the word is left, and refused."""
    cursor, start = terms.cursor, terms.cursor.position
    leads = cursor.peek(-1).key == "severally"  # Chinese says it before the second list.
    if not (leads or "respectively" in terms.words) or fact.conditions or len(fact.subjects) < 2:
        return []
    ends = _ends_of_parts(terms, len(fact.subjects) if leads else None)
    facts: list[Fact] = []
    for subject, end in zip(fact.subjects, ends, strict=False):
        part = Fact(cursor.span(), subjects=[subject], simple=is_name(subject))
        with cursor.ending_at(end):
            understood = subject.op != "each" and _part(terms, part, facts[:1])
        if not understood or cursor.position != end:
            break
        facts.append(part)
        if not cursor.accept(_RESPECTIVELY) and end != ends[-1]:
            cursor.accept(_AFTER_ONE)
    # In "odd and even positive integers", the last words are meant for both.
    shares_noun = facts and facts[-1].declares and not all(part.declares for part in facts)
    if shares_noun or not len(facts) == len(ends) == len(fact.subjects):
        cursor.position = start
        return []
    for part in facts:
        part.span = fact.span[0], cursor.span(start)[1]
    return facts


def _ends_of_parts(terms: Terms, count: int | None) -> list[int]:
    keys, ends, depth = terms.cursor.keys, list[int](), 0
    for place in range(terms.cursor.position, len(keys)):
        depth += _NESTING.get(keys[place], 0)
        if keys[place] in (".", "<end>") and not depth:
            return [*ends, place] if count else []
        if not depth and keys[place] in (",", "and", "respectively") and keys[place - 1] != ",":
            ends.append(place)
        if keys[place] == "respectively" or len(ends) == count:
            return ends
    return []


def _part(terms: Terms, part: Fact, first: list[Fact]) -> bool:
    cursor, (subject,) = terms.cursor, part.subjects
    if found := description(terms):
        describe(terms, part, found, [subject])
        part.declares = found.noun
        return True
    if predicate(terms, part, [subject]):
        return True
    # The words of the first part carry over: "at least 1 and 2", "in [0, 1] and [2, 3]".
    earlier = first[0].conditions if first else []
    if first and first[0].typed and not first[0].declares and starts_set(terms):
        chosen = number_set(terms)
        part.conditions, part.typed, part.integer = chosen.conditions(subject), True, chosen.integer
        return not chosen.complex
    if len(earlier) > 1 or (first and first[0].typed) or not terms.starts_term():
        return False
    part.conditions = [related(subject, earlier[0].op if earlier else "=", terms.sum())]
    part.simple &= part.conditions[0].op != "="
    return cursor.token.kind == "end"
