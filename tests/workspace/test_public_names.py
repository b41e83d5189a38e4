import re
from importlib import import_module

import curation
from tests.pipeline.support import ROOT

PUBLIC = {
    "curation": [
        *("read", "Unreadable", "question_text", "verify", "verify_many", "Checked"),
        *("make_items", "MadeItem", "NotConfirmed", "score", "Scored", "standard_prompt"),
        *("CheckedStep", "CheckedSolution", "Repair"),
    ],
    "curation.cli": ["main"],
    "curation.reading": ["read", "read_answer", "reads_back", "read_in_full"],
    "curation.statement.prose": ["question_text"],
    "curation.verification.verify": ["verify"],
    "curation.verification.checker.replay": ["recheck", "check_holding"],
    "curation.release.sealing": ["key_fault"],
    "curation.tagging.people": ["given_by"],
    "curation.scoring.files": ["read_responses"],
    "curation.scoring.computation": ["false_steps", "judge_computation"],
    "curation.scoring.models.judges": ["JudgeSettings", "judge_steps"],
    "curation.scoring.models.tasks": ["zero_shot", "few_shot", "theorem_hints", "self_critique"],
    "curation.scoring.training.rewards": ["answer_reward", "compute_score"],
}


def test_the_public_names_import_and_the_reference_lists_just_these():
    for module, names in PUBLIC.items():
        for name in names:
            assert callable(getattr(import_module(module), name)), f"{module}.{name}"
    assert sorted(curation.__all__) == sorted(PUBLIC["curation"])
    # verl loads this one by its path.
    assert (ROOT / "curation/scoring/training/rewards.py").is_file()

    page = (ROOT / "docs/reference/api.md").read_text()
    rows = re.findall(r"^\| `(curation[\w.]*)` \|([^|]+)\|", page, re.MULTILINE)
    assert {module: re.findall(r"`(\w+)`", names) for module, names in rows} == PUBLIC
