"""The English words that say how a solution means its formulas."""

from __future__ import annotations

import re
from typing import Literal

from curation.solutions.prose import MATHS, any_of

# What a clause does with its formulas.
Role = Literal["assume", "let", "set", "if", "for", "with", "then"]

_FORMULA = rf"\s*{MATHS}"
# The first group that matches names the role of the clause that starts there.
CLAUSE = re.compile(
    r"\b(?:(?P<then>then|so(?! that)|thus|hence|therefore|consequently|since|because|by(?! sym)"
    r"|which|we (?:\w+ly |also |now |can |will |then )?(?:have|get|obtain|find|see|know|deduce"
    r"|conclude|arrive|need|want|must|use|apply)|gives?|yields?|leads?|implies|means|shows|follows|becomes?"
    r""
    r"|reduces|simplifies|reads|turns|transforms|results|suffices|enough|remains|equivalent"
    r"|i\.e|that is|note|notice|observe|clearly|obviously|states|holds|is true|into|left with"
    r"|(?:let(?: us|'s|’s)|if (?:we|you|one))(?! (?:\w+ ){0,2}?(?:assume|suppose)))"
    r"|(?P<assume>wlog|w\.l\.o\.g|generality|assum\w+|suppos\w+|normali[sz]\w+|say"
    r"|by (?:cyclic )?symmetry,?(?= (?:let|take|we (?:may|can) (?:take|let|set))))"
    r"|(?P<let>let|letting|there (?:exists?|are|is))"
    r"|(?P<set>put|putting|set|setting|defin\w+|denot\w+|introduc\w+|substitut\w+|take|taking"
    r"|choos\w+|pick\w*|consider\w*|try|trying|test\w*|plug\w*|fix\w*|writ(?:e|ing)|parametri\w+"
    r"|notations?|change of variables?|example|instance)"
    r"|(?P<if>(?:if and )?only if|iff?|when(?:ever)?|provided|unless|otherwise|as long as"
    r"|else|at the (?:minim|maxim|extrem|optim)\w+"
    r"|(?<!this )(?<!that )(?<!our )(?<!each )(?<!either )(?<!any )(?<!every )(?<!which )"
    r"(?<!equality )(?:sub)?case|as(?= (?:\w+ ){0,4}(?:approach|tend|grow|increase|get|become)))"
    rf"|(?P<for>(?:for|at|on|in|(?<!run )(?<!runs )over|under)(?={_FORMULA})"
    r"|for(?= (?:all|every|any|each|some|fixed|positive|(?:non-?)?negative|real|very|sufficiently"
    r"|large|small|even|odd))"
    r"|(?:on|in|for) the (?:\w+ )?(?:interval|range|domain|boundary)|under the (?:\w+ )?\w+tions?)"
    r"|(?P<with>where(?! (?:we|the (?:last|first|second)|equality))|with|such that|so that"
    r"|satisfying|subject to))\b|(?P<arrow>[⇒⇔])|(?P<colon>:)",
    re.IGNORECASE,
)

CASE = re.compile(
    r"\A[\s*#\-]*(?:\d+[.)]\s*\**)?(?:(?:In )?(?:the )?(?P<ordinal>first|second|third|last) case"
    r"|case\W{0,3}(?P<number>\d+|[ivx]+|[A-D])\b(?!\.?\d|[a-z])|(?P<numeral>\(?[ivx]+\))"
    r"|(?P<degree>\d\s*°))",
    re.IGNORECASE,
)
CASES_OVER = any_of(r"in (?:all|both|either|each|every|any) (?:\w+ )?cases?|combining .{0,12}cases")
HEADING = re.compile(
    r"\A\s*(?:#+ |\**(?:Step \d|Conclusion|(?:Second|Another) (?:solution|proof)))"
)
# The sentence goes on from the one before, under what was supposed there.
CONTINUES = re.compile(
    r"\A[\s\-*]*(?:Then|There|Here|This|In this case|We (?:then )?(?:get|have|obtain|find))\b"
)
CONSEQUENCE = re.compile(rf"{CONTINUES.pattern}|\A\s*(?:So|That|From this|Solving|Substituting)\b")
IN_GENERAL = any_of(
    r"in general|general case|for all|for any|for every|always|conclusion|we conclude"
)
THEOREM = any_of(
    r"[AQ]\W?M\W{1,3}[GHA]\W?M|Cauchy|H[oö]lder|Jensen|Schur|Cheb\w+|Titu|Nesbitt|Muirhead"
    r"|Minkowski|Bernoulli|power mean|rearrangement|Engel|Radon|Karamata|Maclaurin|arithmetic mean"
)
# A relation after one of these is derived, and is no heading of a case.
DERIVED = any_of(
    r"so|thus|hence|then|therefore|gives?|yields?|implies|follows|get|obtain|have|find|since|because"
    r""
    r"|clearly|obviously|note|know|means|conclude|by|from|i\.e|is|see|deduce|show|prove|equivalent\w*"
    r""
    r"|becomes|also|similarly|analogously|observe|recall|now|indeed|moreover|but|\w+ing"
)
EQUALITY = any_of(
    r"equality|equalities|attained|achieved|occurs?|reached|sides are equal|proportional|tight"
)
SOLVING = any_of(
    r"critical|solv\w+|lagrang\w+|(?<!the )equations?|roots of|zero|equating|equal|system"
    r"|stationary|gradient|optimal|boundary"
)
REWRITING = any_of(
    r"expand\w*|simplif\w+|rewrit\w+|factor\w*|identity|identities|note|notice|observe|express"
    r"|expressed|written|combin\w+|comput\w+|calculat\w+|denominator|completing|recall|know"
)

