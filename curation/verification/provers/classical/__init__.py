"""Proofs as a solver writes them: a short chain of classical theorems.

chains          the search: try each move, drop those that fail on samples, go on with what is left
position        a goal as the moves see it: its samples, its places and its families of terms
moves           what a move, a place and a family are
forms           formulas in the shapes that moves look for
means, tangents, analysis, inductive      the moves
letters         the end of a chain: a plain goal for the other provers
polynomials     a plain goal's polynomial as a sum of AM-GM, Muirhead, Schur and squares
substitutions   Ravi's, and ratios for a product of 1
"""
