"""A Word document -> lines of text, with its equations as LaTeX."""
