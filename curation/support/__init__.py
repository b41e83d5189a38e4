"""Errors, JSON Lines, schemas, maths delimiters, typesetting and the terminal.

Imports nothing else of ours.
"""
