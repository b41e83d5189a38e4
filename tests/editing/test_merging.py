"""Two branches' raw/edits.yaml."""

import random

import pytest

from curation.editing.file import parse
from curation.editing.merging import merged
from curation.editing.writing import with_entry
from curation.support.errors import CannotRun
from curation.workspace.pipeline import TEMPLATE

EMPTY = (TEMPLATE / "edits.yaml").read_text()
FIELDS = (
    {"exclude": "Unclear."},
    {"split": "test", "keep": True},
    {"restate": "Let $x>0$.\n\n# No comment\n- problem: none", "split": "test"},
    {"tags": ("AM-GM", "a: b")},
)


def added(text, name, **fields):
    return with_entry(text, None, {"problem": name, **fields}, f"About {name}")


def decisions(text):
    return [(e.problem, e.exclude, e.split, e.keep, e.restate, e.tags) for e in parse(text)]


@pytest.mark.parametrize("seed", range(12))
def test_new_entries_stay_whole_though_they_share_lines(seed):
    draw, base = random.Random(seed), EMPTY
    for number in range(draw.randrange(3)):
        base = added(base, f"old{number}", **draw.choice(FIELDS))
    ours, theirs = base, base
    both = ours = added(ours, "a", **draw.choice(FIELDS))
    for name in ("b", "c"):
        fields = draw.choice(FIELDS)
        theirs, both = added(theirs, name, **fields), added(both, name, **fields)
    assert merged(base, ours, theirs) == both


def test_a_change_a_removal_and_the_same_decision_twice():
    kept = added(EMPTY, "a", split="dev")
    base = added(kept, "b", exclude="No.")
    ours = added(base.replace("split: dev", "split: train"), "c", split="test")
    theirs = f"# Theirs\n{kept}  - problem: c\n    split: 'test'\n"
    text = merged(base, ours, theirs)
    assert [(edit.problem, edit.split) for edit in parse(text)] == [("a", "train"), ("c", "test")]
    assert text.startswith("# Theirs\n")


@pytest.mark.parametrize("base", ["", "edits: []\n", "edits:"])
def test_other_layouts(base):
    ours = "edits:\n- problem: a\n  restate: |\n    One\n      two\n- {problem: b, keep: yes}"
    theirs = "edits:\n    -   problem: c\n        tags:\n          - AM-GM\n# The end\n"
    text = merged(base, ours, theirs)
    assert decisions(text) == decisions(ours) + decisions(theirs) and text.endswith("# The end\n")


def test_different_decisions_on_one_problem_are_left_to_people():
    dev, test = (added(EMPTY, "a", split=split) for split in ("dev", "test"))
    for sides in ((EMPTY, dev, test), (dev, EMPTY, test), (dev, test, EMPTY)):
        with pytest.raises(CannotRun, match="both sides changed the entry for `a`"):
            merged(*sides)
    with pytest.raises(CannotRun, match="do not stand under"):
        merged(EMPTY, dev, "edits: [{problem: b, keep: yes}]")
