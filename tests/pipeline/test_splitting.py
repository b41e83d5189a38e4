from collections import Counter

from curation.params import SplitParams
from curation.splitting.assignment import assign
from curation.splitting.families import families
from curation.splitting.frozen import Frozen
from tests.pipeline.support import history, item


def splits(seed):
    pairs = {f"f{n}": [item(f"f{n}"), item(f"f{n}", "relation")] for n in range(1000)}
    assigned = list(assign(pairs, SplitParams(seed, 0.1, 0.3), Frozen(history())))
    return list(zip(assigned[::2], assigned[1::2], strict=True))


def test_families_are_linked_through_keys_and_through_problems_in_any_order():
    items = [
        item("one", keys=("d",), problem="chain"),
        item("two", keys=("c", "e"), problem="chain"),
        item("three", keys=("b", "e")),
        item("alone", keys=("a",)),
    ]
    for ordered in (items, items[::-1]):
        assert {name: len(group) for name, group in families(ordered).items()} == {"a": 1, "b": 3}


def test_shares_follow_the_params_and_the_seed():
    first, again, other = ([pair[0].split for pair in splits(seed)] for seed in (0, 0, 1))
    assert first == again != other
    counts = Counter(first)
    assert 70 < counts["dev"] < 130
    assert 250 < counts["test"] < 350


def test_twins_share_a_split_and_only_train_shows_both():
    shown_types = Counter()
    for pair in splits(0):
        (split,) = {member.split for member in pair}
        shown = [member.type for member in pair if not member.held_back]
        assert len(shown) == (2 if split == "train" else 1)
        shown_types.update(shown if split != "train" else [])
    assert 0.4 < shown_types["bound"] / shown_types.total() < 0.6


def test_a_public_pin_overrules_a_secret_one_and_says_so():
    family = [item("secret", pin="test"), item("public", pin="train")]
    note, *assigned = assign({"f": family}, SplitParams(test=1, dev=0), Frozen(history()))
    assert (note.id, note.reason) == ("secret", "pin_overruled")
    assert [member.split for member in assigned] == ["train", "train"]
