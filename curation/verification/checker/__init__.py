"""The trusted part: accepts or rejects witnesses and certificates, in exact arithmetic.

It uses SymPy and FLINT, and imports no search code.
"""
