"""Tokens -> terms: the grammar of LaTeX and of plain notation."""
