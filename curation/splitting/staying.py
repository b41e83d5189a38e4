"""What holds an unpublished family where it is: the curator, its reviewers, and the last build.

They count in that order, and all after pins and the rules on secrecy and relatives.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from curation.ledger.history import History
from curation.records.edits import Edit
from curation.records.items import Item, ItemType
from curation.records.params import SplitParams
from curation.records.problems import SetAside, Split
from curation.splitting import notes
from curation.splitting.built import Built, Deal, LastBuild, short
from curation.splitting.candidates import Stay
from curation.splitting.frozen import Choices, Reviewed, reviewed


@dataclass(frozen=True, slots=True)
class Staying:
    # With the choices that the curator and the reviewers have left.
    review: Reviewed
    stay: Stay | None
    # The type that the curator wants shown.
    show: ItemType | None
    # Which of `split`, `show` and `variant` a pin or an edit decides.
    steered: frozenset[str]
    # The lines whose variants still count.
    lines: tuple[Built, ...]
    kept: bool

    def variants(self, variants: list[Item], split: Split, held_back: bool) -> list[Item]:
        """The one that was built, unless it now stands elsewhere and must be balanced there."""
        for line in self.lines:
            for item in variants:
                was_held_back = line.split != "train" and line.shown != short(item.key)
                in_place = (line.split, was_held_back) == (split, held_back)
                if short(item.key) in line.items and (in_place or self.kept):
                    return [item]
        return variants


@dataclass(frozen=True, slots=True)
class Holds:
    history: History
    # By the id of the problem.
    edits: Mapping[str, Edit]
    last: LastBuild
    params: SplitParams
    deal: Deal

    def of(self, items: Sequence[Item], choices: Choices, losses: list[SetAside]) -> Staying:
        """`choices` are those that the release records leave. Refusals are added to `losses`."""
        credits = [credit for item in items for credit in item.credits]
        names = sorted({credit.problem_id for credit in credits})
        edits = {name: self.edits[name] for name in names if name in self.edits}
        review = reviewed(_as_asked(choices, edits, losses), self.history)
        show = next((edit.show for edit in edits.values() if edit.show), None)
        said = {
            "split": any(credit.split for credit in credits),
            "show": show,
            "variant": any(edit.variant for edit in edits.values()),
        }
        steered = frozenset(name for name, value in said.items() if value)
        kept = any(edit.keep for edit in edits.values())
        lines = self.last.of(items, self.deal) if kept or self.params.stable else []
        built = self._built(lines[0], choices, steered, kept) if lines else None
        stay = built if kept and built else self._approved(names, choices, review) or built
        lines = [
            line
            for line in lines
            if kept
            or (line.deal.mix == self.deal.mix and "variant" not in {*line.steered} - steered)
        ]
        return Staying(review, stay, show, steered, tuple(lines), kept)

    def _built(
        self, line: Built, choices: Choices, steered: frozenset[str], kept: bool
    ) -> Stay | None:
        taken_back = set() if kept else set(line.steered) - steered
        if "split" in taken_back or not (kept or line.deal.draw == self.deal.draw):
            return None
        resized = line.deal.sizes != self.deal.sizes
        stay = Stay(line.split, "kept" if kept else "resized" if resized else "built")
        if "show" in taken_back:
            return stay
        return replace(stay, type=line.type, key=_first_of(choices, line.shown))

    def _approved(self, names: Iterable[str], choices: Choices, review: Reviewed) -> Stay | None:
        """Also for an earlier screen with the same item, as before a duplicate was added."""
        if self.history.is_empty:
            return None
        for word in reversed([*self.history.standing_about(names), *review.words]):
            if word.split and not word.objects and (first := _first_of(choices, word.shown)):
                kind = next(variants[0].type for variants in choices if variants[0].key == first)
                return Stay(word.split, "approved", kind, first)
        return None


def _first_of(choices: Choices, key: str | None) -> str | None:
    """The key of the first variant of the choice that has this item."""
    having = (c for c in choices if key and any(item.key.startswith(key) for item in c))
    return next((variants[0].key for variants in having), None)


def _as_asked(choices: Choices, edits: Mapping[str, Edit], losses: list[SetAside]) -> Choices:
    choices = list(choices)
    for name, edit in edits.items():
        if not edit.variant:
            continue
        own = [
            k
            for k, (first, *_) in enumerate(choices)
            if first.type == "relation" and any(c.problem_id == name for c in first.credits)
        ]
        asked = {k: [item for item in choices[k] if item.variant == edit.variant] for k in own}
        if not any(asked.values()):
            left = dict.fromkeys(item.variant for k in own for item in choices[k])
            losses.append(notes.no_such_variant(name, edit, list(left)))
        for k in own:
            choices[k] = asked[k] or choices[k]
    return choices
