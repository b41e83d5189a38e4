"""Provers look for proofs. Nothing that they find counts until the checker has replayed it."""
