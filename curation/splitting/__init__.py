"""Each family's split, the ids that it keeps from earlier releases, and the variant that it shows.

May import `items` and the layers below it.
"""
