"""Whether a text uses a theorem that it names, or only denies or contemplates it.

A cue counts only where it governs the name. "It is not hard to see by AM-GM" is a use.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from curation.support.delimiters import DELIMITERS, replace_formulas
from curation.tagging.mentions import Mention

_WINDOW = 200
# In the patterns, § stands for another theorem's name and # for a formula.
_DECORATION = re.compile(r"\\[A-Za-z]+|\\[()]|[${}*]|'s\b(?<=§'s)")

_ADVERB = r"(?: (?:\w+ly|just|even|also|first|now|then|here|still|instead|yet|be))"
_USE = r"(?:us(?:e|ed|ing)|appl(?:y|ied|ying)|invok\w+|need(?:ing)?|requir\w+|try(?:ing)?|(?:resort|appeal|rely)\w* (?:to|on)|(?:the )?(?:use|help|aid) of)"  # noqa: E501
_KIND = r"(?: ?(?:inequality|inequalities|theorem|lemma|method|trick|formula))?"
_ARTICLE = (
    r"(?: (?:the|a|an|any|either|plain|usual|classical|direct|naive|weighted|application of))*"
)
_OBJECT = rf"{_ARTICLE}(?: §{_KIND} ?(?:,|or|nor|and|, or){_ARTICLE})* ?$"
_NOT = r"(?:\b(?:not|cannot|never|unable to|impossible to|no way to|no need to)|n't)"

_DENIED_BEFORE = re.compile(
    rf"""(?:{_NOT}(?: (?:need|have|want|allowed|possible|necessary|able|going) to)?{_ADVERB}* {_USE}
|{_NOT}{_ADVERB}* (?:follow from|(?:proved?|solved?|done|finish)(?: it| this)? (?:by|with|using))
|\b(?:without|instead of|rather than|avoid(?:s|ing)?|unlike|neither|nor|no need (?:for|of)|but not)(?: {_USE})?
|\b(?:tempt(?:ing|ed) to|(?:might|would)(?: (?:like|want|hope|wish|try|think) (?:to|of))?){_ADVERB}* {_USE}
|\b(?:could|can|may) (?:also|alternatively) (?:{_USE}|be (?:proved|solved|done|shown) (?:by|with|using))(?=[^:]*$)(?P<aside>)
){_OBJECT}""".replace("\n", "")  # noqa: E501
)
_TENTATIVE_BEFORE = re.compile(
    rf"\b(?:(?:could|may|if we|hope to|want to|attempt to){_ADVERB}* {_USE}|tr(?:y|ied|ying)(?: to {_USE}| {_USE})?|think of|consider(?:ed)?(?: {_USE})?){_OBJECT}"  # noqa: E501
)
_SETBACK = re.compile(
    r"[^.]{0,120}?(?:\b(?:but|fails?|wrong (?:way|direction|sign)|too weak)\b|\. (?:however|but|unfortunately|sadly|alas)\b)"  # noqa: E501
)
_DENIED_AFTER = re.compile(
    rf"""(?:'s)?{_KIND}(?: ?(?:,|or|nor|and){_ARTICLE} §{_KIND})*(?: (?:alone|on its own|by itself|to #))?{_ADVERB}*,?(?: but (?:it|this|that))?(?: (?:will|would))?{_ADVERB}* (?:
fail(?:s|ed)?\b
|(?:(?:does|do|did|will|would|can|could|is|are) ?(?:not|n't)|can't|won't|not){_ADVERB}* (?:appl|work|help|suffic|use[df]|needed|necessary|required|allowed|valid|enough|(?:strong|sharp) enough)
|(?:is|are|be){_ADVERB}* (?:too (?:weak|crude|lossy)|useless|unnecessary|inapplicable|insufficient|of no (?:use|help)|tempting)
|(?:goes|go|points?|gives?|is)(?: in| us)? the wrong (?:way|direction|sign)
|(?:leads?|gets?(?: us)?) nowhere
)""".replace("\n", "")  # noqa: E501
)
# "We can also use X" is a use if the text goes on to say what X gives.
_NOTHING_FOLLOWS = re.compile(rf"(?:'s)?{_KIND}(?: here| instead)? ?(?:[.)]|$|, but)")

_CHINESE_BEFORE = re.compile(
    r"(?:不能|不可以?|不宜|不必|不需要?|无需|無需|无须|無須|无法|無法|不要|不再|不|没有|沒有|避免|而非|而不是|难以|難以|本想|也许可以|或许可以|或許可以)"
    r"(?:直接|再)?(?:[使运運应應利套]?用|借助|通过|通過)? ?(?:§(?:不等式)?[或和与與、] ?)*$"
)
_CHINESE_TENTATIVE = re.compile(
    r"(?:尝试|嘗試|试图|試圖|想到?|考虑|考慮|如果|若)(?:直接)?[使运運应應利]?用? ?$"
)
_CHINESE_SETBACK = re.compile(r"[^。]{0,40}?(?:但|可惜|然而|行不通|失败|失敗|方向[相不]?[反对對])")
_CHINESE_AFTER = re.compile(
    r" ?(?:不等式|定理|公式)?(?:在?(?:这里|這裡|此处|此處|此|本题|本題)中?)?[并並也却卻是]?"
    r"(?:不适用|不適用|不能用|用不[上了]|行不通|失效|无效|無效|太弱|不够|不夠|不可行|[没沒]有?用)"
)


def is_used(text: str, mention: Mention, others: Sequence[Mention]) -> bool:
    """`others` are the mentions nearby, which may share a cue: "neither X nor Y"."""
    before = _prose(text, max(0, mention.start - _WINDOW), mention.start, others)
    after = _prose(text, mention.end, mention.end + _WINDOW, others)
    denial = _DENIED_BEFORE.search(before)
    if denial and (denial["aside"] is None or _NOTHING_FOLLOWS.match(after)):
        return False
    return not (
        _DENIED_AFTER.match(after)
        or (_SETBACK.match(after) and _TENTATIVE_BEFORE.search(before))
        or _CHINESE_BEFORE.search(before)
        or _CHINESE_AFTER.match(after)
        or (_CHINESE_TENTATIVE.search(before) and _CHINESE_SETBACK.match(after))
    )


def _prose(text: str, start: int, end: int, others: Sequence[Mention]) -> str:
    pieces, at = [], start
    for other in others:
        if at <= other.start and other.end <= end:
            pieces += [text[at : other.start], "§"]
            at = other.end
    prose = "".join([*pieces, text[at:end]]).replace("’", "'").replace("$§$", "§")
    # A name that is set as maths leaves its own dollar sign at the edge.
    prose = replace_formulas(prose.removeprefix("$").removesuffix("$"), lambda *_: "#", DELIMITERS)
    return re.sub(r"\s+", " ", _DECORATION.sub("", prose)).lower()
