"""The algebra of general goals: those with whole numbers, sequences, ranges or variable powers.

scope     what such a goal's letters are, and how its formulas bind an index
powers    exp, ln and variable exponents, in a normal form
entries   the hypotheses, and what they say of each entry of a sequence that is met
sums      sums and products over a range, in a normal form

Each is a layer over the one before. Unlike the plain algebra, it takes nothing to be defined:
it refuses any formula that the hypotheses do not show to have a value.
"""
