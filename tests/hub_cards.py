"""The stand-in Hub's rules for a dataset card's header.

The client leaves this check to the server. The header's delimiters, the fields' types and the use
of `license_name` and `license_link` are from the client's source, and the rules for `configs` are
those of `datasets`. The ids and the two patterns are from memory of the Hub, and unconfirmed.
"""

import re

import yaml
from huggingface_hub.repocard import REGEX_YAML_BLOCK

_LICENCES = re.compile(
    r"other|unknown|apache-2\.0|mit|isc|bsd(-2-clause|-3-clause(-clear)?)?|bsl-1\.0|afl-3\.0"
    r"|artistic-2\.0|ecl-2\.0|epl-[12]\.0|eupl-1\.[12]|etalab-2\.0|mpl-2\.0|ms-pl|osl-3\.0"
    r"|lppl-1\.3c|ofl-1\.1|unlicense|wtfpl|zlib|gfdl|gpl(-[23]\.0)?|agpl-3\.0"
    r"|lgpl(-2\.1|-3\.0|-lr)?|cc|cc0-1\.0|cc-by-(2\.0|2\.5|3\.0|4\.0)|cc-by-(sa|nc-nd)-[34]\.0"
    r"|cc-by-nc(-sa)?-[234]\.0|cc-by-nd-4\.0|c-uda|cdla-(sharing-1|permissive-[12])\.0"
    r"|odbl|odc-by|pddl|openrail"
)
_TEXTS = {
    "pretty_name": r"(?s).+",
    "license_name": r"[a-z0-9.-]+",
    "license_link": r"https://\S+|LICENSE(\.\w+)?",
    "extra_gated_prompt": r"(?s).+",
}
_LISTS = {
    "license": _LICENCES,
    "language": r"[a-z]{2,3}|code|multilingual",
    "task_categories": r"[a-z0-9-]+",
    "tags": r".+",
}


def card_faults(content):
    block = REGEX_YAML_BLOCK.search(content)
    try:
        header = (yaml.safe_load(block[2]) if block else None) or {}
    except yaml.YAMLError as error:
        return [f"Invalid YAML: {error}"]
    if not isinstance(header, dict):
        return ["The metadata must be an object"]
    faults = [
        f'"{name}" cannot be {value!r}'
        for name, pattern in (_TEXTS | _LISTS).items()
        if name in header
        for value in (_listed(header[name]) if name in _LISTS else [header[name]])
        if not (isinstance(value, str) and re.fullmatch(pattern, value))
    ]
    if "license_name" in header and "other" not in _listed(header.get("license")):
        faults.append('"license_name" needs "license: other"')
    names = [config.get("config_name") for config in header.get("configs", [])]
    if None in names or len(set(names)) < len(names):
        faults.append('Each of "configs" needs a "config_name" of its own')
    for config in header.get("configs", []):
        for files in _listed(config.get("data_files", [])):
            if isinstance(files, dict) and (
                files.keys() != {"split", "path"}
                or not re.fullmatch(r"\w+(\.\w+)*", files["split"])
            ):
                faults.append(f'"data_files" cannot hold {files!r}')
    return faults


def _listed(value):
    return value if isinstance(value, list) else [value]
