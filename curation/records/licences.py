"""A licence's name as people write it, and as the Hub's cards want it."""

from __future__ import annotations

import re
from dataclasses import dataclass

from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression

from curation.support.validation import nearest

# The Hub's ids for the licences that suit a dataset.
HUB_IDS = """
    other unknown apache-2.0 mit isc bsd bsd-2-clause bsd-3-clause bsd-3-clause-clear bsl-1.0
    afl-3.0 artistic-2.0 ecl-2.0 epl-1.0 epl-2.0 eupl-1.1 eupl-1.2 etalab-2.0 mpl-2.0 ms-pl osl-3.0
    lppl-1.3c ofl-1.1 unlicense wtfpl zlib gfdl gpl gpl-2.0 gpl-3.0 agpl-3.0 lgpl lgpl-2.1 lgpl-3.0
    lgpl-lr cc cc0-1.0 cc-by-2.0 cc-by-2.5 cc-by-3.0 cc-by-4.0 cc-by-sa-3.0 cc-by-sa-4.0
    cc-by-nc-2.0 cc-by-nc-3.0 cc-by-nc-4.0 cc-by-nd-4.0 cc-by-nc-nd-3.0 cc-by-nc-nd-4.0
    cc-by-nc-sa-2.0 cc-by-nc-sa-3.0 cc-by-nc-sa-4.0 c-uda cdla-sharing-1.0 cdla-permissive-1.0
    cdla-permissive-2.0 odbl odc-by pddl openrail
""".split()  # noqa: SIM905
# Each stands for those versions of its licence that have no id of their own.
_ANY_VERSION = ("gfdl", "gpl", "lgpl", "odbl", "odc-by", "pddl")
# Tried in order on the lower-case words of a licence's name or address.
_SPELLINGS = (
    (r"creative ?commons( org)?", "cc"),
    (r"attribution", "by"),
    (r"non ?commercial", "nc"),
    (r"share ?alike", "sa"),
    (r"no ?deriv\w*( works)?", "nd"),
    (r"(public ?domain zero|cc zero|cc 0)", "cc0"),
    (r"free documentation|fdl", "gfdl"),
    (r"affero (general public|gpl)", "agpl"),
    (r"lesser (general public|gpl)", "lgpl"),
    (r"general public", "gpl"),
    (r"mozilla public", "mpl"),
    (r"open database", "odbl"),
    (r"https?|www|org|opensource|gnu|the|licen[sc]es?|version|v|only|international|unported", ""),
    (r"generic|universal|legalcode|deed( en)?|html|txt|software", ""),
    (r"^by", "cc by"),
)


@dataclass(frozen=True, slots=True)
class Licence:
    name: str
    version: float | None
    or_later: bool


def parsed(text: str) -> Licence:
    text, later = re.subn(r"\+|or[ -](any )?later", " ", text.lower().replace("cc0", "cc zero "))
    text = re.sub(r"(?<=[a-z])v(?=\d)|(?<=[a-z])(?=\d)", " ", text)
    version = re.search(r"\b\d+(\.\d+)?\b", text)
    text = " ".join(re.sub(r"\b\d+(\.\d+)*\b|[\W_]", " ", text).split())
    for spelling, word in _SPELLINGS:
        text = " ".join(re.sub(rf"\b({spelling})\b", word, text).split())
    # As in "Creative Commons Attribution 4.0 (CC BY 4.0)".
    name = " ".join(dict.fromkeys(text.split()))
    return Licence(name, float(version[0]) if version else None, bool(later))


def card_fields(text: str) -> dict[str, str]:
    """`license`, and for a licence that has no id, its name, and its address if that is known."""
    text = text.strip()
    if found := _hub_id(text):
        return {"license": found}
    spdx = _spdx_id(text)
    link = text if re.fullmatch(r"https://\S+", text) else None
    fields = {
        "license": "other",
        # The Hub takes only these characters.
        "license_name": "-".join(re.findall(r"[a-z0-9.]+", text.lower().removeprefix("https"))),
        "license_link": f"https://spdx.org/licenses/{spdx}.html" if spdx else link,
    }
    return {name: value for name, value in fields.items() if value}


def _hub_id(text: str) -> str | None:
    if text.lower() in HUB_IDS:
        return text.lower()
    licence = parsed(re.sub("(?i)(-no)?-invariants", "", text))
    # The name leaves numbers out, and a second one makes it another licence: BSD-3-Clause-1988.
    if len(set(re.findall(r"\d+(?:\.\d+)*", re.sub(r"(?i)cc-?0", "", text)))) > 1:
        return None
    if licence.name in ("cc0", "cc cc0"):
        return "cc0-1.0"
    named = {
        known.version: name for name in HUB_IDS if (known := parsed(name)).name == licence.name
    }
    general = named.get(None)
    return named.get(licence.version) or (general if general in _ANY_VERSION else None)


def _spdx_id(text: str) -> str | None:
    try:
        name = canonicalize_license_expression("-".join(text.split()))
    except InvalidLicenseExpression:
        return None
    return None if name.startswith("LicenseRef-") else name.removesuffix("+")


def misspelt_id(text: str) -> str | None:
    """The id that was probably meant, if the text is near one and is no known licence's name."""
    fields = card_fields(text)
    known = "license_name" not in fields or "license_link" in fields
    return None if known or re.search(" (OR|AND|WITH) ", text) else nearest(text, HUB_IDS)
