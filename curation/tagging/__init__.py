"""The theorem catalogue, and the tagger that finds its names in solutions."""
