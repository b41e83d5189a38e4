"""Which facts are given, and which are claimed."""
