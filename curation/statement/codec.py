"""Plain JSON for formulas and for the frozen dataclasses that hold them.

A number or a variable is a string. Any other node is a list: its operator, then its
arguments. The operator carries the node's name after ":" and its style after "~".

    a_i / 2   ->   ["div", ["entry:a", "i"], "2"]
"""

from __future__ import annotations

import dataclasses
import types
import typing
from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import Any, Literal, TypeVar

from curation.statement.expr import Expr, operator

T = TypeVar("T")
_SCALARS = frozenset({str, int, float, bool, types.NoneType})


def to_json(value: Any) -> Any:
    kind = type(value)
    if kind in _SCALARS:
        return value
    if kind is Expr:
        if value.op in ("num", "var") and not value.style:
            return value.name
        head = value.op + (f":{value.name}" if value.name else "")
        return [head + (f"~{value.style}" if value.style else ""), *map(to_json, value.args)]
    if isinstance(value, tuple | list):
        return [item if type(item) is str else to_json(item) for item in value]
    if isinstance(value, dict):
        return {k: item if type(item) in _SCALARS else to_json(item) for k, item in value.items()}
    if dataclasses.is_dataclass(kind):
        return {
            name: item if type(item := getattr(value, name)) in _SCALARS else to_json(item)
            for name in _field_names(kind)
        }
    return value


@cache
def _field_names(kind: type) -> tuple[str, ...]:
    return tuple(field.name for field in dataclasses.fields(kind))


def expr_from_json(data: object) -> Expr:
    if isinstance(data, str) and data:
        return _leaf(data)
    if not (isinstance(data, list) and data and isinstance(data[0], str)):
        raise ValueError(f"{data!r:.60} is not a formula")
    head, _, style = data[0].partition("~")
    op, _, name = head.partition(":")
    return Expr(operator(op), tuple(map(expr_from_json, data[1:])), name, style)


@lru_cache(maxsize=4096)
def _leaf(name: str) -> Expr:
    return Expr("num" if name[0].isdigit() else "var", name=name)


def from_json(kind: type[T], data: object) -> T:
    """Rebuild a dataclass from `to_json`'s output. A missing field takes its default."""
    return typing.cast(T, _decoder(typing.cast(Any, kind))(data))


def _as_it_is(data: Any) -> Any:
    return data


@cache
def _decoder(kind: Any) -> Callable[[Any], Any]:
    """Built once for each type, because to inspect a type costs more than to decode a value."""
    origin, parameters = typing.get_origin(kind), typing.get_args(kind)
    if kind is Expr:
        return expr_from_json
    if origin in (types.UnionType, typing.Union):
        # The only unions in records are `X | None`.
        (present,) = (_decoder(p) for p in parameters if p is not types.NoneType)
        if present is _as_it_is:
            return present
        return lambda data: None if data is None else present(data)
    if origin is tuple and parameters[-1] is Ellipsis:
        each = _decoder(parameters[0])
        return tuple if each is _as_it_is else lambda data: tuple(map(each, data))
    if origin is tuple:
        parts = [_decoder(parameter) for parameter in parameters]
        return lambda data: tuple(part(item) for part, item in zip(parts, data, strict=True))
    if origin is dict:
        value = _decoder(parameters[1])
        return lambda data: {key: value(item) for key, item in data.items()}
    if origin is Literal:
        return partial(_one_of, parameters)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        fields = {name: _decoder(hint) for name, hint in typing.get_type_hints(kind).items()}
        changing = {name: decode for name, decode in fields.items() if decode is not _as_it_is}
        return partial(_record, kind, frozenset(fields), changing)
    return _as_it_is


def _one_of(allowed: tuple[object, ...], data: object) -> object:
    if data not in allowed:
        raise ValueError(f"{data!r:.60} is not one of {allowed}")
    return data


def _record(
    kind: type,
    names: frozenset[str],
    changing: dict[str, Callable[[Any], Any]],
    data: dict[str, Any],
) -> object:
    if not names.issuperset(data.keys()):
        raise ValueError(f"{kind.__name__} has no field {min(data.keys() - names)!r}")
    fields = dict(data)
    for name, decode in changing.items():
        if name in fields:
            fields[name] = decode(fields[name])
    return kind(**fields)
