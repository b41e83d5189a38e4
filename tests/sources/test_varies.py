import json
from contextlib import chdir
from dataclasses import replace

from curation.records.params import Params
from curation.records.problems import Problem
from curation.runtime.store import load, load_losses
from curation.stages import ingest

TEXT = r"Let $x>0$. Prove that $x^2+1\ge2x$."


def test_a_variation_names_its_original_and_an_unknown_id_is_reported(tmp_path):
    folder = tmp_path / "raw/problems"
    folder.mkdir(parents=True)
    rows = [
        {"id": "early", "problem": TEXT, "varies": "z", "construction": "weights"},
        {"id": "lost", "problem": TEXT, "varies": "nobody"},
        {"id": "itself", "problem": TEXT, "varies": "itself"},
        {"id": 7, "problem": TEXT, "varies": None},
    ]
    (folder / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (folder / "z.md").write_text(f"---\nvaries: 7\nconstruction: x\nvariables: 1\n---\n{TEXT}\n")
    with chdir(tmp_path):
        ingest.run(Params())
        problems, notes = list(load("ingest", Problem)), load_losses(["ingest"], "notes")
    assert [p.varies for p in problems] == ["z", "nobody", "itself", None, "7"]
    assert [(n.id, n.reason) for n in notes] == [(i, "varies_unknown") for i in ("lost", "itself")]
    assert problems[0].written_hash == replace(problems[0], varies=None).written_hash
