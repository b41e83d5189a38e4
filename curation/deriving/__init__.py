"""A claim -> all that the verifier is asked of it: its bound, its relation and their variants.

May import `verification` and the layers below it.
"""
