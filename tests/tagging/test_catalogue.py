import pytest

from curation.reading import read
from curation.support.errors import CannotRun
from curation.tagging.catalogue import load_catalogue
from curation.tagging.mentions import mentions
from curation.tagging.people import given_by
from curation.tagging.tagger import find_tags
from curation.verification.verify import verify

BOOK = load_catalogue(None)
OWN = """format: 1
theorems:
  - {id: club, name: Club lemma, category: Ours, statement: It holds.}
aliases: {am-gm: [Côsi]}
"""


def test_size_and_categories():
    categories = {theorem.category for theorem in BOOK.theorems.values()}
    assert len(BOOK.theorems) >= 83
    assert len(categories) >= 29
    assert set(BOOK.ineqmath_categories) <= categories


def test_each_name_leads_to_its_own_theorem():
    for theorem in BOOK.theorems.values():
        for name in (theorem.name, *theorem.aliases):
            assert [m.theorem for m in mentions(f"So, {name}.", BOOK)] == [theorem.id], name


def test_every_instance_can_be_read():
    assert all(len(read(t.instance)) == 1 for t in BOOK.theorems.values() if t.instance)


@pytest.mark.slow
@pytest.mark.parametrize("name", [t.id for t in BOOK.theorems.values() if t.instance])
def test_an_instance_of_each_statement_is_proved(name):
    (question,) = read(BOOK.theorems[name].instance)
    verdict = verify(question)
    assert verdict.verdict == "confirmed"
    assert verdict.evidence in ("certificate", "solver")


def test_curators_add_theorems_and_names(tmp_path):
    (tmp_path / "ours.yaml").write_text(OWN, "utf-8")
    tags = find_tags("", ["By Cosi and the club lemma."], load_catalogue(tmp_path))
    assert [(t.theorem, t.category) for t in tags] == [
        ("am-gm", "Inequality Between Means"),
        ("club", "Ours"),
    ]
    assert "club" not in load_catalogue(None).theorems


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("id: club", "id: schur", "`schur` is taken"),
        ("Club lemma", "Jensen", "already a name of `jensen`"),
        ("Club lemma", "'--'", "must have 1 to"),
        ("category", "categroy", "category"),
        ("{am-gm:", "{amgm:", "No theorem has the id `amgm`"),
        ("format: 1", "format: 2", "Upgrade"),
        ("It holds.}", "[", "not valid YAML"),
    ],
)
def test_a_bad_file_is_named(tmp_path, old, new, message):
    (tmp_path / "ours.yaml").write_text(OWN.replace(old, new), "utf-8")
    with pytest.raises(CannotRun, match=rf"ours\.yaml.*{message}"):
        load_catalogue(tmp_path)


def test_peoples_tags_replace_the_taggers_and_keep_its_evidence():
    found = find_tags("", ["By Schur and Jensen."], BOOK)
    names = ["Schur", "young", "Trigonometry", "magic"]
    tags, unknown = given_by("reviewer", names, found, BOOK)
    assert [(t.theorem, t.category, t.quote) for t in tags] == [
        ("schur", "Schur's Inequality", "Schur"),
        ("young", "Young's Inequality", None),
        (None, "Trigonometry", None),
    ]
    assert {tag.basis for tag in tags} == {"reviewer"}
    assert unknown == ["magic"]
