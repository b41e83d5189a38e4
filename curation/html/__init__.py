"""HTML fragments for people to read. They load nothing from anywhere and need no script.

May import `splitting` and the layers below it.
"""
