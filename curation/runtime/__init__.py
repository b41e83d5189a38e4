"""How stages run: their folders, the cache, the code's version and the worker pool.

May import `records`, `statement` and `support`.
"""
