"""A false or ill-posed problem -> the small edits that make it true. None is ever applied.

`slips`, `constants` and `conditions` propose, `screening` and `ranking` choose a few in floats,
and `search` puts those to the verifier. May import `families` and the layers below it.
"""
