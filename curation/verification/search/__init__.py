"""Numeric search. It proposes points, paths and constants, and is never trusted."""
