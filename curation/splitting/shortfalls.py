"""Where dev and test are not what params.yaml asks for. No message names an answer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from curation.records.items import DULLNESS, Item
from curation.records.params import SplitParams
from curation.records.problems import SetAside
from curation.splitting.candidates import constant_of, level_of
from curation.splitting.selection import most_with_one_answer, sizes
from curation.support.terminal import counted


def shortfalls(items: Sequence[Item], params: SplitParams) -> Iterator[str]:
    """`items` are those that will be released."""
    items = [item for item in items if not item.doubt]
    for split, wanted in sorted(sizes(params, len({item.family for item in items})).items()):
        shown = [item for item in items if item.split == split and not item.held_back]
        least = params.least_difficulty
        setting = f"split.least_difficulty asks for `{least.of(split)}`"
        if len(shown) != wanted:
            cause = (
                "Pinned, approved and published families stay in it."
                if len(shown) > wanted
                else "The other families are pinned, published or public, or there are no more."
            )
            if len(shown) < wanted and least.of(split) != "easy":
                cause = f"Too few families are free to go there and hard enough: {setting}."
            if params.stable:
                cause += (
                    " Built families stay too: to deal afresh, build once without split.stable."
                )
            has = counted(len(shown), "family", "families")
            yield f"{split} has {has}, and split.{split} asks for {wanted:,}. {cause}"
        if easier := sum(not least.admits(split, level_of(item)) for item in shown):
            has = counted(easier, "easier family", "easier families")
            yield f"{setting}, and {split} has {has}. Pinned and published families stay in it."
        constants = Counter(constant_of(item) for item in shown if item.type == "bound")
        bounds = constants.total()
        if abs(2 * bounds - len(shown)) > 1:
            yield (
                f"{split} has {bounds:,} bound items among {len(shown):,}, not half: "
                "too few families are free to show the other type."
            )
        if max(constants.values(), default=0) > most_with_one_answer(params, bounds):
            yield (
                f"In {split}, one answer is more than {params.commonest_bound:.0%} of the bound "
                "items: too few families with other answers are free to go there."
            )


def dull_sources(items: Sequence[Item]) -> Iterator[SetAside]:
    """A note for each source whose own question is not worth asking."""
    for item in items:
        if item.dull and item.change == "faithful":
            message = f"The relation item is never drawn for dev or test. {DULLNESS[item.dull]}"
            for credit in item.credits:
                yield SetAside(credit.problem_id, credit.place, "split", item.dull, message)
