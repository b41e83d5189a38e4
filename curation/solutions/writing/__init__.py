"""Proofs as a textbook prints them, written from a finding.

proofs          the whole text: what is claimed, the idea, and the argument
search          which moves are tried, and which argument is kept
claims          what is left to show, and what a move is
signs, sums     moves that finish: a form that shows its sign; a sum of classical inequalities
reductions, substitutions, estimates       moves that leave a simpler claim
retelling, theorems       the certificate's own steps as moves
forms, display  polynomials and formulas as they are printed
"""

from curation.solutions.writing.proofs import written_proofs

__all__ = ["written_proofs"]
