"""raw/edits.yaml -> entries. A fault stops the build, since the line may be an exclusion.

Every value is text as typed, so the id `007` stays 007 and the reason `no` is not false.
"""

from __future__ import annotations

import re
import unicodedata
from pathlib import Path
from typing import Any

import yaml

from curation.records.edits import EDITS, Edit
from curation.records.params_file import yaml_faults
from curation.statement.codec import from_json
from curation.support.errors import CannotRun
from curation.support.validation import validate

Pair = tuple[yaml.Node, yaml.Node]
_QUOTING = " Put a text with a backslash or a colon in 'single quotes', or on the lines after `|`."
_TRUTH = {"true": True, "yes": True, "false": False, "no": False}


def load_edits(path: Path = EDITS) -> list[Edit]:
    return parse(read_text(path), path) if path.exists() else []


def read_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise CannotRun(f"{path} holds bytes that are not text. Save it as UTF-8.") from None


def parse(text: str, path: Path = EDITS) -> list[Edit]:
    return [_edit(node, text, path) for node in entry_nodes(text, path)]


def entry_nodes(text: str, path: Path = EDITS) -> list[yaml.MappingNode]:
    with yaml_faults(path, _QUOTING):
        root = yaml.compose(text, yaml.BaseLoader)
    if root is None or root.value == "":
        return []
    if not isinstance(root, yaml.MappingNode):
        raise _fault(path, root, "The entries must stand under a line `edits:`.")
    pairs = pairs_of(root, path)
    for name, (key, node) in pairs.items():
        if name != "edits":
            value = _value(node, text, path)
            number = int(str(value)) if re.fullmatch(r"[0-9]{1,9}", str(value)) else value
            validate("edits", {name: number}, f"{path}:{line_of(key)}")
    entries = pairs["edits"][1] if "edits" in pairs else None
    if entries is None or entries.value == "":
        return []
    for node in entries.value if isinstance(entries, yaml.SequenceNode) else [entries]:
        if node is entries or not isinstance(node, yaml.MappingNode):
            raise _fault(path, node, "Begin each entry with `- problem: ID`.")
    return list(entries.value)


def pairs_of(node: yaml.MappingNode, path: Path = EDITS) -> dict[str, Pair]:
    pairs: dict[str, Pair] = {}
    for key, value in node.value:
        if not isinstance(key, yaml.ScalarNode):
            raise _fault(path, key, f"This is no key.{_QUOTING}")
        if key.value in pairs:
            advice = "Begin each entry with `- `." if key.value == "problem" else "Keep one."
            first = line_of(pairs[key.value][0])
            raise _fault(path, key, f"`{key.value}` is also on line {first}. {advice}")
        pairs[key.value] = key, value
    return pairs


def line_of(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


def _edit(node: yaml.MappingNode, text: str, path: Path) -> Edit:
    pairs = pairs_of(node, path)
    if "problem" not in pairs:
        raise _fault(path, node, "This entry names no problem. Add `problem: ID`.")
    fields: dict[str, Any] = {}
    for name, (key, value) in pairs.items():
        typed: Any = _value(value, text, path)
        if not typed:
            raise _fault(path, key, f"`{name}` has no value. Give it one, or remove it.")
        if name == "keep":
            typed = _TRUTH.get(str(typed).lower(), typed)
        elif name == "tags" and isinstance(typed, str):
            typed = [tag.strip() for tag in typed.split(",")]
        try:
            validate("edits", {"edits": [{"problem": "any", name: typed}]}, "")
        except CannotRun as error:  # The line says more than the path to the value.
            raise _fault(path, key, re.sub(r"^edits\.0[.:] ?", "", str(error))) from None
        fields[name] = typed
    lines = {name: line_of(key) for name, (key, _) in pairs.items()}
    return from_json(Edit, fields | {"lines": lines})


def _value(node: yaml.Node, text: str, path: Path) -> str | list[str]:
    if isinstance(node, yaml.SequenceNode):
        return [_scalar(member, text, path) for member in node.value]
    return _scalar(node, text, path)


def _scalar(node: yaml.Node, text: str, path: Path) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise _fault(path, node, f"A text must stand here.{_QUOTING}")
    typed = text[node.start_mark.index : node.end_mark.index]
    if typed[:1] in ("!", "&"):  # YAML would take the first word away.
        raise _fault(path, node, f"A text that begins with `{typed[0]}` needs 'single quotes'.")
    if node.style == '"' and (lone := re.search(r'\\[^"\n][a-zA-Z]*', typed.replace("\\\\", ""))):
        raise _fault(path, node, f"In double quotes, `{lone[0]}` loses its backslash.{_QUOTING}")
    return unicodedata.normalize("NFC", node.value.replace("\xa0", " ")).strip()


def _fault(path: Path, node: yaml.Node, message: str) -> CannotRun:
    return CannotRun(f"{path}:{line_of(node)}: {message}")
