"""A LaTeX handout -> an outline: drop comments, expand the author's macros, find the blocks."""
