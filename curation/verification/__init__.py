"""Statement -> verdict. `search` and `provers` propose; only `checker` decides.

May import `records`, `statement` and `support`.
"""