GOAL = any_of(
    r"suffic\w+|enough|needs?|needed|must|wants?|wish|(?:to|will|shall|us|ll|we|now) (?:show|prove)"
    r"|remains|left with|claim|lemma|equivalent\w*|becomes?|reduces?|required to|aim|goal"
    r"|rewrit\w+|reads"
)
TEST = any_of(
    r"whether|check\w*|verif\w+|test\w*|try|trying|see if|would|should|might|could|conjectur\w+"
    r"|hope|tempt\w+|guess\w*|expect\w*|compar\w+|determine|ensure|requires?|analy[sz]e|find when"
    r"|hypothesi[sz]e|explore|investigate|question|ideally|(?<!and )only(?! if)"
)
# What follows is stated as a fact, whatever was sought before.
FACT = any_of(
    r"by|since|because|note|notice|observe|know|known|clearly|obvious\w*|recall|from|using|apply\w*"
    r"|we have|conclude|shown|proved|indeed|similarly|analogously"
)
# A goal is then taken to be reached; a relation on test needs the first of these.
AFFIRMED = re.compile(
    r"\b(?:(?:is|are) (?:\w+ly |always |indeed |also )?(?:true|obvious|clear|evident|valid|trivial"
    r"|satisfied|correct)"
    r"|(?:which|this|it|inequality) (?:\w+ly |always |indeed )?(?:holds|follows))\b",
    re.IGNORECASE,
)
REACHED = re.compile(
    rf"{AFFIRMED.pattern}|{THEOREM.pattern}|[□∎■]|\b(?:done|required|desired|proved|proves|proof"
    r"|shown|complete\w*|follows|holds|equality|obvious\w*|true|q\.?e\.?d|adding|summing|indeed)\b",
    re.IGNORECASE,
)
RETRACTED = re.compile(
    r"[✗✘❌]|\b(?:false|contradict\w*|fail\w*|impossible|absurd\w*|invalid|untrue|incorrect|wrong"
    r"|violat\w+|mistake\w*|counterexample|wait|oops|unfortunately|reversed?|opposite"
    r"|too (?:weak|strong|crude)|(?:not|n't|never|cannot) (?:\w+ ){0,2}"
    r"(?:true|hold|holds|valid|correct|possible|work|satisfied|the case|guaranteed|prove))\b",
    re.IGNORECASE,
)
NEGATED = re.compile(
    r"\?(?!\))|\b(?:not(?! (?:hard|difficult|only))|never|cannot|\w+n't|either|neither|nor"
    r"|unless|instead"
    r"|rather|approx\w*|roughly|about|asymptotic\w*|modulo|mod|exists?|for some|one of|at least one"
    r"|for which)\b",
    re.IGNORECASE,
)
# "a > 1 or b > 1" says neither, while between long formulas "or" restates.
EITHER = re.compile(
    rf"(?<!{MATHS}){MATHS}{{1,24}}[ ,]*or *{MATHS}|{MATHS}[ ,]*or *{MATHS}{{1,24}}(?!{MATHS})"
)
BY = re.compile(rf"\A\s*By\b|{THEOREM.pattern}")
EQUIVALENT = re.compile(rf"[{MATHS}\s,]*(?:⇔|(?:is|are) equivalent|would)")
PREMISE = re.compile(rf"{EQUIVALENT.pattern}|[{MATHS}\s,]*(?:implies|⇒)")
# Such a goal is true if the problem is.
RESTATED = any_of(
    r"(?:inequality|claim|statement|problem|it) (?:\w+ ){0,3}(?:equivalent|becomes|same as|reads)"
)

