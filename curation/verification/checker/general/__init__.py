"""The algebra of general goals: those with whole numbers, sequences, ranges or variable powers.

scope     what such a goal's letters are, and how its formulas bind an index
symmetry  which formulas do not care for the order of a sequence
powers    exp, ln and variable exponents, in a normal form
entries   the hypotheses, and what they say of each entry of a sequence that is met
sums      sums and products over a range, in a normal form

The last three are layers of one algebra. Unlike the plain algebra, it takes nothing to be defined:
it refuses any formula that the hypotheses do not show to have a value.
"""
