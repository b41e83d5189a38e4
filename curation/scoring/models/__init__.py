"""All that calls a model, through Inspect. It is optional, and no other package imports it."""
