"""Model responses -> scores and rewards. Building a dataset never needs a model.

May import `release` and the layers below it.
"""
