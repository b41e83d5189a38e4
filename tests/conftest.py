import signal

import pytest

# A shell starts a background job with Ctrl-C ignored, and the programs that tests interrupt would
# inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def without_theorems(monkeypatch):
    """For what becomes of a claim that no chain of theorems proves, shown on a simple one."""
    from curation.verification.judging import validity
    from curation.verification.provers import strategy

    monkeypatch.setattr(validity, "_remembered", {})
    monkeypatch.setattr(strategy, "prove_by_theorems", lambda *_: None)
    monkeypatch.setattr(strategy, "prove_general", lambda *_: None)
