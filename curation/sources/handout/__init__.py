"""What Markdown and LaTeX handouts share: labels, an outline of blocks, and their pairing."""
