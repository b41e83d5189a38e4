"""A row of any format -> a problem, or the reason why it is none."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import TypeVar

from curation.records.problems import Domain, Place, Problem, SetAside, Split, is_placeholder
from curation.sources.cells import as_text, as_texts, is_missing
from curation.sources.columns import NAMES, columns_of, plain
from curation.sources.damage import check_text
from curation.sources.ineqmath import theorem_names, with_choices
from curation.sources.latex.inline import InlineMacros, defines_macros
from curation.sources.limits import ROW_CHARACTERS
from curation.sources.settings import SourceSettings
from curation.sources.source import Fault, Row, brief, row_too_large
from curation.sources.versions import format_column, newer_format

STAGE = "ingest"

_NO_PROBLEMS = {"unpaired_solution": "solution", "not_loaded": "input"}
_Choice = TypeVar("_Choice")
_SPLITS: dict[str, Split] = {
    "train": "train",
    "dev": "dev",
    "valid": "dev",
    "validation": "dev",
    "test": "test",
}
_DOMAINS: dict[str, Domain] = {
    "real": "real",
    "positive": "positive",
    "nonnegative": "nonnegative",
    "non_negative": "nonnegative",
}


def records(
    rows: Iterable[Row | Fault], name: str, stem: str, settings: SourceSettings
) -> Iterator[Problem | SetAside]:
    """One record for each row of the source `name`. Rows without an id get `stem-position`."""
    position = 0
    try:
        for row in rows:
            if isinstance(row, Fault) and row.reason in _NO_PROBLEMS:
                # It is no problem, so it must not shift the ids of those that follow.
                yield _set_aside(f"{stem}-{_NO_PROBLEMS[row.reason]}-{row.line}", name, row)
                continue
            position += 1
            if isinstance(row, Fault):
                yield _set_aside(f"{stem}-{position}", name, row)
            else:
                file = _file(name, row.sheet)
                yield _record(row, file, stem if row.alone else f"{stem}-{position}", settings)
    except Fault as fault:
        yield _set_aside(f"{stem}-{position + 1}" if position else stem, name, fault)


def _set_aside(identifier: str, name: str, fault: Fault) -> SetAside:
    place = Place(_file(name, fault.sheet), fault.line)
    return SetAside(identifier, place, STAGE, fault.reason, fault.message)


def typed_problem(identifier: str, place: Place, text: str) -> Problem | SetAside:
    """A problem that was given as its text alone."""
    try:
        expanded = InlineMacros().resolve(text) if defines_macros(text) else text
    except Fault as fault:
        return SetAside(identifier, place, STAGE, fault.reason, fault.message)
    return Problem(identifier, place, expanded)


def _file(name: str, sheet: str | None) -> str:
    return f"{name}[{sheet}]" if sheet else name


def _record(row: Row, name: str, identifier: str, settings: SourceSettings) -> Problem | SetAside:
    cells = _Cells(row.cells, settings.columns)
    try:
        identifier = cells.text("id") or identifier
        if row.hidden:
            raise Fault("hidden", row.hidden)
        column = format_column(row.cells, settings.columns)
        if column and (newer := newer_format(row.cells[column], row.line)):
            raise newer
        _filter(row.cells, settings)
        return _problem(cells, identifier, Place(name, row.line), settings, row)
    except Fault as fault:
        fault.line = row.line
        return _set_aside(identifier, name, fault)


def _problem(
    cells: _Cells, identifier: str, place: Place, settings: SourceSettings, row: Row
) -> Problem:
    notes = row.notes
    formal = cells.text("formal")
    text = cells.problem() or formal
    if text is None:
        raise cells.no_problem()
    solutions = cells.texts("solution")
    if len(text) + sum(map(len, solutions)) > ROW_CHARACTERS:
        raise row_too_large(place.line)
    text = _clean(with_choices(text, cells.first("choices")), "choices")
    answer = cells.text("answer")
    if defines_macros(text) or defines_macros(formal or ""):
        resolve = InlineMacros().resolve
        text, formal, answer = resolve(text), formal and resolve(formal), answer and resolve(answer)
        solutions = tuple(map(resolve, solutions))
    if placeholder := cells.placeholder():
        notes += (f"The answer `{placeholder}` is a placeholder, so no given answer is checked.",)
    return Problem(
        id=identifier,
        place=place,
        text=text,
        solutions=solutions,
        answer=answer,
        formal=formal,
        title=cells.text("title"),
        author=", ".join(cells.texts("author")) or settings.author,
        source=_credited(", ".join(cells.texts("source")) or settings.source, settings.via),
        license=cells.text("license") or settings.license,
        default_domain=cells.choice("default_domain", _DOMAINS) or settings.default_domain,
        split=settings.split or cells.choice("split", _SPLITS),
        theorems=tuple(_clean(name, "theorems") for name in theorem_names(cells.first("theorems"))),
        notes=notes,
        varies=cells.text("varies"),
        elsewhere=row.elsewhere,
    )


def _credited(source: str | None, via: str | None) -> str | None:
    return f"{source}, via {via}" if source and via and via not in source else source or via


def _filter(cells: Mapping[str, object], settings: SourceSettings) -> None:
    for key, rules in (("where", settings.where), ("contains", settings.contains)):
        for column, wanted in rules.items():
            held = [value for name, value in cells.items() if plain(name) == plain(column)]
            values: list[str] = []
            with suppress(Fault):
                values = as_texts(held[0], column) if held else []
            pairs = ((v.strip().casefold(), w.casefold()) for v in values for w in wanted)
            if not any(w == v if key == "where" else w in v for v, w in pairs):
                found = f"is `{brief(', '.join(values))}`" if held else "is no column of this row"
                raise Fault("filtered", f"Left out by `{key}` in params.yaml: `{column}` {found}.")


def _clean(text: str, field: str) -> str:
    if len(text) > ROW_CHARACTERS:
        raise row_too_large(1)
    check_text(text, field)
    lines = text.replace("\xa0", " ").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return unicodedata.normalize("NFC", "\n".join(line.rstrip() for line in lines)).strip()


@lru_cache(maxsize=64)
def _layout(names: tuple[str, ...], mapping: tuple[tuple[str, str], ...]) -> dict[str, list[str]]:
    return {field: columns_of(field, names, dict(mapping)) for field in NAMES}


class _Cells:
    """A row's cells by the field that they hold."""

    def __init__(self, cells: Mapping[str, object], mapping: Mapping[str, str]) -> None:
        self._cells = cells
        self._mapping = mapping
        self._layout = _layout(tuple(cells), tuple(mapping.items()))

    def _filled(self, field: str) -> list[str]:
        return [name for name in self._layout[field] if not is_missing(self._cells[name])]

    def first(self, field: str) -> object:
        return next((self._cells[name] for name in self._filled(field)), None)

    def text(self, field: str) -> str | None:
        text = as_text(self.first(field), field)
        return None if text is None else _clean(text, field)

    def texts(self, field: str) -> tuple[str, ...]:
        texts = (t for name in self._filled(field) for t in as_texts(self._cells[name], field))
        return tuple(dict.fromkeys(_clean(text, field) for text in texts))

    def choice(self, field: str, allowed: Mapping[str, _Choice]) -> _Choice | None:
        text = self.text(field)
        if text is not None and plain(text) not in allowed:
            names = ", ".join(dict.fromkeys(map(str, allowed.values())))
            raise Fault("bad_field", f"The {field} is `{brief(text)}`. Choose from: {names}.")
        return None if text is None else allowed[plain(text)]

    def problem(self) -> str | None:
        # With two different texts, either might hold a hypothesis that the other needs.
        names = self._filled("problem")
        texts = {(as_text(self._cells[name], "problem") or "").strip() for name in names}
        if len(texts) > 1:
            raise Fault(
                "ambiguous_columns",
                f"Both `{brief(names[0])}` and `{brief(names[1])}` could be the problem. "
                "Choose one with `columns` in params.yaml.",
            )
        return self.text("problem")

    def placeholder(self) -> str | None:
        """What stands in for an answer, even "N/A" and "None", which count as empty."""
        filled = self._filled("answer") or self._layout["answer"]
        cell = self._cells[filled[0]] if filled else None
        return brief(cell) if isinstance(cell, str) and is_placeholder(cell) else None

    def no_problem(self) -> Fault:
        if self._layout["problem"]:
            return Fault("no_problem", "The problem's text is empty.")
        wanted = self._mapping.get("problem", "problem")
        return Fault(
            "no_problem",
            f"There is no `{wanted}` among the row's keys ({brief(', '.join(self._cells), 120)}). "
            "Rename the one that holds the problem, or map it with `columns` in params.yaml.",
        )
