"""In triangle ABC, the segment BC is the side a."""

from __future__ import annotations

from curation.reading.lexing.tokens import Cursor, Token


def with_segments_as_sides(cursor: Cursor) -> Cursor:
    """Unless the text speaks of the angles by name, so that AB may be their product."""
    tokens = cursor.tokens
    if "triangle" not in cursor.keys or {"angles", "pi"} & set(cursor.keys):
        return cursor
    runs = _capital_runs(tokens)
    named = {"".join(t.text for t in tokens[r.start : r.stop]) for r in runs if len(r) == 3}
    if len(named) != 1 or len(set(vertices := named.pop())) != 3:
        return cursor
    mended, notes = list(tokens), []
    for run in reversed(runs):
        first, last = tokens[run.start], tokens[run.stop - 1]
        facing = set(vertices) - {first.text, last.text}
        if len(run) != 2 or len(facing) != 1:
            continue
        side = facing.pop().lower()
        if _is_named_otherwise(tokens, run, side):
            return cursor
        letter = Token("letter", side, first.start, last.end, first.bare, first.spaced, first.apart)
        barred = cursor.keys[run.start - 2 : run.start] == ["overline", "{"]
        if barred and cursor.keys[run.stop] == "}":
            letter.apart = tokens[run.start - 2].apart
            run = range(run.start - 2, run.stop + 1)
        mended[run.start : run.stop] = [letter]
        notes.append(f"{first.text}{last.text} is the side {side}.")
    if not notes:
        return cursor
    return Cursor(cursor.text, mended, assumptions=[*cursor.assumptions, *sorted(set(notes))])


def _capital_runs(tokens: list[Token]) -> list[range]:
    runs: list[range] = []
    for k, token in enumerate(tokens):
        if token.kind == "letter" and len(token.text) == 1 and token.text.isupper():
            joins = runs and runs[-1].stop == k and not token.apart
            runs.append(range(runs.pop().start if joins else k, k + 1))
    return [run for run in runs if tokens[run.start - 1].key != "frac"]


def _is_named_otherwise(tokens: list[Token], run: range, side: str) -> bool:
    """As in AB = a, which goes against the usual letters."""
    before, after = tokens[max(run.start - 2, 0) : run.start][::-1], tokens[run.stop : run.stop + 2]
    return any(
        sign.key == "=" and other.kind == "letter" and other.text.islower() and other.text != side
        for sign, other in (pair for pair in (before, after) if len(pair) == 2)
    )
