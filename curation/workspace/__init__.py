"""A curator's folder: making one, its pipeline files, and keeping them up to date.

May import `stages` and the layers below it.
"""
