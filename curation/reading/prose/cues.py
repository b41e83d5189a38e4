"""The linking phrases that say what the next fact is for: "let", "such that", "prove"."""

from __future__ import annotations

from collections.abc import Sequence

from curation.reading.lexing.phrases import Phrase
from curation.reading.prose.facts import CueKind

_CONDITIONS = (
    "(condition(s) | constraint(s) | relation(s) | equation(s) | equality | equalities | property"
    " | inequality | inequalities | system [of equations] | restriction(s) | identity)"
)
_SATISFIES = "satisfy | satisfies | fulfil(s) | fulfill(s) | obey(s) | meet(s)"
_SATISFY = f"({_SATISFIES} | satisfying | fulfilling | verifying | obeying | meeting)"
_INEQUALITY = (
    "([double | two | strict] (inequality | inequalities) | [value of the | two] expression(s)"
    " | relation | chain of inequalities"
    " | estimate | statement | identity)"
)
_HOLDS = (
    "[always | necessarily] ([is] hold(s) [true] | take(s) place | applies | (is | are) [always]"
    " (true | valid | satisfied | fulfilled | correct)) [simultaneously]"
)
_CUE_PATTERNS: list[tuple[CueKind, str]] = [
    ("let", "[now | also] (let [be] | (suppose | assume | assuming) [also | further] [that])"),
    ("let", "given [that | are | is] | consider | fix | take | (suppose | assume) now [that]"),
    ("let", "[we] (define | set | put | write | denote [by]) | by convention"),
    ("let", "(with | using | under) the (convention | understanding) [that]"),
    ("let", "(we are | it is) given [that] | (it is known | we know | knowing) that | in"),
    ("let", "[it is known] about"),
    ("if", "if | when | whenever | provided [that] | as long as"),
    (
        "where",
        "where | here | [find] (such | so) that | st | with | (for | in) which",
    ),
    ("where", "has | have | having"),
    ("where", f"[which | that] {_SATISFY} [the] [following] [{_CONDITIONS}] [that]"),
    ("where", f"(with | having | under | subject to) the [following] {_CONDITIONS} [that]"),
    ("where", "subject to | [is | are | be] (defined | given) [recursively] by"),
    ("where", "(be | are | is) such that | [be | are | is] (chosen | taken) (so | such) that"),
    ("where", f"[be | are] (related | connected | linked) by [the] [following] [{_CONDITIONS}]"),
    ("for", "for | over | on"),
    (
        "for all",
        """(for | over | among | by) (all | any | every | each | arbitrary)
            [[admissible | possible | permissible] value(s) of] | and all""",
    ),
    ("for all", "whatever | among"),
    ("for some", "for some"),
    (
        "prove",
        """[please | hence [or otherwise] [,] | also | now | try to | moreover [,] | then]
            (prove | show | shew | demonstrate | verify | establish | deduce | conclude)
            [that [necessarily | in this case] | the (validity | truth) of]""",
    ),
    (
        "prove",
        """(how (do | can | would) (we | one | you) | [so | hence [,]] it remains to)
            (prove | show) [that]""",
    ),
    (
        "prove",
        "(check | justify | confirm | proof) that | (give | provide | write) a proof (that | of)",
    ),
    (
        "prove",
        "prove or disprove [that] | is (it | this) true [that] | explain why | to prove [that]",
    ),
    ("prove", "(how to | can you | it is required to) (prove | show) [that] | we claim that"),
    ("prove", "it is to be (proved | proven | shown) that"),
    ("prove", "we [just | only] (have | need | want) to (prove | show) [that]"),
    ("then", "then [necessarily]"),
    (
        "then",
        "[then] (we [always | must | necessarily] (have | get | obtain) | one [also] has) [that]",
    ),
    ("then", "we (get | obtain) after simplification"),
    ("then", "it (holds | follows) that | there holds"),
    ("then", f"[consider] [the | this] [following | next] {_INEQUALITY} [below] [{_HOLDS}]"),
    ("then", f"the following [{_HOLDS}]"),
    ("implies", "implies | imply"),
    ("holds", _HOLDS),
    ("and", "and [also | that] | as well as | while | whereas"),
    # One claim is as good as the other, so both are checked.
    (
        "then",
        "and (hence | therefore | thus | consequently) | [,] [which is] equivalent to",
    ),
    ("comma", ", | ; | :"),
    # These only point back at what is already given.
    (
        "comma",
        f"""([which | that] {_SATISFY} | under | subject to | with | in)
            (the (given | above | stated) | these | this)
            ({_CONDITIONS} | domain | range | interval)""",
    ),
    ("stop", ". | ? | !"),
]
_CUES = [(kind, Phrase(pattern)) for kind, pattern in _CUE_PATTERNS]
FINITE_VERBS = Phrase(_SATISFIES).openers


def longest_cue(keys: Sequence[str], start: int) -> tuple[int, CueKind]:
    """Where it ends, or 0 if there is none, and its kind."""
    ends = [
        (phrase.match(keys, start) or 0, kind)
        for kind, phrase in _CUES
        if keys[start] in phrase.openers
    ]
    return max(ends, key=lambda found: found[0], default=(0, "stop"))
