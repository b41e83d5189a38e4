"""Plain JSON for formulas and for the frozen dataclasses that hold them.

A number or a variable is a string. Any other node is a list: its operator, then its
arguments. The operator carries the node's name after ":" and its style after "~".

    a_i / 2   ->   ["div", ["entry:a", "i"], "2"]
"""

from __future__ import annotations

import dataclasses
import types
import typing
from functools import cache
from typing import Any, Literal, TypeVar

from curation.statement.expr import Expr

T = TypeVar("T")


def to_json(value: object) -> Any:
    if isinstance(value, Expr):
        if value.op in ("num", "var") and not value.style:
            return value.name
        head = value.op + (f":{value.name}" if value.name else "")
        return [head + (f"~{value.style}" if value.style else ""), *map(to_json, value.args)]
    if dataclasses.is_dataclass(value):
        return {f.name: to_json(getattr(value, f.name)) for f in dataclasses.fields(value)}
    if isinstance(value, tuple | list):
        return [to_json(item) for item in value]
    if isinstance(value, dict):
        return {key: to_json(item) for key, item in value.items()}
    return value


def expr_from_json(data: object) -> Expr:
    if isinstance(data, str) and data:
        return Expr("num" if data[0].isdigit() else "var", name=data)
    if not (isinstance(data, list) and data and isinstance(data[0], str)):
        raise ValueError(f"{data!r:.60} is not a formula")
    head, _, style = data[0].partition("~")
    op, _, name = head.partition(":")
    return Expr(op, tuple(map(expr_from_json, data[1:])), name, style)


def from_json(kind: type[T], data: object) -> T:
    """Rebuild a dataclass from `to_json`'s output. A missing field takes its default."""
    return typing.cast(T, _decode(kind, data))


@cache
def _field_types(kind: type) -> dict[str, Any]:
    return typing.get_type_hints(kind)


def _decode(kind: Any, data: Any) -> Any:
    origin, parameters = typing.get_origin(kind), typing.get_args(kind)
    if kind is Expr:
        return expr_from_json(data)
    if origin in (types.UnionType, typing.Union):
        # The only unions in records are `X | None`.
        (inner,) = (p for p in parameters if p is not types.NoneType)
        return None if data is None else _decode(inner, data)
    if origin is tuple:
        kinds = [parameters[0]] * len(data) if parameters[-1] is Ellipsis else parameters
        return tuple(_decode(k, item) for k, item in zip(kinds, data, strict=True))
    if origin is dict:
        return {key: _decode(parameters[1], item) for key, item in data.items()}
    if origin is Literal and data not in parameters:
        raise ValueError(f"{data!r:.60} is not one of {parameters}")
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        fields = _field_types(kind)
        if unknown := data.keys() - fields.keys():
            raise ValueError(f"{kind.__name__} has no field {min(unknown)!r}")
        return kind(**{name: _decode(fields[name], item) for name, item in data.items()})
    return data
