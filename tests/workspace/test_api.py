import doctest

import pytest

import curation
from curation import api
from tests.pipeline.support import MEANS, ROOT, run


def test_the_documented_examples():
    outcome = doctest.testfile(str(ROOT / "docs/reference/api.md"), module_relative=False)
    assert outcome.attempted > 8 and not outcome.failed


def test_the_package_offers_the_api_and_loads_it_only_when_used():
    assert curation.__all__ == api.__all__
    script = "import curation, sys; print([m for m in sys.modules if m.startswith('curation.')])"
    assert run("python", "-c", script).stdout.strip() == "[]"


def test_the_hard_limit_holds_and_gives_no_items():
    with pytest.raises(curation.NotConfirmed, match="undecided") as caught:
        curation.make_items(MEANS, seconds=0.001)
    assert caught.value.checked.reason == "time_limit"


def test_a_mistaken_call_is_refused():
    with pytest.raises(ValueError, match="positive"):
        curation.read(MEANS, default_domain="postive")
    with pytest.raises(TypeError, match="strings"):
        curation.verify(MEANS, 2)
    with pytest.raises(TypeError, match="list of problems"):
        curation.verify_many(MEANS)
