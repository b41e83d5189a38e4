"""The YAML between two `---` lines of a Markdown file."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches

from curation.sources.columns import NAMES, plain
from curation.sources.damage import check_text
from curation.sources.latex.inline import defines_macros
from curation.sources.limits import FRONT_MATTER_CHARACTERS, FRONT_MATTER_DEPTH
from curation.sources.source import Fault, brief

_FIELDS = {name: field for field, names in NAMES.items() for name in names}
_FIELDS["domain"] = "default_domain"
# Authors' own keys, such as `variables`, come too near to `varies`.
_GUARDED = [name for name in _FIELDS if name != "varies"]
# `title: Nesbitt: a classic` and `formal: |a| >= a` are not YAML, but have only one meaning.
_ONE_LINE = re.compile(
    r"""^([\w-]+): +((?:[^\s'"\[{|>&*#]|\|(?![-+\d]*\s*$)).*?) *$(?!\n+ )""", re.M
)


def is_field(key: str) -> bool:
    return plain(key) in _FIELDS


def parse(text: str, line: int) -> dict[str, object]:
    """The fields that `text` gives. It starts on `line`. Other keys are the author's own."""
    if len(text) > FRONT_MATTER_CHARACTERS:
        message = f"The front matter has more than {FRONT_MATTER_CHARACTERS:,} characters."
        raise Fault("too_large", message, line)
    try:
        loaded = _load(text, line)
    except Fault:
        loaded = _load(_ONE_LINE.sub(_quoted, text), line)
    if not isinstance(loaded, dict | None):
        raise Fault("broken_file", "The front matter must hold `key: value` lines.", line)
    cells: dict[str, object] = {}
    for key, value in (loaded or {}).items():
        if field := _FIELDS.get(plain(key)):
            if cells.setdefault(field, value) != value:
                raise Fault("bad_field", f"The front matter gives the {field} twice.", line)
            continue
        cells[key] = value
        # A mistyped `default_domain` or `formal` would silently change what is checked.
        near = get_close_matches(plain(key), _GUARDED, n=1, cutoff=0.8)
        if near and plain(key) not in ("format", "subtitle", "problem_type", "problem_number"):
            message = f"The front matter has the key `{brief(key)}`. Did you mean `{near[0]}`?"
            raise Fault("bad_field", message, line)
    return cells


def macro_definitions(cells: Mapping[str, object]) -> str:
    """LaTeX under any key of the author's, such as `header-includes`, or a table of `macros`."""
    own = {key: value for key, value in cells.items() if not is_field(key)}
    return "\n".join(_definitions(own, ""))


def _definitions(value: object, key: str) -> Iterator[str]:
    if isinstance(value, str) and defines_macros(value):
        yield value
    elif isinstance(value, list):
        for entry in value:
            yield from _definitions(entry, key)
    elif isinstance(value, dict):
        for name, entry in value.items():
            # KaTeX and MyST give the body, and MathJax a list that starts with it.
            body = entry[0] if isinstance(entry, list) and 0 < len(entry) < 3 else entry
            is_macro = plain(key).endswith("macros") or name.startswith("\\")
            if is_macro and isinstance(body, str) and re.fullmatch(r"\\?[a-zA-Z]+", name):
                check_text(body, "macro")
                count = max(re.findall(r"#([1-9])", body), default="0")
                yield "\\newcommand{{\\{}}}[{}]{{{}}}".format(name.lstrip("\\"), count, body)
            else:
                yield from _definitions(entry, name)


def _quoted(found: re.Match[str]) -> str:
    return "{}: '{}'".format(found[1], found[2].replace("'", "''"))


def _load(text: str, line: int) -> object:
    import yaml

    # The base loader leaves every value as typed: `id: 010` is not 8, nor `answer: 1:2` 62.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        depth = 0
        for event in yaml.parse(text, loader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if isinstance(event, yaml.AliasEvent):
                message = "Front matter cannot use YAML aliases. Quote a value that starts with *."
                raise Fault("broken_file", message, line + _line_of(event.start_mark))
            if depth > FRONT_MATTER_DEPTH:
                message = f"The front matter is nested more than {FRONT_MATTER_DEPTH} levels deep."
                raise Fault("too_large", message, line)
        keys = re.findall(r"^([\w-]+):", text, re.M)
        if len(set(keys)) < len(keys):
            twice = next(key for key in keys if keys.count(key) > 1)
            raise Fault("bad_field", f"The front matter gives `{brief(twice)}` twice.", line)
        return yaml.load(text, loader)
    except (yaml.reader.ReaderError, UnicodeError):
        message = "The front matter has bytes that are not UTF-8 text. Save the file as UTF-8."
        raise Fault("bad_encoding", message, line) from None
    except yaml.MarkedYAMLError as error:
        raise Fault(
            "broken_file",
            f"The front matter is not valid YAML: {error.problem}. "
            "Put single quotes around a value that holds LaTeX.",
            line + _line_of(error.problem_mark),
        ) from None


def _line_of(mark: object) -> int:
    return int(getattr(mark, "line", 0))
