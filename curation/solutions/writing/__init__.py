"""Proofs as a textbook prints them, written from a finding.

proofs                          the whole text: what is claimed, the idea, and the argument
beginnings, identities          from a statement to its first claim; claims of equality
search                          which moves are tried, and which argument is kept
claims                          what is left to show, and what a move is
signs                           finishing by a form that shows its sign
sums, pieces, choosing          finishing by a short sum of classical inequalities
estimates, tangents, families   bounding like terms
means                           weighted AM-GM, and a linear sum against squares
extremes                        holding all but one quantity fixed: discriminants, ends, uvw
reductions, substitutions       restating a claim, in its own letters or in new ones
symmetry                        ordering the letters, and p, q, r
retelling, theorems, tidying    the certificate's own steps as moves
forms, display                  polynomials and formulas as they are printed
"""

from curation.solutions.writing.proofs import written_proofs

__all__ = ["written_proofs"]
