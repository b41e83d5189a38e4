"""Whether a text that could not be read is about an inequality at all."""

from __future__ import annotations

import re

_REQUEST = re.compile(
    r"\b(?:prove|show|verify|find|determine|compute|calculate|evaluate|simplify|solve|factori[sz]e"
    r"|how many|what is)\b|求[证證]?|[证證]明|[计計]算",
    re.IGNORECASE,
)
_EXTREME = (
    r"\b(?:m(?:in|ax)(?:im\w+)?|least|greatest|largest|smallest|biggest|lowest|highest|best"
    r"|optimal|extrem\w+|sup(?:remum)?|inf(?:imum)?|range|bound(?:s|ed)?|constant)\b|最[大小值]|[范範][围圍]"
)
_ORDER = re.compile(
    r"[<>≤≥≦≧⩽⩾＜＞≠]|&[lg][te];|\\(?:n?[lg]eq?q?(?:slant)?|[lg]t|neq?)(?![a-zA-Z])|\\in\s*(?:\\left)?[\[(]"
    r"|\b(?:inequalit\w+|less\w*|greater|larger|smaller|bigger|more than|most|exceed\w*|between"
    r"|positive|(?:non-?)?negative|compar\w+|relation|above|below|following|this|it)\b"
    r"|\b(?:[AGHQ]M\W+[AGHQ]M|Cauchy|Jensen|H[oö]lder|Schur|Muirhead|Nesbitt|Chebyshev|Minkowski)"
    rf"|不等|[大小]于|{_EXTREME}",
    re.IGNORECASE,
)
# These ask for the values at which something holds, so an order among them is no claim.
_SOLVING = re.compile(r"solve|how many|(?:find|determine) (?:all|the (?:number|set) of)\b", re.I)
_ALWAYS = re.compile(rf"\b(?:for|holds?) (?:all|any|every|each)\b|\\forall|恒|{_EXTREME}", re.I)


def is_no_inequality(text: str) -> bool:
    """Only where the text shows it: in doubt, its author is told why it could not be read."""
    if not (request := _REQUEST.search(text)):
        return not _ORDER.search(text) and text.isascii() and not re.search(r"[$\\^]", text)
    asked = " ".join(text[request.start() :].split())
    if _SOLVING.match(asked):
        return not _ALWAYS.search(text)
    # A bare "Prove." follows its claim, and "Find M + m" its extremes.
    stands_alone = len(asked) > len(request[0]) + 3 and not re.search(_EXTREME, text, re.I)
    return stands_alone and not _ORDER.search(asked)
