"""No stage's output depends on the processor, or on how many of its cores are used."""

import os
import shutil
import sys
from pathlib import Path

import pytest
import yaml

from curation.records.stages import STAGES
from tests.pipeline.support import ROOT, run

# Their sides meet at many points, and the last bits of a float decide which the search ends at.
TIES = ("products-on-a-sphere", "triangle-squares")
OTHER_PROCESSOR = {
    "PYTHONPATH": f"{Path(__file__).with_name('other_processor')}{os.pathsep}{ROOT}",
    "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-FMA,-FMA4,-AVX2",
    "NPY_DISABLE_CPU_FEATURES": "X86_V3 AVX F16C FMA3 AVX2",
    "PYTHONHASHSEED": "7",
}


def built(workspace, problems, jobs, **environment):
    (workspace / "raw/problems").mkdir(parents=True)
    for path in (ROOT / "raw/problems/starter").glob("*.md"):
        if problems is None or path.stem in problems:
            shutil.copy(path, workspace / "raw/problems")
    params = yaml.safe_load((ROOT / "params.yaml").read_text())
    params["verify"]["jobs"] = jobs
    (workspace / "params.yaml").write_text(yaml.safe_dump(params))
    for stage in (*STAGES, "report"):
        done = run(sys.executable, "-m", "curation.stages", stage, cwd=workspace, **environment)
        assert done.returncode == 0, done.stderr
    files = (path for path in (workspace / "processed").rglob("*") if path.is_file())
    return {str(path.relative_to(workspace)): path.read_bytes() for path in files}


@pytest.mark.slow
@pytest.mark.parametrize("problems", [TIES, None])
def test_another_processor_builds_the_same_bytes(tmp_path, problems):
    here = built(tmp_path / "here", problems, jobs=2, PYTHONHASHSEED="1")
    there = built(tmp_path / "there", problems, jobs=1, **OTHER_PROCESSOR)
    assert all(name.encode() in here["processed/stages/verify/kept.jsonl"] for name in TIES)
    assert [name for name in here | there if here.get(name) != there.get(name)] == []
