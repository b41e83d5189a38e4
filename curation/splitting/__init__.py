"""Families of items, and the split that each family lives in."""
