"""An answer that is one number, as spreadsheets and other countries write it: 0,25 or 2.5E-01.

Within a formula a comma separates and E is a letter, so these forms count only as the whole answer.
"""

from __future__ import annotations

import re
from decimal import Decimal

from curation.reading import limits
from curation.reading.errors import Unreadable
from curation.reading.lexing.tokens import Cursor
from curation.statement.expr import Expr

_NUMERAL = re.compile(
    r"(?P<sign>[-−+]?) ?(?P<digits>[0-9]+(?:(?:[.,]|\{,\}|,\\!|\\,|[ \u2009\u202f])[0-9]+)*)"
    r"(?:(?P<e>[eE])(?P<exponent>[-−+]?[0-9]{1,6}))?(?=(?:[\s$.}]|\\[)\]])*\Z)"
)
_GROUPED = r"(?P<whole>[1-9]\d{0,2}(?P<mark>[., ])\d{3}(?:(?P=mark)\d{3})*)"
_WITH_THOUSANDS = re.compile(_GROUPED + r"(?:(?!(?P=mark))[.,](?P<decimals>\d+))?")
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_DATE = re.compile(
    rf"\d\d?([/.-])\d\d?\1(?:19|20)\d\d|(?:19|20)\d\d([/-])\d\d?\2\d\d?|\d\d?-{_MONTH}|{_MONTH}-\d\d"
)


def numeral(cursor: Cursor, letters: frozenset[str]) -> Expr | None:
    """The number that the rest of the answer is, if it is one. `letters` are the problem's."""
    start, bare = cursor.position, cursor.token.bare
    if _DATE.fullmatch(cursor.text.strip()):
        message = "It is a date, which is what a spreadsheet makes of 1/2 or 3-4."
        advice = "Format the column as text, and type the value again."
        raise Unreadable("garbled", message, (0, len(cursor.text)), advice)
    found = _NUMERAL.match(cursor.text, cursor.token.start)
    if not found or (found["e"] in letters and found["exponent"][0] in "-−+"):
        return None
    # In LaTeX, 2e-1 holds Euler's number. Nobody writes it as 1e-3 or 2e-05.
    may_be_euler = re.fullmatch(r"(?:[2-9]|[1-9]\d+)e[-−+][1-9]\d*", found[0].lstrip("-−+ "))
    readings = _readings(found["digits"])
    if not readings or (may_be_euler and not bare):
        return None
    while cursor.token.kind != "end" and cursor.token.start < found.end():
        cursor.advance()
    exponent = int((found["exponent"] or "0").replace("−", "-"))
    if len(found["digits"]) + abs(exponent) > limits.MOST_DIGITS:
        raise limits.too_large("number of digits", limits.MOST_DIGITS, cursor.span(start))
    values = [format(Decimal(f"{digits}E{exponent}"), "f") for digits in readings]
    if may_be_euler:
        values.append(f"{readings[0]}*e {'-' if exponent < 0 else '+'} {abs(exponent)}")
    if len(values) > 1:
        first, second = (found["sign"] + value for value in values)
        problem = f"may be {first} or {second}"
        raise cursor.refuse("ambiguous", start, problem, f"Write {first} or {second}.")
    value = Expr("num", name=values[0])
    return -value if found["sign"] in ("-", "−") else value


def _readings(digits: str) -> list[str]:
    """Each ordinary reading, with a decimal point and no other mark."""
    digits = re.sub(r",\\!|\\,|\s", " ", digits).replace("{,}", ",")
    if re.fullmatch(r"\d+(?:\.\d+)?", digits):
        return [digits]
    readings = []
    if grouped := _WITH_THOUSANDS.fullmatch(digits):
        whole = grouped["whole"].replace(grouped["mark"], "")
        readings.append(f"{whole}.{grouped['decimals']}" if grouped["decimals"] else whole)
    if re.fullmatch(r"\d+,\d+", digits):
        readings.append(digits.replace(",", ".").rstrip("0").rstrip("."))
    return readings
