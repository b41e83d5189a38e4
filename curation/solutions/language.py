"""The language of a solution's prose.

Language detectors are trained on running text, and a proof may have five words. Its script, and the
few words that every proof uses, tell more.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter

from curation.support.delimiters import replace_formulas

# Of every question, and so of a solution with too few words to tell.
ENGLISH = "en"
UNDETERMINED = "und"
_SCRIPTS = {
    "CJK": "zh",
    "HIRAGANA": "ja",
    "KATAKANA": "ja",
    "HANGUL": "ko",
    "CYRILLIC": "ru",
    "GREEK": "el",
    "ARABIC": "ar",
    "HEBREW": "he",
    "DEVANAGARI": "hi",
    "BENGALI": "bn",
    "THAI": "th",
}
# Letters that tell a language from the commonest one of its script.
_SIBLINGS = {"ru": ("uk", "їєґі"), "ar": ("fa", "پچژگی"), "zh": ("ja", "のはをにるすでとが")}
_WORDS = {
    "en": "the we by and is of that then have with this which since hence thus it to for let so "
    "are if from inequality holds equality follows gives now use apply both sides therefore",
    "de": "der die das und ist wir mit nach gilt folgt aus sei für ungleichung somit daher nun",
    "fr": "le les et est nous donc par pour une des du soit inégalité alors après avec où ainsi",
    "es": "el los las por que tenemos desigualdad entonces sea con una del luego como es para",
    "pt": "pela pelo temos desigualdade então seja com uma que logo não portanto para como",
    "it": "il che per della disuguaglianza abbiamo quindi sia con una dalla allora si ha di",
    "ro": "și şi avem inegalitatea este din deci rezultă pentru fie cu obținem că",
    "pl": "nierówność nierówności mamy jest więc że dla oraz niech się zatem",
    "nl": "het een van dat ongelijkheid geldt dus volgt zij met voor",
    "tr": "ve bir için eşitsizliği eşitsizliğinden olur ile olduğundan elde edilir",
    "id": "dan dengan maka yang kita ketaksamaan sehingga untuk diperoleh karena",
    "vi": "ta có và bất đẳng thức theo của được với dụng khi suy nên",
}
_KNOWN = {language: frozenset(words.split()) for language, words in _WORDS.items()}
_TOO_FEW_WORDS = 8


def language_of(solution: str) -> str:
    """An ISO 639 code."""
    prose = re.sub(r"\\[A-Za-z]+", " ", replace_formulas(solution, lambda *_: " ")).lower()
    words = re.findall(r"[^\W\d_]+", prose)
    # A lone Greek letter is mathematics.
    letters = "".join(word for word in words if word[1:] or _script(word) not in (None, "el"))
    scripts = Counter(map(_script, letters))
    latin = scripts.pop(None, 0)
    # Theorems keep their Latin names in any language, and one ideograph is a whole word.
    if scripts and 4 * scripts.total() >= latin:
        language = str(scripts.most_common(1)[0][0])
        sibling, marks = _SIBLINGS.get(language, (language, ""))
        return sibling if set(marks) & set(letters) else language
    hits = {name: sum(word in known for word in words) for name, known in _KNOWN.items()}
    best = max(hits, key=hits.__getitem__)
    if hits[best]:
        return best
    return ENGLISH if sum(len(word) > 3 for word in words) < _TOO_FEW_WORDS else UNDETERMINED


def _script(letter: str) -> str | None:
    return _SCRIPTS.get(unicodedata.name(letter, "").partition(" ")[0])
