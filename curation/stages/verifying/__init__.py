"""Verifying a corpus: which studies to run, where, and which results to keep."""
