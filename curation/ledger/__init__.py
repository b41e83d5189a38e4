"""Reviewers' decisions as they are stored, and what they mean for an item.

May import `runtime` and the layers below it.
"""
