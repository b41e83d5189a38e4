"""From a problem's text to its items, in this process."""

from curation.deriving.study import study
from curation.items.wording import items_of
from curation.reading.problems import understand
from curation.records.problems import Place, Problem
from curation.records.verdicts import Budget


def problem(text, id="p", **fields):
    return Problem(id, Place("p.md", 1), text, **fields)


def studied(source, checkpoint=lambda _: None, with_variants=False):
    (result,) = study([understand(source)], checkpoint, Budget(), with_variants)
    return result


def made(source, with_variants=False):
    parts = studied(source, with_variants=with_variants).parts
    return [item for part in parts for item in items_of(source, part)]


def by_variant(source):
    """The bound item under "bound", and each relation item under the name of its variant."""
    items = [item for item in made(source, with_variants=True) if hasattr(item, "variant")]
    return {item.variant if item.type == "relation" else "bound": item for item in items}
