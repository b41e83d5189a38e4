"""Verdicts -> bound and relation items in words that read back, with their solutions.

May import `families` and the layers below it.
"""
