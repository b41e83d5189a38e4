from pathlib import Path

from curation.records.items import Item
from curation.records.params import load_params
from curation.runtime.store import load
from curation.stages import ingest, items, read, tag, verify

PARAMS = Path(__file__).parents[2] / "params.yaml"
ROWS = r"""id,problem,solution,theorems
found,"Let $x > 0$. Prove that $x + \frac9x \geq 6$.",By AM-GM the sum is at least 6.,
given,"Let $x > 0$. Prove that $x^2 + 4 \geq 4x$.",By AM-GM and Jensen.,Jensen; magic
"""


def test_authors_win_and_only_items_that_a_proof_solves_get_its_theorems(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("params.yaml").write_text(PARAMS.read_text("utf-8").replace("jobs: 0", "jobs: 1"))
    Path("raw/problems").mkdir(parents=True)
    Path("raw/problems/set.csv").write_text(ROWS)
    for stage in (ingest, read, verify, items, tag):
        stage.run(load_params())

    tagged = list(load("tag", Item))
    assert all(item.structure.variables == 1 for item in tagged)
    assert {item.tags for item in tagged if item.option == "F"} == {()}
    bounds = [item for item in tagged if item.type == "bound"]
    assert sorted([(t.theorem, t.basis, t.quote) for t in item.tags] for item in bounds) == [
        [("am-gm", "name", "AM-GM")],
        [("jensen", "author", "Jensen")],
    ]
    assert "`magic` is not in" in Path("processed/stages/tag/notes.jsonl").read_text("utf-8")
