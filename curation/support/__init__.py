"""Errors, JSON Lines, schemas, typesetting and the terminal."""
