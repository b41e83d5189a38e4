"""The curator's edits: their file, the problems that they are about, and what came of them."""