# A condition in words, which no formula spells out.
UNSAID = any_of(
    r"larg\w+|small\w*|great\w+|least|most|maxim\w+|minim\w+|middle|median|between|even|odd|signs?"
    r"|(?<!non-)(?<!non)negative|equal|same|distinct|different|zero|close|near|approach\w*|tends?"
    r"|angles?|sides? of (?:a|the|some) (?:\w+ )?triangle|acute|obtuse|roots? of|order\w*|sorted"
    r"|\w+creasing|permutation|constants?|parameters?|suitabl\w+|appropriate|chosen|determined|one"
    r"|two|not|contrary|contradiction|holds?|true|false|integers?|natural|less|more|exceeds?"
)
FILLER = any_of(
    r"a|an|the|that|we|us|may|can|be|and|of|loss|without|all|any|every|each|real|reals|numbers?"
    r"|positive|non|negative|nonnegative|arbitrary|now|first|values?|following|also|is|are|it|s"
    r"|variables?|this|to|in|here|thus|then|so|further|i+|iv|v|new|such|again|given"
)
EXTREME = re.compile(
    rf"\A\s*(?:that\s+)?{MATHS}\s*(?:is|be) the (?:(?P<high>largest|greatest|maximum|biggest)"
    r"|smallest|least|minimum)(?: (?:number|variable|one|side))?"
    rf"(?: (?:of|among)(?: them| the \w+)?[ {MATHS}]*)?[ .,;\n]*\Z"
)
DECLARING = any_of("all|any|every|each|real")
NORMALISING = any_of(r"homogen\w+|normali\w+|generality|wlog")
INVARIANCE = any_of(r"homogen\w+|symmetr\w+|invarian\w+")
SIGN = re.compile(r"\b(?:(?P<weak>non-?negative)|positive)\b", re.IGNORECASE)
# These put conditions on the letters from here on, or give them new meanings.
CHOICE = any_of(
    r"pigeonhole|dirichlet|(?:one|two|three) of (?:the|them|these)|at (?:least|most) (?:one|two)"
    r"|(?:re)?order(?:ing)? (?:the|them)|(?:re)?arrange the (?:numbers|variables)|induct\w+"
    r"|(?:by|of|for|towards? a) contradiction"
    r"|(?:until|so that) .{0,30}(?:larg|small|great|bigg)est"
    r"|some (?:variable|number|index)|contrapositi\w+|sort(?:ed)? (?:the|them)|(?:de"
    r"|in)creasing order"
    r"|(?:largest|smallest|greatest|least|biggest) (?:number|variable|one|among|to)"
    r"|(?:smooth|mix|permut)ing"
)
REDUCTION = any_of(
    r"(?:suffices|sufficient|enough|remains|need) to (?:consider|treat)|only (?:to )?consider"
)
CONDITION = any_of(r"conditions?|constraints?|assumption|property|positive|non-?negative")
# After "if a > 1 we are done", it goes without saying that a <= 1.
DISMISSED = any_of(
    r"done|easy|trivial\w*|obvious|is clear|nothing to prove|immediate\w*|clearly holds"
)
RENAMING = any_of(
    r"replac\w+(?! (?:these|this|it|them|in)\b)|renam\w+"
    r"|relabel\w*|rescal\w+|scal(?:e|ing)|swap\w*|interchang\w+"
)
LIKEWISE = any_of(r"similar\w*|analog\w+")
# In another language, no cue would be seen.
WORD = re.compile(r"[^\W\d_]{2}|[\u3040-\ud7af]")
ENGLISH = any_of(
    r"the|we|is|are|and|of|to|by|for|that|this|it|in|with|let|if|then|so|thus|hence|since|from|or"
    r"|as|be|now|but|also|i|which|therefore|\w+ly|\w+ing|\w+ed|note|put|set|case|first|second|third"
    r"|assume|suppose|wlog|gives|yields|us|at|on|where|when|proof|solution|next|here|because|take"
    r"|step|define|denote|observe|notice|recall|consider|moreover|furthermore|again|answer|sides?"
    r"|left|right|term|compute|calculate|simplify|expand|apply|use|add|sum|lemma|claim|write"
    r"|equality|inequality|lhs|rhs|however|substitute|multiply|divide|factor|all|item|cauchy|am"
)
