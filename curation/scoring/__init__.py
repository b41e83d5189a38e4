"""Model responses -> scores. Building a dataset never needs a model."""
