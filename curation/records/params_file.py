"""The bytes of params.yaml -> plain data, refusing what DVC would read otherwise than we do."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from curation.support.errors import CannotRun

_FLOAT, _INT = "tag:yaml.org,2002:float", "tag:yaml.org,2002:int"
_UNSEEN = {
    b"\t": " The file has a tab: indent with spaces.",
    "\xa0".encode(): " The file has a no-break space: type a plain one.",
}


class _Loader(yaml.SafeLoader):
    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        # PyYAML reads 010 as 8 and 1:30 as 90.
        if node.tag in (_INT, _FLOAT) and re.search(r"^[-+]?0[\d_]+$|:", str(node.value)):
            raise _Refused(node, f"`{node.value}` can be read in two ways. Write a plain number.")
        try:
            value = super().construct_object(node, deep)
        except ValueError as error:  # As for a date that does not exist.
            raise _Refused(node, f"`{node.value}` cannot be read: {error}.") from None
        if isinstance(value, float) and not math.isfinite(value):
            raise _Refused(node, f"`{node.value}` is not a finite number.")
        return value

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        lines: dict[str, int] = {}
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in lines:
                raise _Refused(key, f"`{key.value}` is also on line {lines[key.value]}. Keep one.")
            lines[key.value] = key.start_mark.line + 1
        return super().construct_mapping(node, deep)


# PyYAML takes 1e3 for text.
_Loader.add_implicit_resolver(
    _FLOAT, re.compile(r"[-+]?\d+(\.\d*)?[eE][-+]?\d{1,2}$"), list("-+0123456789")
)


class _Refused(Exception):
    def __init__(self, node: yaml.Node, message: str) -> None:
        super().__init__(f"{node.start_mark.line + 1}: {message}")


def read_settings(path: Path) -> Any:
    try:
        with yaml_faults(path):
            data = yaml.load(path.read_bytes(), _Loader)
    except FileNotFoundError:
        raise CannotRun(
            f"There is no {path} here. Change to a workspace, or make one with `curate init DIR`."
        ) from None
    return {} if data is None else data


@contextmanager
def yaml_faults(path: Path, advice: str = "") -> Iterator[None]:
    """Turns a fault in the YAML of `path` into a sentence with its line."""
    try:
        yield
    except _Refused as error:
        raise CannotRun(f"{path}:{error}") from None
    except RecursionError:
        raise CannotRun(f"{path} is nested too deeply.") from None
    except yaml.reader.ReaderError:
        raise CannotRun(f"{path} holds bytes that are not text. Save it as UTF-8.") from None
    except yaml.MarkedYAMLError as error:
        line = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = next((h for unseen, h in _UNSEEN.items() if unseen in path.read_bytes()), advice)
        raise CannotRun(f"{path}{line} is not valid YAML: {error.problem}.{hint}") from None
