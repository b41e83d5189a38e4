"""Which statements are one inequality, and which give each other away.

May import `deriving` and the layers below it.
"""
