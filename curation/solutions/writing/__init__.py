"""Proofs as a textbook prints them, written from a finding.

proofs          the whole text: what is claimed, the idea, and the argument
beginnings      from a statement to its first claim; identities has the claims of equality
search          which moves are tried, and which argument is kept
claims          what is left to show, and what a move is
signs, sums     moves that finish: a form that shows its sign; a sum of classical inequalities
pieces, choosing          what such a sum may be made of, and the linear program that finds one
reductions, substitutions, estimates, symmetry       moves that leave a simpler claim
retelling, theorems, tidying    the certificate's own steps as moves
forms, display  polynomials and formulas as they are printed
"""

from curation.solutions.writing.proofs import written_proofs

__all__ = ["written_proofs"]
