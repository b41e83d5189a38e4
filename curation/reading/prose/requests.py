"""Requests for a value: "find the largest constant C", "what is the minimum of f"."""

from __future__ import annotations

from dataclasses import replace

from curation.reading.formulas.terms import Terms
from curation.reading.lexing.phrases import Phrase
from curation.reading.prose.conditions import formula
from curation.reading.prose.facts import Ask, Fact, Item, related
from curation.reading.prose.nouns import describe, description
from curation.reading.prose.sets import number_set
from curation.statement.expr import Expr, free_variables, var
from curation.statement.model import Sense

_FIND = Phrase(
    """(find [out] | determine | compute | calculate | give | what [is | are | ' s])
        [, with proof , | with proof | '(' with proof ')'] [:]"""
)
_HOW_FAR = Phrase("how (large | big | small) can [the value of]")
_BE = Phrase("be | get")
_THE = Phrase("the")
_LARGEST = Phrase(
    "largest | greatest | biggest | highest | maximum | maximal | max [.] | maximize | maximise"
)
_SMALLEST = Phrase("smallest | least | lowest | minimum | minimal | min [.] | minimize | minimise")
_BEST = Phrase("best | optimal | sharpest")
_THAT_IS = Phrase("(best | optimal | sharpest) [possible] ('(' | ,) [that is [,]] [the]")
_VALUE_OF = Phrase(
    "[possible] [value(s)] [possible] [of | for | (attained | taken) by] [the] [following]"
)
_THING = Phrase("[the] (expression | function | sum | product | quantity | fraction) [:] | :")
_BOTH = Phrase("[value] and [the]")
_IS_BLANK = Phrase("(is | be | equals | =) [equal to] [blank | what] | blank")
_ON = Phrase("(on | in | over) [the] [closed | open] [interval | segment]")
_THAT = Phrase("that | which | can")
_CAN_TAKE = Phrase("[can | may] (take [on] | attain | have | assume | achieve) | takes | attains")
_HAS_EXTREME = Phrase("[,] has [a] (minimum | maximum)")
_VALUE = Phrase("value")
_VALUE_BLANK = Phrase("[value] of blank")


def _sense(terms: Terms) -> Sense | None:
    if terms.cursor.accept(_LARGEST):
        return "largest"
    return "smallest" if terms.cursor.accept(_SMALLEST) else None


def ask(terms: Terms) -> list[Item]:
    cursor, start = terms.cursor, terms.cursor.position
    if cursor.accept(_HOW_FAR):
        return _how_far(terms, start)
    has_verb = cursor.accept(_FIND)
    has_article = cursor.accept(_THE)
    commands = cursor.token.text.endswith(("mize", "mise"))
    senses: list[Sense] = []
    explained = cursor.accept(_THAT_IS)
    if (has_verb or has_article or commands) and (sense := _sense(terms)):
        senses.append(sense)
        if explained and cursor.token.key in (")", ","):
            cursor.advance()
        mark = cursor.position
        if cursor.accept(_BOTH) and (other := _sense(terms)) not in (None, sense):
            senses += [other] if other else []
        else:
            cursor.position = mark
    elif not (has_verb and cursor.accept(_BEST)):
        cursor.position = start
        return _ask_after_target(terms)
    cursor.accept(_VALUE_OF)
    taken_by = cursor.accept(_THAT)
    items = _target(terms, tuple(senses), start)
    if commands:
        items = [replace(i, command=True) if isinstance(i, Ask) else i for i in items]
    if not cursor.accept(_CAN_TAKE) and taken_by:
        items = []
    if items and (has_verb or commands or _ends_in_blank(terms)):
        return items
    cursor.position = start
    return []


def _how_far(terms: Terms, start: int) -> list[Item]:
    """The rest of "how large can f be"."""
    sense: Sense = "smallest" if terms.cursor.keys[start + 1] == "small" else "largest"
    items = _target(terms, (sense,), start)
    return items if terms.cursor.accept(_BE) else []


def _ends_in_blank(terms: Terms) -> bool:
    """As in "the minimum of f is ____"."""
    cursor = terms.cursor
    return cursor.accept(_IS_BLANK) and (cursor.token.text == "A" or not terms.starts_term())


def _ask_after_target(terms: Terms) -> list[Item]:
    """Chinese puts the target first: "求 f 的最小值"."""
    cursor, start = terms.cursor, terms.cursor.position
    if "has" not in terms.words:
        return []
    cursor.accept(_FIND)
    items = _target(terms, (), start)
    if not items or not cursor.accept(_HAS_EXTREME):
        cursor.position = start
        return []
    senses: list[Sense] = ["largest" if cursor.peek(-1).text == "maximum" else "smallest"]
    mark = cursor.position
    if cursor.accept(_BOTH) and (other := _sense(terms)):
        senses.append(other)
        cursor.accept(_VALUE)
    else:
        cursor.position = mark
    mark = cursor.position
    if not (cursor.accept(_VALUE_BLANK) or _ends_in_blank(terms)):
        cursor.position = mark
    *definitions, found = items
    assert isinstance(found, Ask)
    request = Ask(
        cursor.span(start), tuple(senses), found.target, found.called_constant, found.description
    )
    return [*definitions, request]


def _target(terms: Terms, senses: tuple[Sense, ...], start: int) -> list[Item]:
    cursor = terms.cursor
    cursor.accept(_THING)
    found = description(terms)
    if not terms.starts_term():
        return []
    mark = cursor.position
    target = terms.sum()
    items: list[Item] = []
    about = None
    if target.op in ("var", "apply") and cursor.at("=") and cursor.peek().key != "blank":
        # "The minimum of P = x + y": the name is only a label, unless it is used elsewhere.
        cursor.advance()
        name, target = target, terms.sum()
        items.append(
            Fact(cursor.span(mark), [related(name, "=", target)], declares=True, label=True)
        )
    elif target.op == "var" and cursor.at("<", "<=", ">", ">=", "∈"):
        cursor.position = mark
        about = formula(terms, most=1)
    if found and target.op == "var":
        about = about or Fact(cursor.span(mark))
        describe(terms, about, found, [target])
    elif found:
        return []
    if target.op != "var":
        items += _domain(terms, target)
    constant = bool(found and found.constant)
    return [*items, Ask(cursor.span(start), senses, target, constant, about)]


def _domain(terms: Terms, target: Expr) -> list[Item]:
    """What follows a function at once: "(x > 0)", or "on the interval (0, 1)"."""
    cursor, start = terms.cursor, terms.cursor.position
    letters = [var(name) for name in free_variables(target)]
    if cursor.token.kind == "aside" and cursor.token.key == "(":
        cursor.advance()
        fact = formula(terms) if terms.starts_term() else None
        if fact and fact.conditions and cursor.token.kind == "aside" and cursor.token.key == ")":
            cursor.advance()
            fact.declares = True
            return [fact]
    elif len(letters) == 1 and cursor.accept(_ON) and cursor.at("(", "["):
        conditions = number_set(terms).conditions(letters[0])
        return [Fact(cursor.span(start), conditions, letters, True, True, declares=True)]
    cursor.position = start
    return []
