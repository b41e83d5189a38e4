"""From a problem to its bound and relation items: read, study, word, merge."""
